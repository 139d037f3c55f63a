"""The search indexes of the NPCs that were asked lately, kept in step with their memories."""

from collections import OrderedDict, defaultdict
from dataclasses import dataclass, field

import trio

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.wording.memories import memory_text
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.memory.base.records import Address, Changes, Record, Records
from townsfolk.memory.model.memories import Line, Memory
from townsfolk.memory.search.documents import document_of, lore_document
from townsfolk.memory.search.index import SearchIndex
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.vectors import VectorCache
from townsfolk.world.store.world_store import WorldStore

MOST_CHANGES_AT_ONCE = 5000
"""Past this, building an index anew in a thread is better than catching up on the step's time."""


@dataclass
class _Slot:
    index: SearchIndex | None = None
    naming: defaultdict[str, set[Address]] = field(default_factory=lambda: defaultdict(set))
    """The records whose documents hold each person's name."""
    lore: set[str] = field(default_factory=set)
    changes: dict[Address, Record | None] = field(default_factory=dict)
    renamed: set[str] = field(default_factory=set)
    has_new_lore: bool = False
    building: trio.Lock = field(default_factory=trio.Lock)

    @property
    def arrears(self) -> int:
        return len(self.changes) + sum(len(self.naming.get(person, ())) for person in self.renamed)

    def put(self, index: SearchIndex, npc: Npc, record: Line | Memory) -> None:
        people = [party.id for party in record.account.parties]
        if isinstance(record, Line):
            speaker = npc.teller.name_of(record.account.actor) if record.account.actor else ""
            words = f"{speaker}: {record.words}"
        elif record.has_line:
            return
        else:
            tallies = record.digest.tallies if record.digest else ()
            people += [
                *record.source.chain,
                *(party.id for each in tallies for party in each.account.parties),
            ]
            words = _words_of(npc, record)
        address = type(record), record.filing().key
        for person in people:
            self.naming[person].add(address)
        index.put(document_of(record, words, npc.id, npc.teller.name_of, npc.rules.tiers))

    def put_lore(self, index: SearchIndex, npc: Npc) -> None:
        for gone in self.lore - npc.lore.keys():
            index.remove(gone, is_line=False)
        for lore in npc.lore.values():
            index.put(lore_document(lore))
        self.lore = set(npc.lore)

    def catch_up(self, index: SearchIndex, npc: Npc) -> None:
        if self.has_new_lore:
            self.put_lore(index, npc)
        named = {address for person in self.renamed for address in self.naming.pop(person, ())}
        reworded = {address: npc.records.get(*address) for address in named - self.changes.keys()}
        for (kind, key), record in (reworded | self.changes).items():
            if isinstance(record, Line | Memory):
                self.put(index, npc, record)
            else:
                index.remove(key, is_line=kind is Line)
        self.changes, self.renamed, self.has_new_lore = {}, set(), False


def _words_of(npc: Npc, memory: Memory) -> str:
    """With the kind's own wording too, so that "rescue" finds "pulled me out of the snow"."""
    text = memory_text(npc.teller, npc.calendar, memory)
    if memory.digest or memory.account.whole:
        return text
    plainly = npc.teller.plainly(memory.account) if memory.account.text else ""
    return f"{text} {plainly} {phrases(npc.language).get(f'also_called.{memory.account.kind}', '')}".strip()


def build_index(
    owner: Npc, connection: Transaction, cache: VectorCache, slot: _Slot | None = None
) -> SearchIndex:
    index, slot = SearchIndex(owner.memory.player_time(owner.rules.tiers.visit_idle)), slot or _Slot()
    slot.put_lore(index, owner)
    for line in owner.records.find(Line):
        slot.put(index, owner, line)
    for memory in owner.records.find(Memory):
        slot.put(index, owner, memory)
    index.attach(cache.known(connection, index.awaited(index.pending)))
    return index


class Indexes:
    def __init__(self, store: WorldStore, most_documents: int) -> None:
        self._store = store
        self._most_documents = most_documents
        self._slots: OrderedDict[str, _Slot] = OrderedDict()

    def observe(self, npc: str, changes: Changes) -> None:
        if slot := self._slots.get(npc):
            slot.changes.update(_searchable(changes))
            self._forget_if_far_behind(npc, slot)

    def note_renaming(self, person: str) -> None:
        for npc, slot in list(self._slots.items()):
            if slot.index is None or person in slot.naming:
                slot.renamed.add(person)
                self._forget_if_far_behind(npc, slot)

    def note_new_lore(self) -> None:
        for slot in self._slots.values():
            slot.has_new_lore = True

    def forget(self, npc: str) -> None:
        self._slots.pop(npc, None)

    def forget_all(self) -> None:
        self._slots.clear()

    async def build(self, npc: str, roster: Roster, unstored: Records | None) -> None:
        """Unless it is there already."""
        if npc not in self._slots:
            self._make_room()
            self._slots[npc] = _Slot(changes=_searchable(unstored.pending()) if unstored else {})
        slot = self._slots[npc]
        self._slots.move_to_end(npc)
        if slot.index is None:
            cast = roster.records.unstored()
            async with slot.building:
                if slot.index is None:
                    slot.index = await self._store.read(
                        lambda connection: self._build(connection, npc, slot, cast)
                    )

    def current(self, owner: Npc) -> SearchIndex | None:
        """The index with all that the step has taken in; None if it was outdated while being built."""
        slot = self._slots.get(owner.id)
        if slot is None or slot.index is None:
            return None
        is_reworded = bool(slot.renamed) or slot.has_new_lore
        slot.catch_up(slot.index, owner)
        if is_reworded:
            awaited = slot.index.awaited(slot.index.pending)
            slot.index.attach(self._store.vectors.known(self._store.instant, awaited))
        return slot.index

    def _forget_if_far_behind(self, npc: str, slot: _Slot) -> None:
        if slot.index is not None and slot.arrears + slot.index.removed > MOST_CHANGES_AT_ONCE:
            self.forget(npc)

    def _build(self, connection: Transaction, npc: str, slot: _Slot, cast: Changes) -> SearchIndex:
        owner = Snapshot(self._store, connection, cast).npc(npc)
        return build_index(owner, connection, self._store.vectors, slot)

    def _make_room(self) -> None:
        sizes = {npc: len(slot.index) + 1 for npc, slot in self._slots.items() if slot.index is not None}
        excess = sum(sizes.values()) - self._most_documents
        for npc, size in sizes.items():
            if excess <= 0:
                break
            self.forget(npc)
            excess -= size


def _searchable(changes: Changes) -> dict[Address, Record | None]:
    return {address: record for address, record in changes.items() if address[0] in (Line, Memory)}
