"""Durable timers, in order of (time, NPC, label). Only the nearest are held in memory."""

import heapq
from collections.abc import Callable, Collection, Iterator
from math import inf

from townsfolk.actors.model.messages import Hear
from townsfolk.actors.model.npc import Timer
from townsfolk.memory.base.records import EVERYTHING, Query, Records

WINDOW = 1000
OVERFULL = 20 * WINDOW


class TimerQueue:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._times: list[int] = []
        self._timers: dict[int, dict[tuple[str, str], Timer]] = {}
        self._moment: dict[tuple[str, str], Timer] = {}
        """What is left of the one that has begun, the next timer last."""
        self._horizon = -inf
        """Every timer that is due by this time is in memory."""

    def add(self, timer: Timer) -> None:
        self._records.put(timer)
        if timer.due <= self._horizon:
            self._hold(timer)
        if len(self._times) > OVERFULL:
            self._forget()

    def cancel(self, is_unwanted: Callable[[Timer], bool], among: Query = EVERYTHING) -> None:
        for timer in filter(is_unwanted, self._records.find(Timer, among)):
            self._records.drop(timer)
            self._timers.get(timer.due, {}).pop((timer.npc, timer.label), None)

    def call_off_tellings(
        self, teller: str, *, of: str | None = None, to: Collection[str] = (), after: float = -inf
    ) -> None:
        """Those that it has yet to make, of one event or to certain listeners."""

        def is_one(timer: Timer) -> bool:
            told = timer.message
            return isinstance(told, Hear) and timer.due > after and (told.story.id == of or timer.npc in to)

        self.cancel(is_one, Query(subject=teller))

    def next_due(self) -> int | None:
        """Of a moment that has not begun."""
        while True:
            if not self._times and self._horizon != inf:
                self._refill()
            if not self._times or self._timers[self._times[0]]:
                return self._times[0] if self._times else None
            del self._timers[heapq.heappop(self._times)]

    @property
    def left_now(self) -> int:
        return len(self._moment)

    def begin_moment(self) -> None:
        """The one that `next_due` gave. Each of its timers stays stored until it is taken."""
        self._moment = dict(sorted(self._timers.pop(heapq.heappop(self._times)).items(), reverse=True))

    def take(self) -> Timer:
        _, timer = self._moment.popitem()
        self._records.drop(timer)
        return timer

    def take_out_of_turn(self, npcs: Collection[str]) -> Iterator[Timer]:
        for key in [key for key in reversed(self._moment) if key[0] in npcs]:
            self._records.drop(self._moment[key])
            yield self._moment.pop(key)

    def _forget(self) -> None:
        self._times, self._timers, self._horizon = [], {}, -inf

    def _hold(self, timer: Timer) -> None:
        if timer.due not in self._timers:
            heapq.heappush(self._times, timer.due)
        self._timers.setdefault(timer.due, {})[timer.npc, timer.label] = timer

    def _refill(self) -> None:
        times = self._records.earliest_due(Timer, WINDOW)
        for timer in self._records.find(Timer, Query(due_by=times[-1])) if times else ():
            self._hold(timer)
        self._horizon = times[-1] if len(times) == WINDOW else inf
