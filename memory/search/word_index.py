"""BM25 over one NPC's documents."""

from array import array
from collections import Counter, defaultdict
from math import log

import numpy as np
from numpy.typing import NDArray

from townsfolk.memory.search.words import characters, terms

SATURATION = 1.2
LENGTH_PENALTY = 0.4
CHARACTER_WEIGHT = 0.3
"""A single Chinese character is weaker evidence than a pair."""


class WordIndex:
    """Documents are numbered from 0 as they are added, and removed only by leaving them out of `alive`."""

    def __init__(self) -> None:
        self._documents: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self._counts: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self._lengths = array("i")

    def add(self, text: str) -> None:
        found = terms(text)
        for term, count in (Counter(found) | Counter(characters(text))).items():
            self._documents[term].append(len(self._lengths))
            self._counts[term].append(count)
        self._lengths.append(len(found) + 1)

    def scores(self, query: str, alive: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Each document's share of the query, about 1 when it holds every word."""
        scores = np.zeros(len(self._lengths))
        weights = dict.fromkeys(characters(query), CHARACTER_WEIGHT) | dict.fromkeys(terms(query), 1.0)
        total = int(alive.sum())
        if not weights or not total:
            return scores
        lengths = np.array(self._lengths)
        average = lengths[alive].mean()
        possible = 0.0
        for term, weight in weights.items():
            documents = np.array(self._documents.get(term, ()), dtype=np.intp)
            counts = np.array(self._counts.get(term, ()))
            # An unknown word counts as rare, not as rarer than any that is known.
            holders = max(1, int(alive[documents].sum()))
            rarity = weight * log(1 + (total - holders + 0.5) / (holders + 0.5))
            possible += rarity
            damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths[documents] / average)
            scores[documents] += rarity * counts * (SATURATION + 1) / (counts + damping)
        return scores * alive / possible
