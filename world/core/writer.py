"""A world's one writer: it takes requests from the inbox, and answers them once they are stored."""

import logging
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import trio

from townsfolk.world.api.errors import (
    Broken,
    Busy,
    Conflict,
    Interrupted,
    Invalid,
    NotFound,
    TownsfolkError,
    Unavailable,
)
from townsfolk.world.api.settings import Settings
from townsfolk.world.core.signals import Signal
from townsfolk.world.core.state import JOBS
from townsfolk.world.core.step import Step
from townsfolk.world.store.rows import WORLD
from townsfolk.world.store.world_store import Commit, WorldStore

RETRY_SECONDS = 1
SHORTEST_TICK = 0.02
"""Real seconds between the commits of a fast clock, which would otherwise commit for every timer."""

T = TypeVar("T")

logger = logging.getLogger(__name__)


@dataclass
class _Job(Generic[T]):
    work: Callable[[Step], Awaitable[T]]
    size: int
    generation: int | None
    done: trio.Event = field(default_factory=trio.Event)
    result: T | None = None
    error: TownsfolkError | None = None
    is_alone: bool = False
    """Then it shares its commit with no other, and so is never redone for another's fault."""


class Writer:
    def __init__(self, store: WorldStore, nursery: trio.Nursery, settings: Settings) -> None:
        self._store = store
        self._nursery = nursery
        self._settings = settings
        self._inbox: deque[_Job[Any]] = deque()
        self._arrival = Signal()
        self._working: _Job[Any] | None = None
        self._applied: list[_Job[Any]] = []
        self._stopped = False
        self._stale = False
        self.waiting = 0
        self.handled = Counter[str]()
        self.failure: str | None = None
        self.new_outputs = Signal()
        self.new_backlog = Signal()
        self.new_jobs = Signal()
        self.new_saves = Signal()
        self.events = self.commits = self.failures = 0
        self.step = self.step_on(store.live)

    def step_on(self, space: int) -> Step:
        return Step(self._store, space, self._nursery, self._settings, self._committed)

    def start_over(self) -> None:
        """Drop every NPC and cache, and go on from what is stored."""
        self._stale = True
        self.step.actors.put_away_all()
        self.step = self.step_on(self._store.live)
        self._stale = False

    def check_generation(self, generation: int | None) -> None:
        if generation is not None and generation != self.step.generation:
            raise Conflict(
                f"This request belongs to generation {generation}, but the world is in generation "
                f"{self.step.generation}: a save has been loaded. Drop it, or send it with the new one."
            )

    async def submit(self, work: Callable[[Step], Awaitable[T]], generation: int | None, size: int = 1) -> T:
        """Run `work` in the writer's turn. It must make all its refusals before it changes anything.

        It may be run again on a fresh step, unless it has committed. So it commits before it writes to the
        store by itself.
        """
        if self._stopped:
            raise Unavailable("The world has been closed.")
        if self.waiting and self.waiting + size > self._settings.inbox_size:
            raise Busy(f"The world's inbox is full, with {self.waiting} inputs waiting. Try again shortly.")
        job = _Job(work, max(1, size), generation)
        self.waiting += job.size
        self._inbox.append(job)
        self._arrival.fire()
        await job.done.wait()
        if job.error:
            raise job.error
        return job.result  # type: ignore[return-value]

    async def submit_result(
        self,
        work: Callable[[Step], Awaitable[None]],
        generation: int,
        on_delay: Callable[[], None] = lambda: None,
    ) -> None:
        """For slow work. It outwaits a full inbox or a failed store, and is dropped if a save was loaded."""
        while True:
            try:
                return await self.submit(work, generation)
            except Broken:
                raise
            except (Busy, Unavailable):
                on_delay()
                await trio.sleep(RETRY_SECONDS)
            except Conflict:
                logger.debug("A save was loaded, so this result belongs to a future that was left")
                return None

    async def run(self) -> None:
        try:
            while True:
                await self._take_turn()
        finally:
            self._stopped = True
            self._answer([*self._take_begun(), *self._inbox], Interrupted("The server is stopping."))

    async def _take_turn(self) -> None:
        try:
            if not self._inbox:
                with trio.move_on_at(self._next_duty()):
                    await self._arrival.next.wait()
            if self._stale:
                self.start_over()
            await self._apply_inbox()
            await self.step.commit()
            if self.failure and not self._inbox:
                await self._store.prove_room()
                self.failure = None
                self.new_saves.fire()
            self.step.actors.put_away_idle()
            await trio.lowlevel.checkpoint()
        except Exception as error:
            self._fail(error)

    async def _apply_inbox(self) -> None:
        """Requests that arrived during the last commit share the next."""
        taken = 0
        await self.step.run_until(self.step.clock.reading(), in_slices=True)
        while self._inbox and taken < self._settings.slice_size:
            job = self._working = self._inbox.popleft()
            try:
                self.check_generation(job.generation)
                job.result, job.error = await job.work(self.step), None
            except (Invalid, Conflict, NotFound) as refusal:
                job.error = refusal
            self.step.records.keep()
            # Only now, so that a commit in the middle of its work does not answer it.
            self._applied.append(job)
            self._working = None
            taken += job.size
            if job.is_alone:
                return

    def _next_duty(self) -> float:
        heartbeat = trio.current_time() + self._settings.heartbeat_seconds
        if self.failure:
            return heartbeat
        duty = self.step.actors.next_idle()
        if self.step.clock.rate:
            due = self.step.timers.next_due()
            duty = min(duty, heartbeat, heartbeat if due is None else self.step.clock.real_time_of(due))
        return max(duty, trio.current_time() + SHORTEST_TICK)

    def _committed(self, commit: Commit | None, handled: Counter[str]) -> None:
        self.handled += handled
        self._answer(self._applied, None)
        self._applied = []
        if self._working:
            self._working.is_alone = True
        if commit:
            # A running clock's own commits are so small that they fit on a full disk.
            self.failure = None if commit.inputs else self.failure
            self.commits += 1
            self.events += commit.events
            if commit.base != self._store.live:
                self.new_saves.fire()
            if commit.outputs:
                self.new_outputs.fire()
            if commit.backlog:
                self.new_backlog.fire()
            if commit.base != self._store.live or any(
                kind in JOBS and record for (kind, _), record in commit.changes[WORLD].items()
            ):
                self.new_jobs.fire()

    def _fail(self, error: Exception) -> None:
        """Nothing of the step is kept."""
        self.failures += 1
        begun = self._take_begun()
        if isinstance(error, Unavailable):
            if str(error) != self.failure:
                logger.error("World %r: %s", self._store.id, error)
            self._fail_all(begun, str(error))
        elif len(begun) > 1:
            # Whose fault it is shows once each has a commit of its own.
            for job in reversed(begun):
                job.is_alone = True
                self._inbox.appendleft(job)
        else:
            logger.error("World %r: the step failed", self._store.id, exc_info=error)
            cause = f"The step failed with {type(error).__name__}; the server's log has the details."
            if begun:
                self._answer(begun, Broken(cause))
            else:
                self._fail_all(begun, cause)
        try:
            self.start_over()
        except Unavailable as unreadable:
            logger.debug("World %r cannot be read yet. %s", self._store.id, unreadable)
        except Exception:
            logger.exception("World %r cannot be read; trying again shortly", self._store.id)

    def _fail_all(self, begun: list[_Job[Any]], cause: str) -> None:
        """Those who wait are told at once, not left to a broken world."""
        self.failure = cause
        self._answer([*begun, *self._inbox], Interrupted(cause))
        self._inbox.clear()

    def _take_begun(self) -> list[_Job[Any]]:
        begun = [*self._applied, *filter(None, [self._working])]
        self._applied, self._working = [], None
        return begun

    def _answer(self, jobs: Iterable[_Job[Any]], failure: TownsfolkError | None) -> None:
        for job in jobs:
            job.error = failure or job.error
            self.waiting -= job.size
            job.done.set()
