"""Reading a card's book of lore, or a SillyTavern world file."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, model_validator

from townsfolk.actors.model.fields import LONGEST_NAME
from townsfolk.memory.model.lore import Holding
from townsfolk.tools.importers.cast.decorators import Decorated, decorated
from townsfolk.tools.importers.files import some_of
from townsfolk.tools.importers.parts import parts_of
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each, parse
from townsfolk.world.api.requests import MOST_LORE_KEYS, LoreSpec

_PATTERN = re.compile(r"/.+/[a-z]*|.*(?:\w\|\w|[)\]][?*+|]|\.[*+]|\\[bdsw]).*")
"""SillyTavern sets `use_regex` on every entry, so a pattern is known by its looks."""
_KEY = re.compile(r"\s*/(?:\\.|[^/\\])+/[a-z]*\s*(?![^,，])|(?:\\[,，]|[^,，])+")
"""A comma that is escaped, or inside a pattern, parts no keys."""
_LOGICS: tuple[Holding, ...] = ("any", "not_all", "none", "all")
"""By SillyTavern's number."""
_TESTS: dict[str, Holding] = {"additional_keys": "any", "exclude_keys": "none"}


class Lenient(BaseModel, coerce_numbers_to_str=True):
    """Real cards hold nulls and unknown fields, and some capitalise their names."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name.lower(): value for name, value in given.items() if value is not None}


def _split(keys: object) -> object:
    listed = _KEY.findall(keys) if isinstance(keys, str) else keys
    if not isinstance(listed, list):
        return listed
    return [re.sub(r"\\([,，])", r"\1", key) if isinstance(key, str) else key for key in listed]


Keys = Annotated[list[str], BeforeValidator(_split)]


class _Firing(Lenient):
    selectivelogic: int | None = Field(default=None, ge=0, lt=len(_LOGICS))
    case_sensitive: bool = Field(
        default=False, validation_alias=AliasChoices("case_sensitive", "casesensitive")
    )
    probability: float = 100
    useprobability: bool = True

    @property
    def never_fires(self) -> bool:
        return self.useprobability and self.probability <= 0


class Entry(_Firing):
    content: str = ""
    keys: Keys = Field([], validation_alias=AliasChoices("keys", "key"))
    secondary_keys: Keys = Field(default=[], validation_alias=AliasChoices("secondary_keys", "keysecondary"))
    selective: bool = False
    enabled: bool = True
    disable: bool = False
    constant: bool = False
    extensions: _Firing = _Firing()

    @cached_property
    def written(self) -> Decorated:
        return decorated(self.content)

    @property
    def is_forced(self) -> bool:
        return "activate" in self.written.values

    @property
    def is_on(self) -> bool:
        is_barred = "dont_activate" in self.written.values and not self.is_forced
        is_barred |= self.never_fires or self.extensions.never_fires
        return self.enabled and not (self.disable or is_barred) and bool(self.written.text)

    @property
    def is_always_told(self) -> bool:
        return self.is_forced or (self.constant and not self.tests)

    @property
    def tests(self) -> list[tuple[Holding, list[str]]]:
        if self.is_forced:
            return []
        values = self.written.values
        tests = [(holds, _split(each)) for name, holds in _TESTS.items() for each in values.get(name, ())]
        if self.selective and not self.constant:
            logic = self.extensions.selectivelogic or self.selectivelogic or 0
            tests.append((_LOGICS[logic], self.secondary_keys))
        return [(holds, keys) for holds, keys in tests if isinstance(keys, list) and _stripped(keys)]


def entries_in(book: object, notes: list[str]) -> list[Entry]:
    listed = book.get("entries") or [] if isinstance(book, dict) else None
    if not isinstance(listed, list | dict):
        raise Invalid("The lore should be an object with a list of `entries`.")
    placed = listed.items() if isinstance(listed, dict) else enumerate(listed, 1)
    entries = convert_each(((f"lore entry {n}", each) for n, each in placed), lambda each: parse(Entry, each))
    used = [entry for entry in entries if entry.is_on]
    if len(used) < len(entries):
        notes.append(f"Lore that is switched off or empty, left out: {len(entries) - len(used)}.")
    if lost := sum(_unusable(entry.keys) for entry in used):
        notes.append(
            f"Keys that are patterns or past a limit, left out: {lost}. Meaning still finds their lore."
        )
    if lost := sum(_unusable(keys) for entry in used for _, keys in entry.tests):
        notes.append(f"Secondary keys that are patterns or past a limit, and are not checked: {lost}.")
    if cased := sum(entry.case_sensitive or entry.extensions.case_sensitive for entry in used):
        notes.append(f"Lore whose keys heed letter case in the file, and will not here: {cased}.")
    if names := sorted({name for entry in used for name in entry.written.passed_over}):
        notes.append(
            f"Decorators that are not obeyed, so their lore applies from the start: {some_of(names)}."
        )
    return used


def lore_of(entry: Entry, fill: Callable[[str], str]) -> list[LoreSpec]:
    def usable(keys: list[str]) -> list[str]:
        return _usable([fill(key) for key in keys])

    tests = [{"holds": holds, "keys": usable(keys)} for holds, keys in entry.tests if usable(keys)]
    given = {"keys": usable(entry.keys), "only_if": tests}
    return [parse(LoreSpec, given | {"text": part}) for part in parts_of(fill(entry.written.text))]


def _unusable(keys: list[str]) -> int:
    return len(_stripped(keys)) - len(_usable(keys))


def _stripped(keys: list[str]) -> list[str]:
    return [" ".join(key.split()) for key in keys if key.strip()]


def _usable(keys: list[str]) -> list[str]:
    plain = [key for key in _stripped(keys) if len(key) <= LONGEST_NAME and not _PATTERN.fullmatch(key)]
    return plain[:MOST_LORE_KEYS]
