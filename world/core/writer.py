"""A world's one writer: it takes requests from the inbox, and answers them once they are stored."""

import logging
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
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
from townsfolk.world.core.feed_tail import FeedTail
from townsfolk.world.core.pace import Pace, Traffic
from townsfolk.world.core.signals import Signal
from townsfolk.world.core.state import JOBS
from townsfolk.world.core.step import Slicing, Step
from townsfolk.world.store.rows import WORLD
from townsfolk.world.store.world_store import Commit, WorldStore

RETRY_SECONDS = 1
SHORTEST_TICK = 0.02
"""Real seconds between the commits of a fast clock, which would otherwise commit for every timer."""
SLICE_AMID_TALK = 48
TALK_LASTS = 10
"""For this many seconds after a line, slices are that short, since the next line waits for their commit."""
LULL, LULL_AMID_TALK = 0.015, 0.1
"""Idle seconds before background work may start. It takes a core, which the next line would miss."""
BREATH = 0.25
"""In a flood of large requests, answering one and parsing the next take up to this share of a turn."""

T = TypeVar("T")

logger = logging.getLogger(__name__)


@dataclass
class _Job(Generic[T]):
    work: Callable[[Step], Awaitable[T]]
    size: int
    generation: int | None
    is_urgent: bool
    done: trio.Event = field(default_factory=trio.Event)
    result: T | None = None
    error: TownsfolkError | None = None
    is_alone: bool = False
    """Then it shares its commit with no other, and so is never redone for another's fault."""
    is_partly_stored: bool = False


