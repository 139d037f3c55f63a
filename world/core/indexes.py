"""The search indexes of the NPCs that were asked lately, kept in step with their memories.

A caller's search has an index of all that the NPC holds. Replies have one of their own, which takes in each
player's part when that player speaks or is named, so that its cost does not grow with the others.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

import trio

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.wording.memories import memory_text
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.memory.base.records import EVERYTHING, Address, Changes, Circle, Query, Record
from townsfolk.memory.model.memories import Line, Memory
from townsfolk.memory.search.documents import document_of, lore_document, player_of
from townsfolk.memory.search.index import SearchIndex
from townsfolk.memory.search.scope import Company
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.vectors import VectorCache
from townsfolk.world.store.world_store import WorldStore

MOST_CHANGES_AT_ONCE = 5000
"""Past this, building an index anew in a thread is better than catching up on the step's time."""
LEAST_ROOM_FOR_PLAYERS = 1500
"""Documents that an index for replies may hold beyond twice what the talk at hand needs."""

Searchable = tuple[SearchIndex, Company | None]
_Key = tuple[str, bool]
"""An NPC, and whether the index is whole."""


class Talk(NamedTuple):
    players: tuple[str, ...]
    """The one who speaks, and those whom the line names."""
    line: str


@dataclass
class _Slot:
    players: set[str] | None = None
    """Those whose part it has. None if it is whole."""
    loads: dict[str | None, int] = field(default_factory=dict)
    """The records that it was given of each of them, and of no player."""
    talked_of: tuple[tuple[bool, str], ...] | None = None
    mentioned: dict[str, tuple[tuple[bool, str], ...]] = field(default_factory=dict)
    """By the latest line. It lapses with `talked_of`."""
    index: SearchIndex | None = None
    naming: defaultdict[str, set[Address]] = field(default_factory=lambda: defaultdict(set))
    """The records whose documents hold each person's name."""
    lore: set[str] = field(default_factory=set)
    changes: dict[Address, Record | None] = field(default_factory=dict)
    renamed: set[str] = field(default_factory=set)
    has_new_lore: bool = False
    building: trio.Lock = field(default_factory=trio.Lock)
    is_filling: bool = False
    """In a thread. The lock cannot say so: it passes to the next who waits before the last has looked."""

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
            if not isinstance(record, Line | Memory):
                index.remove(key, is_line=kind is Line)
            elif self._has_part_of(record) or index.holds(key, is_line=kind is Line):
                self.put(index, npc, record)
            shown = chain(self.talked_of or (), *self.mentioned.values())
            if record is None or record.filing().circle or (kind is Line, key) in shown:
                self.talked_of = None
        self.changes, self.renamed, self.has_new_lore = {}, set(), False
        if self.players is not None and self.talked_of is None:
            latest: list[Line | Memory] = [*npc.memory.talked_of(Line), *npc.memory.talked_of(Memory)]
            self.talked_of, self.mentioned = self._take_in(index, npc, latest), {}

    def company_for(self, index: SearchIndex, npc: Npc, talk: Talk) -> Company:
        if talk.line not in self.mentioned:
            self.mentioned = {talk.line: self._take_in(index, npc, npc.memory.mentioned_in(talk.line))}
        return Company(talk.players, (*(self.talked_of or ()), *self.mentioned[talk.line]))

    def _take_in(
        self, index: SearchIndex, npc: Npc, records: Sequence[Line | Memory]
    ) -> tuple[tuple[bool, str], ...]:
        for each in records:
            if not index.holds(each.id, is_line=isinstance(each, Line)):
                self.put(index, npc, each)
        return tuple((isinstance(each, Line), each.id) for each in records)

    def load(self, index: SearchIndex, npc: Npc, query: Query) -> None:
        found: list[Line | Memory] = [*npc.records.find(Line, query), *npc.records.find(Memory, query)]
        self.loads[query.subject] = len(found)
        for record in found:
            self.put(index, npc, record)

    def is_crowded(self, players: Collection[str]) -> bool:
        """By those who are not there now, and who slow each search down."""
        if self.players is None or self.index is None:
            return False
        needed = sum(self.loads.get(each, 0) for each in (None, *players))
        return not self.players.issuperset(players) and len(self.index) > 2 * needed + LEAST_ROOM_FOR_PLAYERS

    def _has_part_of(self, record: Line | Memory) -> bool:
        player = player_of(record)
        return self.players is None or player is None or player in self.players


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
    slot.load(index, owner, EVERYTHING if slot.players is None else Query(circle=Circle.COMMON))
    for player in sorted(slot.players or ()):
        slot.load(index, owner, Query(subject=player))
    index.attach(cache.known(connection, index.awaited(index.pending)))
    return index


