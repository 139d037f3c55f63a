"""Naming what a line was about as a person would, without details: "your sister", "the bridge", "work"."""

import re

from townsfolk.actors.model.wording.accounts import Teller
from townsfolk.actors.model.wording.persons import PATTERNS, lemmas
from townsfolk.actors.model.wording.phrases import phrase, phrases
from townsfolk.memory.base.words import is_chinese, keywords, terms
from townsfolk.memory.model.memories import Memory

_AFTER_A_DETERMINER = re.compile(r"\b((?i:my|our|the|an?|this|that))((?: [a-z]+){1,4})\b")
_OWN = ("my", "our")


def topic_in(teller: Teller, memory: Memory, cue: str = "") -> str | None:
    """What `cue`, the line that called it to mind, names too is best. A name or a number is a detail."""
    text, cued = memory.account.text or "", set(terms(cue))
    nouns = _chinese_nouns(teller, memory) if is_chinese(text) else _english_nouns(teller, memory)
    bare = [(word, word) for word in re.findall(r"\b[a-z]+\b", text) if _is_only_a_noun(word)]
    if shared := [worded for noun, worded in (*nouns, *bare) if cued.intersection(terms(noun))]:
        return shared[0]
    theme = phrases(teller.language).get(f"theme.{memory.theme}")
    return nouns[0][1] if nouns and not (theme and len(nouns) > 1) else theme


def _is_only_a_noun(word: str) -> bool:
    """A plural is one too, though "coins" could be a verb."""
    parts = lemmas(word)
    is_plural = word not in parts.get("NOUN", (word,))
    return (set(parts) == {"NOUN"} or is_plural) and not any(
        PATTERNS[each].fullmatch(word) for each in ("no_topic", "number")
    )


def _english_nouns(teller: Teller, memory: Memory) -> list[tuple[str, str]]:
    found = []
    for determiner, following in _AFTER_A_DETERMINER.findall(memory.account.text or ""):
        noun = None
        for word in following.split():
            parts = lemmas(word)
            if not keywords(word) or (noun and ("VERB" in parts or "NOUN" not in parts)):
                break
            noun = word if "NOUN" in parts and "ADJ" not in parts else noun
        if noun and not PATTERNS["no_topic"].fullmatch(noun):
            found.append((noun, _owned(teller, memory, noun, is_own=determiner.lower() in _OWN)))
    return found


def _chinese_nouns(teller: Teller, memory: Memory) -> list[tuple[str, str]]:
    """With no lexicon for Chinese, only one's own people can be told for nouns."""
    people = PATTERNS["own_people_zh"].findall(memory.account.text or "")
    return [(noun, _owned(teller, memory, noun, is_own=True)) for noun in people]


def _owned(teller: Teller, memory: Memory, noun: str, *, is_own: bool) -> str:
    who = memory.account.who
    owner = "first" if who == teller.speaker else "second" if who == teller.listener else "third"
    return phrase(teller.language, f"topic.{owner if is_own else 'the'}", noun=noun)
