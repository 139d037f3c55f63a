"""People's names, matched whole: the tokenizer would drop "Will", stem "Manning" and cut 不二 in two."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from townsfolk.memory.base.words import is_chinese, keywords
from townsfolk.memory.search.column import Column, Mask, Slots
from townsfolk.memory.search.documents import Document
from townsfolk.memory.search.phrasing import PATTERNS

MOST_NAMES_SCANNED = 1000
MOST_NAMES_IN_A_QUERY = 16


@dataclass(slots=True)
class _Mentions:
    scanned: int = 0
    slots: Column[np.intp] = field(default_factory=lambda: Column(np.intp))


class NameIndex:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._involved: dict[str, Column[np.intp]] = defaultdict(lambda: Column(np.intp))
        self._acted: dict[str, Column[np.intp]] = defaultdict(lambda: Column(np.intp))
        self._mentions: dict[str, _Mentions] = {}

    def add(self, slot: int, document: Document) -> None:
        for name in {alias for person in document.people for alias in _aliases(person)}:
            self._involved[name].append(slot)
        for name in _aliases(document.actor) if document.actor else ():
            self._acted[name].append(slot)

    def split(self, text: str, visible: Mask) -> tuple[tuple[str, ...], str]:
        """The names in a text, and the text without them."""
        folded = text.casefold()
        known = [
            name
            for name, slots in self._involved.items()
            if name.casefold() in folded and visible[slots.values].any()
        ]
        # Alone, a name needs no capital to be told from a word.
        if alone := [name for name in known if name.casefold() == folded.strip(" ?？")]:
            return tuple(sorted(alone)), ""
        found = []
        for name in sorted({*known, *_lost_names(text)}, key=lambda each: (-len(each), each)):
            if self._is_a_word_here(name, text, visible):
                continue
            text, times = _pattern(name).subn("", text)
            found += [name] * bool(times)
        return tuple(found[:MOST_NAMES_IN_A_QUERY]), text

    def acted_in(self, name: str) -> Slots:
        return self._acted[name].values if name in self._acted else np.zeros(0, dtype=np.intp)

    def concerning(self, name: str) -> Mask:
        found = np.zeros(len(self._documents), dtype=np.bool_)
        if name in self._involved:
            found[self._involved[name].values] = True
        found[self._holding(name, found)] = True
        return found

    def _is_a_word_here(self, name: str, text: str, visible: Mask) -> bool:
        """At the start, a capital does not tell "Red dress" from "Red came by"."""
        word = name.lower()
        if (
            word == name
            or " " in name
            or not keywords(name)
            or not re.match(rf"{re.escape(name)} [a-z]", text)
        ):
            return False
        return bool(visible[self._holding(word, np.zeros_like(visible))].any())

    def _holding(self, word: str, skipped: Mask) -> Slots:
        """Texts are scanned once a name is asked for, since it may have been a stranger's when they came."""
        if word not in self._mentions and len(self._mentions) >= MOST_NAMES_SCANNED:
            self._mentions.clear()
        mentions, pattern = self._mentions.setdefault(word, _Mentions()), _pattern(word)
        for slot in (np.flatnonzero(~skipped[mentions.scanned :]) + mentions.scanned).tolist():
            if word in (words := self._documents[slot].words) and pattern.search(words):
                mentions.slots.append(slot)
        mentions.scanned = len(self._documents)
        return mentions.slots.values


@lru_cache(maxsize=4096)
def _aliases(name: str) -> tuple[str, ...]:
    """ "Bram Ironhand" answers to either half. One character is too often a part of some other word."""
    halves = [part for part in re.split(r"[\s·]+", name) if not part.islower() and keywords(part)]
    return tuple(each for each in dict.fromkeys((name, *halves)) if len(each) > 1)


def _lost_names(text: str) -> Iterator[str]:
    """Stop words that only their capital marks as the name of someone who was merely spoken of."""
    for found in PATTERNS["name_like_a_word"].finditer(text):
        if found[0].istitle():
            yield found[0]


@lru_cache(maxsize=4096)
def _pattern(name: str) -> re.Pattern[str]:
    if is_chinese(name):
        return re.compile(re.escape(name) + "的?")
    # "Will you come?" is about nobody.
    as_verb = "" if keywords(name) else f"(?!{PATTERNS['after_a_verb'].pattern})"
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9]){as_verb}(?:['’]s\b)?")
