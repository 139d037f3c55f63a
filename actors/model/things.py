"""What a world's NPCs can say of a thing, and finding the people and things that a line names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from townsfolk.actors.model.wording.persons import lemmas
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import is_chinese, normalise, terms
from townsfolk.memory.model.facts import Value
from townsfolk.memory.model.memories import Party

_NOUN_ENDINGS = "子头儿"
"""In Chinese these only round a noun off: 斧子 and 斧头 are both 斧."""
_HEAD_OF_A_NOUN = re.compile(
    rf"(?<=[这那把个瓶壶碗碟件张种的])(?=(\w)(?![得了着]))|(\w)(?=[{_NOUN_ENDINGS}吗呢?]|多少|怎么|$)"
)
"""One character names a thing only where it stands as a noun: 这剑, 斧头, 药怎么用."""
_AFTER_THE_HEAD = re.compile(r" (?:of|from|with|for) .*")


@immutable
class Description:
    text: str | None = None
    facts: dict[str, Value] = field(default_factory=dict)
    known_to: tuple[str, ...] = ()
    """NPCs' ids, factions and places. With none, every NPC knows it."""


@dataclass(frozen=True)
class Entry:
    party: Party
    description: Description | None

    @cached_property
    def terms(self) -> frozenset[str]:
        known = self.description or Description()
        return frozenset(terms(" ".join(map(str, (self.party.name, known.text, *known.facts.values())))))


class Naming(NamedTuple):
    entry: Entry
    share: float
    """Of its name that the line holds."""
    place: int


class Gazetteer:
    """A world's NPCs and described things. Players are left out: one's name must not reach another's talk."""

    def __init__(self, load: Callable[[], Iterable[Entry]] = tuple) -> None:
        self._load = load

    @cached_property
    def _index(self) -> "_Index":
        index = _Index()
        for entry in self._load():
            index.put(entry)
        return index

    def put(self, entry: Entry) -> None:
        if "_index" in vars(self):
            self._index.put(entry)

    def entry(self, who: str) -> Entry | None:
        return self._index.entries.get(who)

    def things(self) -> list[Entry]:
        return [self._index.entries[each] for each in sorted(self._index.described)]

    def named_in(self, text: str) -> Iterator[Naming]:
        """By a part of a name too: "Finn" for Finn Hale, and "the axe" for the iron axe."""
        plain = normalise(text)
        heads = {head for found in _HEAD_OF_A_NOUN.findall(plain) if is_chinese(head := "".join(found))}
        handles = {*terms(text), *heads} | _pairs(plain)
        for who in sorted({who for handle in handles for who in self._index.by_handle.get(handle, ())}):
            entry = self._index.entries[who]
            name = entry.party.name
            # Only its capital tells Rose from a rose.
            if entry.party.type == "npc" and " " not in name and lemmas(name) and name not in text:
                continue
            if found := handles & _handles(entry):
                parts = set(terms(name))
                share = len(parts & handles) / len(parts) if parts else 1.0
                yield Naming(entry, share, max(_end_of(each, plain) for each in found))


class _Index:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.described: set[str] = set()
        self.by_handle: defaultdict[str, set[str]] = defaultdict(set)

    def put(self, entry: Entry) -> None:
        who = entry.party.id
        if not (entry.party.type == "npc" or entry.description or who in self.entries):
            return
        self.entries[who] = entry
        (self.described.add if entry.description else self.described.discard)(who)
        for handle in _handles(entry):
            self.by_handle[handle].add(who)


def _end_of(handle: str, text: str) -> int:
    """A stem may differ from its word in its last letter."""
    stem = handle if is_chinese(handle) else handle[: max(3, len(handle) - 1)]
    return text.find(stem) + len(stem)


def _pairs(text: str) -> set[str]:
    """Chinese names may hold stop words, which `terms` would cut them at."""
    return {text[start : start + 2] for start in range(len(text) - 1)} if is_chinese(text) else set()


def _handles(entry: Entry) -> set[str]:
    """The terms of which any one names it."""
    name = normalise(entry.party.name)
    if entry.party.type == "npc":
        if is_chinese(name):
            return {name[-2:]}
        proper = [word for word in name.split() if not lemmas(word)]
        return set(terms(" ".join(proper)) or terms(name)[-1:])
    if entry.description is None:
        return set()
    if is_chinese(name):
        return {name[-2:], name.rstrip(_NOUN_ENDINGS)[-1:]}
    head, *owners = terms(_AFTER_THE_HEAD.sub("", name))[::-1] or [""]
    is_proper = all(word[:1].isupper() for word in entry.party.name.split()[-2:])
    return {head, *(each for each in owners if is_proper and not lemmas(each)), *terms(name)[-1:]}
