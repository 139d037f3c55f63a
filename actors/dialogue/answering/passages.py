"""Knowledge in pieces that can be said alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from townsfolk.actors.model.messages import Origin
from townsfolk.actors.model.patterns.cues import apart_from_its_question
from townsfolk.actors.model.wording.persons import PATTERNS
from townsfolk.memory.base.sentences import sentences_in
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.words import characters, is_chinese, keywords, terms

LONGEST_IN_ENGLISH, LONGEST_IN_CHINESE = 170, 34
"""Characters past which a sentence is cut where it pauses."""

_PAUSE_IN_ENGLISH = re.compile(r"\s*(?:--|—| - |: |, (?=(?:and|but|so|which) ))\s*")
_PAUSE_IN_CHINESE = re.compile("[，,]")
_QUOTED_STOP = re.compile(r"""^["”』」)）]+""")


@dataclass(frozen=True, eq=False)
class Passage:
    origin: Origin
    text: str
    """What a question is compared with."""
    words: str
    """What is said."""
    memories: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    follows: "Passage | None" = None
    """The one before it in the same entry or talk."""
    defines: bool = False
    """Whether it says who or what its subject is."""
    is_for_sale: bool = False
    is_of_player: bool = False
    order: tuple[int, ...] = ()
    """For what was told, when."""
    setting: frozenset[str] = frozenset()
    """The terms of the whole thing or entry that it is from."""
    is_outdated: bool = False
    revises: bool = False
    """Whether it is worded as a change to something said before."""

    @cached_property
    def mark(self) -> str:
        return fingerprint(self.text, self.about)[:8]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset((*terms(self.text), *characters(self.text)))

    @cached_property
    def leans(self) -> bool:
        """Whether it needs the one before it, as "I named her Thistle" does."""
        return self.follows is not None and PATTERNS["leaning"].search(self.text) is not None

    def goes_on_from(self, other: "Passage") -> bool:
        return self.follows is other and (self.leans or self.memories == other.memories)


Choice = tuple[Passage, ...]
"""One passage, or two that are said together."""


def clauses_in(text: str) -> Iterator[str]:
    """Its sentences; and of a long one, runs of its clauses."""
    parts = (part for each in _whole(sentences_in(text)) for part in apart_from_its_question(each))
    for sentence in filter(keywords, parts):
        chinese = is_chinese(sentence)
        longest = LONGEST_IN_CHINESE if chinese else LONGEST_IN_ENGLISH
        run = ""
        pause, joint = (_PAUSE_IN_CHINESE, "，") if chinese else (_PAUSE_IN_ENGLISH, ", ")
        for clause in filter(None, pause.split(sentence)) if len(sentence) > longest else [sentence]:
            if run and len(run) + len(clause) > longest:
                yield run
                run = ""
            run = f"{run}{joint}{clause}" if run else clause
        yield run


def _whole(sentences: Iterable[str]) -> list[str]:
    """A closing quotation mark belongs to the sentence before it."""
    found: list[str] = []
    for sentence in sentences:
        if (
            found
            and found[-1].count('"') % 2 + found[-1].count("“") - found[-1].count("”")
            and (closing := _QUOTED_STOP.match(sentence))
        ):
            found[-1] += closing[0]
            sentence = sentence[closing.end() :].strip()
        found.append(sentence)
    return found
