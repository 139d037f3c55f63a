"""A companion's diary as it is stored: an entry for a day, and its passages."""

from datetime import timedelta
from typing import ClassVar

from townsfolk.actors.model.npc import Npc
from townsfolk.memory.base.records import Filing, Query, Record
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.memories import Memory

A_DAY = timedelta(days=1)


@immutable
class DiaryEntry(Record):
    shelf: ClassVar[str] = "diary_entry"
    date: str
    starts_at: int
    written_at: int
    used: int
    total: int

    def filing(self) -> Filing:
        return Filing(self.date, at=self.starts_at)


@immutable
class Passage(Record):
    """A row of its own, so that it can be kept from a player, or erased with one."""

    shelf: ClassVar[str] = "diary_passage"
    date: str
    at: int
    """When the NPC learned of it."""
    memory: Memory
    count: int
    words: str | None = None
    """A language model's."""

    def filing(self) -> Filing:
        return Filing(self.memory.id, _page(self.date), at=self.at, turn=self.memory.turn)


def passages_of(npc: Npc, day: str) -> list[Passage]:
    return npc.records.find(Passage, Query(subject=_page(day)))


def _page(day: str) -> str:
    """Passages are filed by subject, which is indexed. No person's id holds a slash."""
    return f"day/{day}"
