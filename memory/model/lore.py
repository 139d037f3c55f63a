"""Knowledge that is given rather than lived. It is stored once, however many NPCs have it."""

from typing import ClassVar, Literal

from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import has_phrase
from townsfolk.memory.model.memories import LORE, Access, Account, Hold, Memory, Privacy, Source

WORLD_WIDE = "world"

Holding = Literal["any", "all", "none", "not_all"]


@immutable
class KeyTest:
    holds: Holding
    keys: tuple[str, ...]

    def is_passed_by(self, line: str) -> bool:
        found = [has_phrase(line, key) for key in self.keys]
        return {"any": any(found), "all": all(found), "none": not any(found), "not_all": not all(found)}[
            self.holds
        ]


@immutable
class Lore(Record):
    shelf: ClassVar[str] = "lore"

    id: str
    text: str
    keys: tuple[str, ...]
    """Whole words or phrases that always bring it up."""
    faction: str | None
    npc: str | None
    privacy: Privacy
    at: int
    only_if: tuple[KeyTest, ...] = ()
    """A line that fails one does not bring it up, by its keys or by meaning."""

    def filing(self) -> Filing:
        return Filing(self.id, scope(faction=self.faction, npc=self.npc))

    @property
    def memory_id(self) -> str:
        return f"{LORE}:{self.id}"

    def as_memory(self) -> Memory:
        return Memory(
            id=self.memory_id,
            tier="long_term",
            account=Account(LORE, text=self.text, whole=True),
            gist=self.text,
            about=None,
            at=self.at,
            turn=0,
            event=None,
            source=Source("given"),
            access=Access(self.privacy),
            hold=Hold(self.at),
            locked=True,
        )


def scope(*, faction: str | None = None, npc: str | None = None) -> str:
    return f"npc/{npc}" if npc else f"faction/{faction}" if faction else WORLD_WIDE
