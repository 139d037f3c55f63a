"""Durable timers, in order of (time, NPC, label). Only the nearest are held in memory."""

import heapq
from collections.abc import Callable, Collection, Iterator
from math import inf

from townsfolk.actors.model.messages import Hear
from townsfolk.actors.model.npc import Timer
from townsfolk.memory.base.records import Query, Records

WINDOW = 1000
OVERFULL = 20 * WINDOW


class TimerQueue:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._times: list[int] = []
        self._timers: dict[int, dict[tuple[str, str], Timer]] = {}
        self._horizon = -inf
        """Every timer that is due by this time is in memory."""

    def add(self, timer: Timer) -> None:
        self._records.put(timer)
        if timer.due <= self._horizon:
            self._hold(timer)
        if len(self._times) > OVERFULL:
            self._times, self._timers, self._horizon = [], {}, -inf

    def cancel(self, is_unwanted: Callable[[Timer], bool]) -> None:
        """It reads every timer, so it is for rare changes."""
        for timer in filter(is_unwanted, self._records.find(Timer)):
            self._records.drop(timer)
        self._times, self._timers, self._horizon = [], {}, -inf

    def call_off_tellings(
        self, teller: str, *, of: str | None = None, to: Collection[str] = (), after: float = -inf
    ) -> None:
        """Those that it has yet to make, of one event or to certain listeners."""

        def is_one(timer: Timer) -> bool:
            told = timer.message
            return (
                isinstance(told, Hear)
                and timer.due > after
                and told.source.chain[-1] == teller
                and (told.story.id == of or timer.npc in to)
            )

        self.cancel(is_one)

    def next_due(self) -> int | None:
        if not self._times and self._horizon != inf:
            self._refill()
        return self._times[0] if self._times else None

    def take_next(self) -> Iterator[Timer]:
        """All the timers of the moment that `next_due` gave. Each stays stored until it is taken."""
        for _, timer in sorted(self._timers.pop(heapq.heappop(self._times)).items()):
            self._records.drop(timer)
            yield timer

    def _hold(self, timer: Timer) -> None:
        if timer.due not in self._timers:
            heapq.heappush(self._times, timer.due)
        self._timers.setdefault(timer.due, {})[timer.npc, timer.label] = timer

    def _refill(self) -> None:
        times = self._records.earliest_due(Timer, WINDOW)
        for timer in self._records.find(Timer, Query(due_by=times[-1])) if times else ():
            self._hold(timer)
        self._horizon = times[-1] if len(times) == WINDOW else inf
