"""One NPC's search index: a cache over its memories and transcript, by meaning and by words."""

import heapq
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import faiss
import numpy as np
from numpy.typing import NDArray

from townsfolk.memory.search.documents import Document
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.word_index import WordIndex
from townsfolk.memory.search.words import has_phrase, terms
from townsfolk.memory.settings import RecallRules

SCORE_DIGITS = 4
"""Scores are rounded so that the last bits of a float never decide an order."""

# One query over one NPC is too little work to share, and the other core is the embedder's.
faiss.omp_set_num_threads(1)


@dataclass(frozen=True, slots=True)
class Match:
    document: Document
    score: float


class SearchIndex:
    def __init__(self) -> None:
        self._documents: list[Document] = []
        self._slots: dict[tuple[bool, str], int] = {}
        self._alive = array("b")
        self._firsthand = array("b")
        self._importance = array("d")
        self._words = WordIndex()
        self._named: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self._vectors: faiss.IndexFlatIP | None = None
        self._vector_slots = array("i")
        self._keyed: list[int] = []
        self._awaiting: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self._documents)

    @property
    def removed(self) -> int:
        return len(self._documents) - len(self._slots)

    @property
    def pending(self) -> int:
        """Documents that still lack their vector."""
        return len(self._awaiting)

    def put(self, document: Document) -> None:
        slot = self._slots.get((document.is_line, document.id))
        if slot is not None and self._documents[slot] == document:
            return
        self.remove(document.id, is_line=document.is_line)
        slot = self._slots[document.is_line, document.id] = len(self._documents)
        self._documents.append(document)
        self._alive.append(True)
        self._firsthand.append(document.firsthand)
        self._importance.append(document.importance)
        self._words.add(document.words)
        for term in terms(document.names):
            self._named[term].append(slot)
        if document.keys:
            self._keyed.append(slot)
        if document.meaning:
            self._awaiting[slot] = document.meaning

    def remove(self, document_id: str, *, is_line: bool) -> None:
        if (slot := self._slots.pop((is_line, document_id), None)) is not None:
            self._alive[slot] = False
            self._awaiting.pop(slot, None)

    def awaited(self, limit: int) -> dict[str, float]:
        """The texts that lack vectors, with their importance, weightiest first."""
        slots = heapq.nlargest(limit, self._awaiting, key=self._importance.__getitem__)
        return {self._awaiting[slot]: self._importance[slot] for slot in slots}

    def attach(self, vectors: Mapping[str, Vector]) -> None:
        slots = [slot for slot, text in self._awaiting.items() if text in vectors] if vectors else []
        if not slots:
            return
        matrix = np.stack([vectors[self._awaiting.pop(slot)] for slot in slots])
        if self._vectors is None:
            self._vectors = faiss.IndexFlatIP(matrix.shape[1])
        self._vectors.add(matrix)
        self._vector_slots.extend(slots)

    def search(
        self, query: str, vector: Vector | None, rules: RecallRules, *, firsthand_meaning: bool = False
    ) -> Iterator[Match]:
        """Matches, best first and newest first among equals. Age never lowers a score.

        With `firsthand_meaning`, hearsay is matched by its words alone: it arrives by a timer, so whether
        its vector is ready is a matter of chance.
        """
        alive = np.array(self._alive, dtype=np.bool_)
        words = self._words.scores(query, alive)
        if self._is_only_names(query, alive):
            vector = None
        meaning, measured = self._similarities(vector, rules.far_meaning)
        if firsthand_meaning:
            measured &= np.array(self._firsthand, dtype=np.bool_)
        for slot in self._keyed:
            if any(has_phrase(query, key) for key in self._documents[slot].keys):
                words[slot], meaning[slot] = max(words[slot], 1.0), max(meaning[slot], rules.near_meaning)
        by_both = (meaning >= rules.near_meaning) | ((words > 0) & (meaning >= rules.far_meaning))
        # Without a vector, the words also stand in for the meaning.
        meaning = np.where(measured, meaning, np.minimum(words, 1) * rules.near_meaning)
        boost = 1 + rules.importance_boost * np.array(self._importance)
        scores = np.round((meaning + rules.words_weight * words) * boost, SCORE_DIGITS)
        slots = np.flatnonzero(alive & np.where(measured, by_both, words > 0))
        return self._best_first(slots[np.argsort(-scores[slots])], scores)

    def _is_only_names(self, query: str, alive: NDArray[np.bool_]) -> bool:
        """A name means nothing to the embedder, which would drop every match as far off."""
        wanted = terms(query)
        return bool(wanted) and all(term in self._named and alive[self._named[term]].any() for term in wanted)

    def _best_first(self, slots: NDArray[np.intp], scores: NDArray[np.float64]) -> Iterator[Match]:
        start = 0
        for end in range(1, len(slots) + 1):
            if end == len(slots) or scores[slots[end]] != scores[slots[start]]:
                equals = (self._documents[slot] for slot in slots[start:end])
                for document in sorted(equals, key=lambda each: (each.at, each.turn, each.id), reverse=True):
                    yield Match(document, float(scores[slots[start]]))
                start = end

    def _similarities(
        self, vector: Vector | None, floor: float
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each document's similarity (0 when under the floor), and whether it has one at all."""
        similarities = np.zeros(len(self._documents))
        measured = np.zeros(len(self._documents), dtype=np.bool_)
        if vector is not None and self._vectors is not None:
            slots = np.array(self._vector_slots, dtype=np.intp)
            _, found, rows = self._vectors.range_search(vector[np.newaxis], floor)
            similarities[slots[rows]] = found
            measured[slots] = True
        return similarities, measured
