"""Which lines follow each other in one conversation."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from zlib import crc32

import numpy as np

from townsfolk.memory.search.column import Column, Figures, Mask, Slots
from townsfolk.memory.search.documents import Document
from townsfolk.memory.search.phrasing import shows

NOBODY = -1
REACH = 2
"""Lines on either side that count as near."""

Pairs = tuple[Slots, Slots]


class Exchanges:
    def __init__(self, longest_pause: int) -> None:
        self._before, self._after = Column(np.intp), Column(np.intp)
        self._asks, self._speaker = Column(np.bool_), Column(np.int64)
        self._longest_pause = longest_pause
        self._threads: dict[str, list[tuple[int, int, int]]] = defaultdict(list)

    def around(self, slots: Slots) -> Iterator[Pairs]:
        """For each place nearby: the slots that have a line there, and those lines. A monologue has none."""
        for step in (self._before.values, self._after.values):
            sources, reached = slots, slots
            for _ in range(REACH):
                onward = self._changes_speaker(reached, step[reached])
                sources, reached = sources[onward], step[reached[onward]]
                yield sources, reached

    def beside(self, slot: int) -> Iterator[int]:
        """The lines around it, whoever spoke them."""
        for step in (self._before.values, self._after.values):
            reached = slot
            for _ in range(REACH):
                if (reached := int(step[reached])) == NOBODY:
                    break
                yield reached

    def latest(self, thread: str, count: int) -> list[int]:
        return [slot for _, _, slot in reversed(self._threads.get(thread, [])[-count:])]

    def nearby(self, slots: Slots, strengths: Figures, share: float) -> tuple[Slots, Figures]:
        """Lines near those that hold a word, and how much more strongly they hold it by borrowing."""
        own, best = np.zeros((2, len(self._before)), dtype=np.float32)
        own[slots] = strengths
        for sources, reached in self.around(slots):
            best[reached] = np.maximum(best[reached], share * own[sources])
        gaining = np.flatnonzero(best > own)
        return gaining, (best[gaining] - own[gaining]).astype(np.float64)

    def answers_to(self, slots: Slots) -> Pairs:
        """Questions, and their answers."""
        return self._answering(slots, self._after.values[slots])

    def questions_before(self, slots: Slots) -> Pairs:
        """Questions, and their answers."""
        return self._answering(self._before.values[slots], slots)

    def _answering(self, earlier: Slots, later: Slots) -> Pairs:
        answers = self._changes_speaker(earlier, later) & self._asks.values[earlier]
        return earlier[answers], later[answers]

    def _changes_speaker(self, first: Slots, second: Slots) -> Mask:
        speakers = self._speaker.values
        changes: Mask = (speakers[first] != speakers[second]) & (first != NOBODY) & (second != NOBODY)
        return changes

    def add(self, slot: int, document: Document) -> None:
        """Lines are linked by when they were said, so a late report or a correction finds its place."""
        self._before.append(NOBODY)
        self._after.append(NOBODY)
        self._asks.append(shows("asks", document.words))
        self._speaker.append(crc32((document.actor or "").encode()))
        if document.thread is not None:
            thread, entry = self._threads[document.thread], (document.at, document.turn, slot)
            insort(thread, entry)
            place = bisect_left(thread, entry)
            self._link(thread, place)
            self._link(thread, place + 1)

    def remove(self, slot: int, document: Document) -> None:
        if document.thread is not None:
            thread = self._threads[document.thread]
            place = bisect_left(thread, (document.at, document.turn, slot))
            del thread[place]
            self._before.values[slot] = self._after.values[slot] = NOBODY
            self._link(thread, place)

    def _link(self, thread: list[tuple[int, int, int]], place: int) -> None:
        """Join or part the line at this place and the one before it."""
        earlier = thread[place - 1] if place else None
        later = thread[place] if place < len(thread) else None
        joined = earlier and later and later[0] - earlier[0] <= self._longest_pause
        if earlier:
            self._after.values[earlier[2]] = later[2] if later and joined else NOBODY
        if later:
            self._before.values[later[2]] = earlier[2] if earlier and joined else NOBODY
