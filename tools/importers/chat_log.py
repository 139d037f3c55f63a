"""Reading a chat log: JSON Lines of `speaker`, `text` and an optional `at`."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import orjson

from townsfolk.actors.fields import Name, Text
from townsfolk.memory.search.words import normalise
from townsfolk.memory.units import Model
from townsfolk.world.errors import Invalid
from townsfolk.world.faults import parse
from townsfolk.world.requests import Time

LARGEST_FILE = 64 * 2**20
FAULTS_SHOWN = 10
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
    log, faults = ChatLog(), []
    spellings: dict[str, str] = {}
    for number, row in enumerate(_text_of(path).split("\n"), 1):
        try:
            if row.strip():
                _add(log, orjson.loads(row), spellings)
        except orjson.JSONDecodeError as error:
            faults.append(
                f"{path}:{number}: This is not JSON ({error.msg}). Write one object a line, like {_EXAMPLE}."
            )
        except Invalid as refusal:
            faults.append(f"{path}:{number}: {refusal}")
        if len(faults) == FAULTS_SHOWN:
            break
    if faults:
        raise Invalid("\n".join([*faults, "Nothing was imported."]))
    if not log.lines:
        raise Invalid(f"{path} has no lines of speech. Write one object a line, like {_EXAMPLE}.")
    return log


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise Invalid(
                f"{path} is over {LARGEST_FILE // 2**20} MiB. Split it, and import the parts in order."
            )
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise Invalid(f"{path} is not UTF-8 (at byte {error.start}). Save it as UTF-8.") from None


def _add(log: ChatLog, row: object, spellings: dict[str, str]) -> None:
    if not isinstance(row, dict):
        raise Invalid(f"This is not an object. Write one object a line, like {_EXAMPLE}.")
    fields = {name.strip().lower(): value for name, value in row.items()}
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
