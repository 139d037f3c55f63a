"""Long work lets short requests pass. All the worlds of a process share one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf

import trio

from townsfolk.world.core.signals import Signal

STRIDE_ALONE = 0.02
STRIDE_IN_COMPANY = 0.002
"""Seconds of work between two looks at who else is waiting."""
SHORT_REQUEST = 0.1
"""Seconds for which a request has the right of way."""
PATIENCE = 0.025
"""Seconds that long work waits after a stride, at most, so that it never starves."""
COMPANY_LASTS = 10
MOST_LETTERS_IN_A_STRIDE = 64


@dataclass(eq=False)
class _Claim:
    until: float
    at: "Pace | None" = None
    """Of the writer that it has reached."""


_claim: ContextVar[_Claim | None] = ContextVar("claim", default=None)


class Traffic:
    """The requests that are under way in this process."""

    def __init__(self) -> None:
        self.long_works = 0
        self._claims: dict[_Claim, None] = {}
        self._changed = Signal()
        self._crowded_at = -inf

    @contextmanager
    def request(self) -> Iterator[None]:
        claim = _Claim(trio.current_time() + SHORT_REQUEST)
        if self.long_works:
            self._crowded_at = trio.current_time()
        self._claims[claim] = None
        token = _claim.set(claim)
        try:
            yield
        finally:
            self.stand_aside()
            _claim.reset(token)

    def reached(self, pace: "Pace") -> None:
        if claim := _claim.get():
            claim.at = pace
            self._changed.fire()

    def stand_aside(self) -> None:
        """For a request that has nothing to do but wait."""
        if claim := _claim.get():
            self._claims.pop(claim, None)
            self._changed.fire()

    @property
    def stride(self) -> float:
        return STRIDE_IN_COMPANY if trio.current_time() - self._crowded_at < COMPANY_LASTS else STRIDE_ALONE

    async def give_way(self, to_its_own: Signal) -> None:
        await trio.lowlevel.checkpoint()
        deadline, called = trio.current_time() + PATIENCE, to_its_own.next
        while not called.is_set() and (until := min(deadline, self._claimed_until())) > trio.current_time():
            with trio.move_on_at(until):
                await self._changed.next.wait()

    def _claimed_until(self) -> float:
        """One that waits for long work gains nothing if that pauses."""
        short = (each for each in reversed(self._claims) if not (each.at and each.at.is_long))
        return next((each.until for each in short), -inf)


class Pace:
    """One writer's."""

    def __init__(self, traffic: Traffic) -> None:
        self.traffic = traffic
        self.letters = 1
        """How many fit in a stride, going by the last ones."""
        self.is_long = False
        self.is_urgent = False
        """While a player waits for this very work."""
        self.called = Signal()
        """When a player begins to wait for this writer."""
        self._since = trio.current_time()

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._since = trio.current_time()
        try:
            yield
        finally:
            self.traffic.long_works -= self.is_long
            self.is_long = False

    def note(self, letters: int, seconds: float) -> None:
        fitting = letters * self.traffic.stride / seconds if seconds > 0 else inf
        self.letters = max(1, int(min(fitting, 2 * self.letters, MOST_LETTERS_IN_A_STRIDE)))

    @property
    def is_due(self) -> bool:
        return trio.current_time() - self._since >= self.traffic.stride / 2

    async def rest(self) -> None:
        """Call it often. It does nothing until a stride is over."""
        if not self.is_due:
            return
        if self.is_urgent:
            await trio.lowlevel.checkpoint()
        else:
            self.traffic.long_works += not self.is_long
            self.is_long = True
            await self.traffic.give_way(self.called)
        self._since = trio.current_time()
