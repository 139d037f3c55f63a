"""What a file of ties says, whatever its format."""

from dataclasses import dataclass, field
from typing import Any

from townsfolk.memory.base.data_files import table_in
from townsfolk.tools.importers.headings import role_among

WORDS: dict[str, dict[str, Any]] = table_in(__package__, "words.toml")


@dataclass(frozen=True, slots=True)
class TieInFile:
    where: str
    """Such as "line 12", for messages."""
    source: str
    target: str
    weight: float | None = None
    label: str | None = None
    directed: bool | None = None
    """None when the file does not say."""


@dataclass(frozen=True, slots=True)
class Person:
    name: str | None = None
    is_npc: bool = True
    faction: str | None = None


@dataclass
class TieNetwork:
    links: list[TieInFile] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)
    """Those whom the file describes apart from their ties, by its own keys."""
    gives_closeness: bool = False
    """Whether the file calls its weights closeness."""
    notes: list[str] = field(default_factory=list)
    """How it was read, for the user to check."""


def role_of(heading: str, table: str = "columns") -> str | None:
    return role_among(WORDS[table], heading)
