"""BM25 over one NPC's documents."""

from array import array
from collections import Counter, defaultdict
from math import log, sqrt

import numpy as np

from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import characters, is_chinese, terms
from townsfolk.memory.search.column import Column, Figures, Mask, Slots

SATURATION = 0.6
LENGTH_PENALTY = 0.5
CHARACTER_WEIGHT = 0.35
"""A single Chinese character is weaker evidence than a pair."""
UNKNOWN_PAIR_WEIGHT = 0.3
"""A pair that no document holds is more often the halves of two words than a word."""


@immutable
class Term:
    """One word of a query, and the documents that hold it."""

    weight: float
    slots: Slots
    strengths: Figures
    """About 1 for holding it once."""


def rarity(holders: int, total: int) -> float:
    # An unknown word counts as rare, not as rarer than any that is known.
    holders = max(1, holders)
    return log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


class WordIndex:
    """Documents are numbered from 0 as they are added, and removed only by leaving them out of `visible`."""

    def __init__(self) -> None:
        self._documents: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self._counts: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self.lengths = Column(np.float64)

    def add(self, text: str) -> None:
        found = terms(text)
        for term, count in (Counter(found) | Counter(characters(text))).items():
            self._documents[term].append(len(self.lengths))
            self._counts[term].append(count)
        self.lengths.append(len(found) + 1)

    def look_up(self, query: str, visible: Mask) -> list[Term]:
        """The query's words, the most telling first. A word that it repeats is likely its subject."""
        weights = {term: CHARACTER_WEIGHT * sqrt(count) for term, count in Counter(characters(query)).items()}
        weights |= {term: sqrt(count) for term, count in Counter(terms(query)).items()}
        if not (total := int(np.count_nonzero(visible))):
            return []
        lengths = self.lengths.values
        average = (lengths * visible).sum() / total
        found = []
        for term, weight in weights.items():
            slots = np.array(self._documents.get(term, ()), dtype=np.intp)
            counts = np.array(self._counts.get(term, ()))[visible[slots]]
            slots = slots[visible[slots]]
            damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths[slots] / average)
            strengths = counts * (SATURATION + 1) / (counts + damping)
            if not len(slots) and len(term) > 1 and is_chinese(term):
                weight *= UNKNOWN_PAIR_WEIGHT
            found.append(Term(weight * rarity(len(slots), total), slots, strengths))
        return sorted(found, key=lambda term: -term.weight)
