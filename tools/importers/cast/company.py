"""What a file says of NPCs and their lore, whatever its format."""

from dataclasses import dataclass, field
from typing import Any

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.memory.base.data_files import table_in
from townsfolk.world.api.requests import LoreSpec

WORDS: dict[str, dict[str, Any]] = table_in(__package__, "words.toml")


@dataclass(frozen=True, slots=True)
class Character:
    spec: NpcSpec
    """Only the fields that the file gives are set."""
    id: str | None = None
    lore: tuple[LoreSpec, ...] | None = None
    """What it alone knows. None if the format has no place for that."""


@dataclass
class Company:
    characters: list[Character] = field(default_factory=list)
    lore: dict[str, LoreSpec] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """How it was read, for the user to check."""
    others: dict[str, str] = field(default_factory=dict)
    """The names of the players and entities that come with it, by id."""
