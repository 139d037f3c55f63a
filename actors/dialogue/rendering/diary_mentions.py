"""What of its diary an NPC may show to a player, or bring into their talk."""

import re
from collections.abc import Sequence
from typing import get_args

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds
from townsfolk.actors.model.state.diary import A_DAY, DiaryEntry, Passage, passages_of
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.actors.safety.care import is_painful, may_use_model
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import coverage, keywords, normalise
from townsfolk.memory.model.memories import SPEECH, Memory
from townsfolk.memory.search.time_words import stretch_in

ENTRIES_LEAFED = 7
ENTRIES_SEARCHED = 60
"""For a question that names a subject."""
SUBJECT_SHARE = 0.5
"""A passage is on a subject if it holds more than this share of its terms."""
SETTLING = "/settled"
"""After a promise's memory id, it keys the passage of a later day that tells how the promise ended."""
_FOR_ME, _ASKING = (
    re.compile("|".join(phrases(language)[f"diary.{name}"] for language in get_args(Language)))
    for name in ("for_me", "asking")
)


def open_to(npc: Npc, day: str, player: str | None) -> list[Passage]:
    """Without a player it is a designer who reads."""
    passages = passages_of(npc, day)
    if player is None:
        return passages
    discretion = Discretion(npc, player)
    heard = [each for each in passages if discretion.may_hear(each.memory)]
    # A model's words were never screened for a minor, and may repeat what stood beside them.
    is_whole = len(heard) == sum(npc.may_tell(each.memory.access, player) for each in passages)
    is_worded = is_whole and may_use_model(npc, player, "writing")
    return heard if is_worded else [replace(each, words=None) for each in heard]


def of_yesterday(npc: Npc, player: str) -> list[Memory]:
    written = _written(npc, player, [(npc.calendar.date(npc.now) - A_DAY).isoformat()])
    return [each for each in written if _is_telling(npc, each)]


def asked_about(npc: Npc, player: str, question: str) -> list[Memory]:
    """On the subject and from the days that it names, or else the latest. The player's part comes first."""
    stretch = stretch_in(question, npc.calendar, npc.now)
    entries = npc.records.find(
        DiaryEntry, Query(since=stretch.start, until=stretch.end) if stretch else Query()
    )
    asked = _FOR_ME.sub(" ", normalise(question.replace(stretch.words, " ") if stretch else question))
    subject = " ".join(keywords(_ASKING.sub(" ", asked.replace(normalise(npc.spec.name), " "))))
    days = [entry.date for entry in entries[-(ENTRIES_SEARCHED if subject else ENTRIES_LEAFED) :]]
    written = [
        each
        for each in _written(npc, player, days)
        if (_is_on(npc, each, subject) if subject else _is_telling(npc, each))
    ]
    theirs = [each for each in written if player in (each.account.who, each.account.whom)]
    return theirs if holds("first_person", asked) else theirs or written


def _written(npc: Npc, player: str, days: Sequence[str]) -> list[Memory]:
    """Weightiest first. Each is as clear as its memory is now, and has no detail that the page lacks."""
    if npc.spec.companion.diary is None:
        return []
    written = (
        replace(npc.memory.held(each.memory.id) or each.memory, account=each.memory.account)
        for day in days
        for each in open_to(npc, day, player)
        if not is_painful(npc, each.memory.id) and not each.memory.id.endswith(SETTLING)
    )
    return sorted(written, key=lambda each: -each.importance)


def _is_telling(npc: Npc, memory: Memory) -> bool:
    is_deed = memory.account.kind != SPEECH
    return bool(memory.account.text) or (is_deed and memory.importance >= npc.rules.tiers.filler_importance)


def _is_on(npc: Npc, memory: Memory, subject: str) -> bool:
    account, words = memory.account, phrases(npc.language)
    names = (words.get(f"also_called.{account.kind}", ""), words.get(f"theme.{memory.theme}", ""))
    text = " ".join((npc.teller.sentence(account), npc.teller.plainly(account), account.kind, *names))
    return coverage(subject, text) > SUBJECT_SHARE