class Writer:
    def __init__(
        self, store: WorldStore, nursery: trio.Nursery, settings: Settings, traffic: Traffic
    ) -> None:
        self.pace = Pace(traffic)
        self.tail = FeedTail()
        self._store = store
        store.before_looking = self.bring_up_to_date
        self._nursery = nursery
        self._settings = settings
        self._inbox: deque[_Job[Any]] = deque()
        self._lines: deque[_Job[Any]] = deque()
        """The urgent ones, which go first."""
        self._arrival, self._turn_over = Signal(), Signal()
        self._working: list[_Job[Any]] = []
        """A job, and perhaps a line that has cut in."""
        self._applied: list[_Job[Any]] = []
        self._line_at = self._turn_at = self._catching_breath_until = -inf
        self._is_in_a_turn = False
        self._stopped = False
        self._stale = False
        self.waiting = 0
        self.handled = Counter[str]()
        self.failure: str | None = None
        self.new_outputs = Signal()
        self.new_backlog = Signal()
        self.new_jobs = Signal()
        self.new_commits = Signal()
        self.new_saves = Signal()
        self.events = self.commits = self.failures = 0
        self.step = self.step_on(store.live)
        self.tail.start_at(self.step.feed)

    def step_on(self, space: int) -> Step:
        return Step(self._store, space, self._nursery, self._settings, self)

    def start_over(self) -> None:
        """Drop every NPC and cache, and go on from what is stored."""
        self._stale = True
        self.step.actors.put_away_all()
        self.step = self.step_on(self._store.live)
        self._stale = False
        self.tail.start_at(self.step.feed)
        self.new_outputs.fire()

    def check_generation(self, generation: int | None) -> None:
        if generation is not None and generation != self.step.generation:
            raise Conflict(
                f"This request belongs to generation {generation}, but the world is in generation "
                f"{self.step.generation}: a save has been loaded. Drop it, or send it with the new one."
            )

    async def submit(
        self,
        work: Callable[[Step], Awaitable[T]],
        generation: int | None,
        size: int = 1,
        *,
        urgent: bool = False,
    ) -> T:
        """Run `work` in the writer's turn. It must make all its refusals before it changes anything.

        It may be run again on a fresh step, unless it has committed. So it commits before it writes to the
        store by itself. If it is `urgent`, it may find that the step still owes letters.
        """
        if self._stopped:
            raise Unavailable("The world has been closed.")
        if self.waiting and self.waiting + size > self._settings.inbox_size:
            raise Busy(f"The world's inbox is full, with {self.waiting} inputs waiting. Try again shortly.")
        job = _Job(work, max(1, size), generation, urgent)
        self.waiting += job.size
        (self._lines if urgent else self._inbox).append(job)
        if urgent:
            self._line_at = trio.current_time()
            self.pace.called.fire()
        self.pace.traffic.reached(self.pace)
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
            except (Conflict, NotFound):
                logger.debug("This result is dropped: a save was loaded, or its NPC was deleted")
                return None

    async def run(self) -> None:
        try:
            while True:
                await self._take_turn()
        finally:
            self._stopped = True
            self._answer(
                [*self._take_begun(), *self._lines, *self._inbox], Interrupted("The world is being closed.")
            )

    async def bring_up_to_date(self) -> None:
        """Before a read. A running clock with nothing due is seldom stored while nobody looks."""
        is_behind = trio.current_time() - self._turn_at > self._settings.heartbeat_seconds
        if self.step.clock.rate and is_behind and not (self._is_in_a_turn or self.failure):
            # What is stored can still be read.
            with suppress(TownsfolkError):
                await self.submit(Step.drain, None)

    async def rested(self) -> None:
        """Returns once it has had nothing to do for a lull, and for a share of its last turn."""
        while (left := self._rested_at - trio.current_time()) > 0 or self._is_in_a_turn:
            with trio.move_on_after(inf if self._is_in_a_turn else left):
                await self._turn_over.next.wait()

    @property
    def _rested_at(self) -> float:
        lull = LULL_AMID_TALK if self._is_amid_talk else LULL
        return max(self._turn_at + lull, self._catching_breath_until)

    @property
    def _is_amid_talk(self) -> bool:
        return trio.current_time() - self._line_at < TALK_LASTS

    @property
    def slice_size(self) -> int:
        usual = self._settings.slice_size
        return min(usual, SLICE_AMID_TALK) if self._is_amid_talk else usual

    @property
    def has_a_line_waiting(self) -> bool:
        is_on_trial = any(job.is_alone and not job.is_partly_stored for job in self._working)
        return bool(self._lines) and not is_on_trial and not self._lines[0].is_alone

    async def let_lines_in(self) -> None:
        """Those that wait now, so that the work that they overtake goes on however many follow."""
        self.pace.is_urgent = True
        try:
            for _ in range(len(self._lines)):
                if (await self._apply(self._lines.popleft())).is_alone:
                    break
            await self.step.commit()
        finally:
            self.pace.is_urgent = False

    async def _take_turn(self) -> None:
        try:
            if not (self._inbox or self._lines):
                with trio.move_on_at(self._next_duty()):
                    await self._arrival.next.wait()
            self._is_in_a_turn = True
            if self._stale:
                self.start_over()
            began = trio.current_time()
            with self.pace.turn():
                await self._apply_inbox()
                await self.step.commit()
            self._catching_breath_until = began + (1 + BREATH) * (trio.current_time() - began)
            if self.failure and not self._inbox:
                await self._store.prove_room()
                self.failure = None
                self.new_saves.fire()
            self.step.actors.put_away_idle()
        except Exception as error:
            self._fail(error)
        self._is_in_a_turn, self._turn_at = False, trio.current_time()
        self._turn_over.fire()
        await trio.lowlevel.checkpoint()

    async def _apply_inbox(self) -> None:
        """Requests that arrived during the last commit share the next."""
        taken = 0
        await self.step.settle(slicing=Slicing.YIELDING)
        await self.step.run_until(self.step.clock.reading(), Slicing.YIELDING)
        if self._lines:
            await self.let_lines_in()
        while self._inbox and taken < self._settings.slice_size:
            if taken and (self._lines or self._inbox[0].is_alone):
                return
            job = await self._apply(self._inbox.popleft())
            taken += job.size
            if job.is_alone:
                return

    async def _apply(self, job: _Job[Any]) -> _Job[Any]:
        self._working.append(job)
        is_overtaking = bool(self.step.owed)
        try:
            self.check_generation(job.generation)
            job.result, job.error = await job.work(self.step), None
        except (Invalid, Conflict, NotFound) as refusal:
            job.error = refusal
        if not is_overtaking:
            await self.step.settle(slicing=Slicing.COMMITTING if job.is_urgent else Slicing.YIELDING)
        self.step.records.keep()
        # Only now, so that a commit in the middle of its work does not answer it.
        self._applied.append(self._working.pop())
        return job

    def _next_duty(self) -> float:
        now = trio.current_time()
        if self.failure:
            return now + self._settings.heartbeat_seconds
        duty = now if self.step.owed else self.step.actors.next_idle()
        if self.step.clock.rate:
            due = self.step.timers.next_due()
            duty = min(duty, now + self._settings.idle_heartbeat_seconds)
            duty = duty if due is None else min(duty, self.step.clock.real_time_of(due))
        return max(duty, now + SHORTEST_TICK)

    def committed(self, commit: Commit | None, handled: Counter[str]) -> None:
        self.handled += handled
        self._answer(self._applied, None)
        self._applied = []
        for job in self._working:
            job.is_alone = job.is_partly_stored = True
        if commit:
            # A running clock's own commits are so small that they fit on a full disk.
            self.failure = None if commit.inputs else self.failure
            self.commits += 1
            self.events += commit.events
            if commit.base != self._store.live:
                self.new_saves.fire()
            self.new_commits.fire()
            if commit.outputs:
                self.tail.extend(commit.outputs)
                self.new_outputs.fire()
            if commit.backlog:
                self.new_backlog.fire()
            if commit.base != self._store.live or any(
                any(commit.changes[WORLD].get(kind, {}).values()) for kind in JOBS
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
            cut_short = [job for job in begun if job.is_partly_stored]
            self._answer(cut_short, Interrupted("The step failed while this request was partly done."))
            for job in (job for job in reversed(begun) if not job.is_partly_stored):
                job.is_alone = True
                (self._lines if job.is_urgent else self._inbox).appendleft(job)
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
        self._answer([*begun, *self._lines, *self._inbox], Interrupted(cause))
        self._lines.clear()
        self._inbox.clear()

    def _take_begun(self) -> list[_Job[Any]]:
        begun = [*self._applied, *self._working]
        self._applied, self._working = [], []
        return begun

    def _answer(self, jobs: Iterable[_Job[Any]], failure: TownsfolkError | None) -> None:
        for job in jobs:
            job.error = failure or job.error
            self.waiting -= job.size
            job.done.set()