class Indexes:
    def __init__(self, store: WorldStore, most_documents: int) -> None:
        self._store = store
        self._most_documents = most_documents
        self._slots: OrderedDict[_Key, _Slot] = OrderedDict()

    def observe(self, npc: str, changes: Changes) -> None:
        for key in ((npc, True), (npc, False)) if self._slots else ():
            if slot := self._slots.get(key):
                slot.changes.update(_searchable(changes))
                self._forget_if_far_behind(key, slot)

    def note_renaming(self, person: str) -> None:
        for key, slot in list(self._slots.items()):
            if slot.index is None or slot.is_filling or person in slot.naming:
                slot.renamed.add(person)
                self._forget_if_far_behind(key, slot)

    def note_new_lore(self) -> None:
        for slot in self._slots.values():
            slot.has_new_lore = True

    def forget(self, npc: str) -> None:
        for is_whole in (True, False):
            self._slots.pop((npc, is_whole), None)

    def forget_all(self) -> None:
        self._slots.clear()

    async def build(
        self, npc: str, players: Collection[str] | None, roster: Roster, unstored: Callable[[], Changes]
    ) -> None:
        """Unless it is there already. Without `players` it is the whole one."""
        key = (npc, players is None)
        if key in self._slots and self._slots[key].is_crowded(players or ()):
            del self._slots[key]
        if key not in self._slots:
            self._make_room()
            self._slots[key] = _Slot(None if players is None else set())
        slot = self._slots[key]
        self._slots.move_to_end(key)
        if _is_ready(slot, players):
            return
        async with slot.building:
            new = set(players or ()) - (slot.players or set())
            if slot.index is not None and not new:
                return
            slot.changes |= _searchable(unstored())
            if slot.players is not None:
                slot.players |= new
            slot.is_filling = True
            try:
                slot.index = await self._store.read(
                    partial(self._fill, npc, slot, new, roster.records.unstored())
                )
            except BaseException:
                # It may be half filled.
                slot.index = None
                self._slots.pop(key, None)
                raise
            finally:
                slot.is_filling = False

    def current(self, owner: Npc, talk: Talk | None) -> Searchable | None:
        """The index with all that the step has taken in; None if it was outdated while being built."""
        slot = self._slots.get((owner.id, talk is None))
        if slot is None or slot.index is None or not _is_ready(slot, talk.players if talk else None):
            return None
        is_reworded = bool(slot.renamed) or slot.has_new_lore
        slot.catch_up(slot.index, owner)
        if is_reworded:
            awaited = slot.index.awaited(slot.index.pending)
            slot.index.attach(self._store.vectors.known(self._store.instant, awaited))
        return slot.index, slot.company_for(slot.index, owner, talk) if talk else None

    def _forget_if_far_behind(self, key: _Key, slot: _Slot) -> None:
        if slot.index is not None and slot.arrears + slot.index.removed > MOST_CHANGES_AT_ONCE:
            del self._slots[key]

    def _fill(
        self, npc: str, slot: _Slot, players: set[str], cast: Changes, connection: Transaction
    ) -> SearchIndex:
        owner, cache = Snapshot(self._store, connection, cast).npc(npc), self._store.vectors
        if (index := slot.index) is None:
            return build_index(owner, connection, cache, slot)
        for player in sorted(players):
            slot.load(index, owner, Query(subject=player))
        index.attach(cache.known(connection, index.awaited(index.pending)))
        return index

    def _make_room(self) -> None:
        sizes = {key: len(slot.index) + 1 for key, slot in self._slots.items() if slot.index is not None}
        excess = sum(sizes.values()) - self._most_documents
        for key, size in sizes.items():
            if excess <= 0:
                break
            del self._slots[key]
            excess -= size


def _is_ready(slot: _Slot, players: Collection[str] | None) -> bool:
    has_them = slot.players is None or slot.players.issuperset(players or ())
    return slot.index is not None and has_them and not slot.is_filling


def _searchable(changes: Changes) -> dict[Address, Record | None]:
    return {address: record for address, record in changes.items() if address[0] in (Line, Memory)}
