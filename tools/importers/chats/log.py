"""Reading a chat log: JSON Lines of `speaker`, `text` and an optional `at`."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from townsfolk.actors.fields import Name, Text
from townsfolk.memory.search.words import normalise
from townsfolk.memory.units import Model
from townsfolk.tools.json_lines import read_objects
from townsfolk.world.errors import Invalid
from townsfolk.world.faults import parse
from townsfolk.world.requests import Time

_EXAMPLE = '{"speaker": "Ann", "text": "Hello"}'


class ChatLine(Model):
    speaker: Name
    text: Text
    at: Time | None = None


@dataclass
class ChatLog:
    lines: list[ChatLine] = field(default_factory=list)
    empty: int = 0
    """Lines that were left out because they have no words."""
    unused_fields: set[str] = field(default_factory=set)

    @property
    def start(self) -> datetime | None:
        return next((line.at for line in self.lines if line.at), None)


def read_chat_log(path: Path) -> ChatLog:
    """The whole file is checked first, so that a bad one imports nothing."""
    log = ChatLog()
    spellings: dict[str, str] = {}
    try:
        read_objects(path, lambda fields: _add(log, fields, spellings), _EXAMPLE)
    except Invalid as refusal:
        raise Invalid(f"{refusal}\nNothing was imported.") from None
    if not log.lines:
        raise Invalid(f"{path} has no lines of speech. Write one object a line, like {_EXAMPLE}.")
    return log


def _add(log: ChatLog, fields: dict[str, Any], spellings: dict[str, str]) -> None:
    log.unused_fields |= fields.keys() - ChatLine.model_fields.keys()
    if isinstance(text := fields.get("text"), str) and not text.strip():
        log.empty += 1
        return
    if isinstance(speaker := fields.get("speaker"), str):
        fields["speaker"] = spellings.setdefault(normalise(speaker).strip(), speaker.strip())
    if isinstance(at := fields.get("at"), str):
        fields["at"] = at.strip() or None
    log.lines.append(
        parse(ChatLine, {name: fields[name] for name in ChatLine.model_fields if name in fields})
    )
