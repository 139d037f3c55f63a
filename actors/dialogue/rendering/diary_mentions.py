"""What of its diary an NPC may show to a player, or bring into their talk."""

from collections.abc import Sequence
from dataclasses import replace

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds
from townsfolk.actors.model.state.diary import A_DAY, DiaryEntry, Passage, passages_of
from townsfolk.actors.safety.care import is_painful, may_use_model
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.memories import Memory
from townsfolk.memory.search.time_words import stretch_in

ENTRIES_LEAFED = 7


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
    return _worth_a_mention(npc, player, [(npc.calendar.date(npc.now) - A_DAY).isoformat()])


def asked_about(npc: Npc, player: str, question: str) -> list[Memory]:
    """From the days that the question names, or else the latest. What concerns the player comes first."""
    stretch = stretch_in(question, npc.calendar, npc.now)
    entries = npc.records.find(
        DiaryEntry, Query(since=stretch.start, until=stretch.end) if stretch else Query()
    )
    written = _worth_a_mention(npc, player, [entry.date for entry in entries[-ENTRIES_LEAFED:]])
    theirs = [each for each in written if player in (each.account.who, each.account.whom)]
    return theirs if holds("first_person", normalise(question)) else theirs or written


def _worth_a_mention(npc: Npc, player: str, days: Sequence[str]) -> list[Memory]:
    """Weightiest first."""
    if npc.spec.companion.diary is None:
        return []
    written = (
        each.memory
        for day in days
        for each in open_to(npc, day, player)
        if not is_painful(npc, each.memory.id)
    )
    telling = (
        each for each in written if each.account.text or each.importance >= npc.rules.tiers.filler_importance
    )
    return sorted((npc.memory.held(each.id) or each for each in telling), key=lambda each: -each.importance)
