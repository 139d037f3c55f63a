"""What a brief looks like to its caller."""

from typing import Literal

from townsfolk.memory.base.units import Model
from townsfolk.memory.model.memories import Clarity, Mode

SectionName = Literal[
    "character",
    "direction",
    "facts",
    "last_exchanges",
    "relationship",
    "anchors",
    "visit",
    "diary",
    "recalled",
    "lore",
    "hearsay",
    "relations",
]
"""In order of priority. Only the engine's own prompts have a `direction`."""

NEVER_TRIMMED: tuple[SectionName, ...] = ("character", "direction", "facts", "last_exchanges")


class BriefItem(Model):
    text: str
    memory: str | None = None
    event: str | None = None
    clarity: Clarity | None = None
    """As it is told here."""
    role: Literal["user", "assistant"] | None = None
    """In `last_exchanges`: the player or the NPC."""


class BriefSection(Model):
    name: SectionName
    title: str
    items: tuple[BriefItem, ...]
    tokens: int


class ChatMessage(Model):
    role: Literal["system", "user", "assistant"]
    content: str


class Brief(Model):
    sections: tuple[BriefSection, ...]
    messages: tuple[ChatMessage, ...]
    """The same content, ready for a chat endpoint."""
    mode: Mode
    budget: int
    tokens: int
    """An estimate, near the count of a model with a small vocabulary. Most count fewer."""
    left_out: dict[SectionName, int]
    """How many items of each section did not fit."""
