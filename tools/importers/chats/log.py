"""What a chat log says, whatever its format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from townsfolk.actors.model.fields import Name, Text
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.units import Model
from townsfolk.world.api.requests import Time

WORDS: dict[str, dict[str, Any]] = table_in(__package__, "words.toml")


class ChatLine(Model):
    speaker: Name
    text: Text
    at: Time | None = None


@dataclass
class ChatLog:
    lines: list[ChatLine] = field(default_factory=list)
    npcs: dict[str, None] = field(default_factory=dict)
    """The speakers whom the file marks as characters, in order."""
    notes: list[str] = field(default_factory=list)
    """How it was read, for the user to check."""

    @property
    def start(self) -> datetime | None:
        return next((line.at for line in self.lines if line.at), None)
