"""Which lines follow each other in one conversation."""

from bisect import bisect_left, insort
from collections import defaultdict

import numpy as np

from townsfolk.memory.search.column import Column
from townsfolk.memory.search.documents import Document

NOBODY = -1
"""Arrays that are read through `before` and `after` have one spare place at their end, which this finds."""


class Exchanges:
    def __init__(self, longest_pause: int) -> None:
        self.before = Column(np.intp)
        self.after = Column(np.intp)
        self._longest_pause = longest_pause
        self._threads: dict[str, list[tuple[int, int, int]]] = defaultdict(list)

    def add(self, slot: int, document: Document) -> None:
        """Lines are linked by when they were said, so a late report or a correction finds its place."""
        self.before.append(NOBODY)
        self.after.append(NOBODY)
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
            self.before.values[slot] = self.after.values[slot] = NOBODY
            self._link(thread, place)

    def _link(self, thread: list[tuple[int, int, int]], place: int) -> None:
        """Join or part the line at this place and the one before it."""
        earlier = thread[place - 1] if place else None
        later = thread[place] if place < len(thread) else None
        joined = earlier and later and later[0] - earlier[0] <= self._longest_pause
        if earlier:
            self.after.values[earlier[2]] = later[2] if later and joined else NOBODY
        if later:
            self.before.values[later[2]] = earlier[2] if earlier and joined else NOBODY
