"""Reading a card's book of lore, or a SillyTavern world file."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, model_validator

from townsfolk.actors.model.fields import LONGEST_NAME
from townsfolk.tools.importers.parts import parts_of
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each, parse
from townsfolk.world.api.requests import MOST_LORE_KEYS, LoreSpec

_PATTERN = re.compile(r"/.+/[a-z]*")


class Lenient(BaseModel, coerce_numbers_to_str=True):
    """Real cards hold nulls and unknown fields, and some capitalise their names."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name.lower(): value for name, value in given.items() if value is not None}


def _split(keys: object) -> object:
    return re.split("[,，]", keys) if isinstance(keys, str) else keys


class Entry(Lenient):
    content: str = ""
    keys: Annotated[list[str], BeforeValidator(_split)] = Field(
        [], validation_alias=AliasChoices("keys", "key")
    )
    enabled: bool = True
    disable: bool = False
    constant: bool = False
    """It is always in the prompt."""


def entries_in(book: object, notes: list[str]) -> list[Entry]:
    listed = book.get("entries") or [] if isinstance(book, dict) else None
    if not isinstance(listed, list | dict):
        raise Invalid("The lore should be an object with a list of `entries`.")
    placed = listed.items() if isinstance(listed, dict) else enumerate(listed, 1)
    entries = convert_each(((f"lore entry {n}", each) for n, each in placed), lambda each: parse(Entry, each))
    used = [entry for entry in entries if entry.enabled and not entry.disable and entry.content.strip()]
    if len(used) < len(entries):
        notes.append(f"Lore that is switched off or empty, left out: {len(entries) - len(used)}.")
    if lost := sum(len(_stripped(entry.keys)) - len(_usable(entry.keys)) for entry in used):
        notes.append(
            f"Keys that are patterns or past a limit, left out: {lost}. Meaning still finds their lore."
        )
    return used


def lore_of(entry: Entry, fill: Callable[[str], str]) -> list[LoreSpec]:
    keys = _usable([fill(key) for key in entry.keys])
    # A line that opens with @@ tells a chat program where to put the entry.
    text = re.sub(r"\A(?:@@.*\n)+", "", fill(entry.content))
    return [parse(LoreSpec, {"text": part, "keys": keys}) for part in parts_of(text)]


def _stripped(keys: list[str]) -> list[str]:
    return [" ".join(key.split()) for key in keys if key.strip()]


def _usable(keys: list[str]) -> list[str]:
    plain = [key for key in _stripped(keys) if len(key) <= LONGEST_NAME and not _PATTERN.fullmatch(key)]
    return plain[:MOST_LORE_KEYS]
