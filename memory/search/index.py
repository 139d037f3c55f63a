"""One NPC's search index: a cache over its memories and transcript."""

import heapq
from collections.abc import Iterable, Mapping
from zlib import crc32

import faiss
import numpy as np

from townsfolk.memory.model.memories import Access
from townsfolk.memory.search.associations import Associations
from townsfolk.memory.search.column import Column, Figures, Mask
from townsfolk.memory.search.documents import Document
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.exchanges import Exchanges
from townsfolk.memory.search.names import NameIndex
from townsfolk.memory.search.phrasing import shows
from townsfolk.memory.search.word_index import WordIndex

# One query over one NPC is too little work to share, and the other core is the embedder's.
faiss.omp_set_num_threads(1)


class SearchIndex:
    """Each document has a slot in every column. No result depends on the order in which they came."""

    def __init__(self, longest_pause: int) -> None:
        self.documents: list[Document] = []
        self.words = WordIndex()
        self.names = NameIndex(self.documents)
        self.exchanges = Exchanges(longest_pause)
        self.associations = Associations(self.documents)
        self.keyed: list[int] = []
        self.audiences: dict[Access, int] = {}
        self.audience = Column(np.intp)
        self._players: dict[str | None, int] = {None: 0}
        self._player = Column(np.intp)
        self.at, self.turn, self.tiebreak = Column(np.int64), Column(np.int64), Column(np.int64)
        self.importance = Column(np.float64)
        self.alive, self.measured, self.firsthand = Column(np.bool_), Column(np.bool_), Column(np.bool_)
        self.voiced, self.filler, self.of_players = Column(np.bool_), Column(np.bool_), Column(np.bool_)
        self.spoken, self.dated = Column(np.bool_), Column(np.bool_)
        self.tells = Column(np.int8)
        """1 for a line about its speaker, -1 for one that ends in a question, 0 for both or neither."""
        self._slots: dict[tuple[bool, str], int] = {}
        self._vectors: faiss.IndexFlatIP | None = None
        self._vector_slots = Column(np.intp)
        self._awaiting: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def removed(self) -> int:
        return len(self.documents) - len(self._slots)

    @property
    def pending(self) -> int:
        """Documents that still lack their vector."""
        return len(self._awaiting)

    def holds(self, document_id: str, *, is_line: bool) -> bool:
        return (is_line, document_id) in self._slots

    def among(self, players: Iterable[str], others: Iterable[tuple[bool, str]]) -> Mask:
        """What is about these players or about none, and some other documents."""
        is_wanted = np.zeros(len(self._players), dtype=np.bool_)
        is_wanted[[self._players.get(player, 0) for player in (None, *players)]] = True
        found = is_wanted[self._player.values]
        found[[self._slots[each] for each in others if each in self._slots]] = True
        return found

    def put(self, document: Document) -> None:
        slot = self._slots.get((document.is_line, document.id))
        if slot is not None and self.documents[slot] == document:
            return
        self.remove(document.id, is_line=document.is_line)
        slot = self._slots[document.is_line, document.id] = len(self.documents)
        self.documents.append(document)
        self._fill_columns(document)
        self.words.add(document.words)
        self.names.add(slot, document)
        self.exchanges.add(slot, document)
        self.associations.add(slot, document)
        if document.keys or document.only_if:
            self.keyed.append(slot)
        if document.meaning:
            self._awaiting[slot] = document.meaning

    def remove(self, document_id: str, *, is_line: bool) -> None:
        if (slot := self._slots.pop((is_line, document_id), None)) is not None:
            self.alive.values[slot] = False
            self.exchanges.remove(slot, self.documents[slot])
            self._awaiting.pop(slot, None)

    def awaited(self, limit: int) -> dict[str, float]:
        """The texts that lack vectors, with their importance, weightiest first."""
        slots = heapq.nlargest(limit, self._awaiting, key=lambda slot: self.documents[slot].importance)
        return {self._awaiting[slot]: self.documents[slot].importance for slot in slots}

    def attach(self, vectors: Mapping[str, Vector]) -> None:
        slots = [slot for slot, text in self._awaiting.items() if text in vectors] if vectors else []
        if not slots:
            return
        matrix = np.stack([vectors[self._awaiting.pop(slot)] for slot in slots])
        if self._vectors is None:
            self._vectors = faiss.IndexFlatIP(matrix.shape[1])
        self._vectors.add(matrix)
        self.measured.values[slots] = True
        for slot in slots:
            self._vector_slots.append(slot)

    def similarities(self, vectors: Vector, floor: float) -> Figures:
        """Each document's similarity to the nearest of the vectors, and no less than the floor."""
        nearest = np.full(len(self), floor)
        if self._vectors is None:
            return nearest
        for vector in vectors:
            _, found, rows = self._vectors.range_search(vector[np.newaxis], floor)
            slots = self._vector_slots.values[rows]
            nearest[slots] = np.maximum(nearest[slots], found)
        return nearest

    def in_context(self, slot: int, visible: Mask) -> str:
        """A document's words, after those of the question that it answers."""
        questions, _ = self.exchanges.questions_before(np.array([slot]))
        return " ".join(self.documents[each].words for each in (*questions[visible[questions]], slot))

    def _fill_columns(self, document: Document) -> None:
        spoken = document.words if document.is_line else ""
        self.audience.append(self.audiences.setdefault(document.access, len(self.audiences)))
        self._player.append(self._players.setdefault(document.player, len(self._players)))
        self.at.append(document.at)
        self.turn.append(document.turn)
        self.tiebreak.append(crc32(document.id.encode()))
        self.importance.append(document.importance)
        self.alive.append(True)
        self.measured.append(False)
        self.firsthand.append(document.firsthand)
        self.voiced.append(document.voiced)
        self.filler.append(document.filler)
        self.of_players.append(bool(document.access.players))
        self.spoken.append(document.is_line)
        self.dated.append(shows("dated", spoken))
        self.tells.append((not spoken or shows("first_person", spoken)) - shows("ends_asking", spoken))
