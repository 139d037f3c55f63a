"""Choosing what of a day goes into the diary: by weight, but from all of the day."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import is_question, substance
from townsfolk.actors.model.wording.accounts import without_details
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import SPEECH, Memory

PartOfDay = Literal["night", "morning", "afternoon", "evening"]

HOURS_IN_A_PART = 6
HOURS_IN_A_WATCH = 3
"""Each watch in which anything happened gets a passage."""


class Happened(NamedTuple):
    at: int
    memory: Memory
    times: int = 1


def part_of_day(npc: Npc, at: int) -> PartOfDay:
    part: PartOfDay = get_args(PartOfDay)[npc.calendar.local(at).hour // HOURS_IN_A_PART]
    return part


def sampled(npc: Npc, things: Iterable[Happened]) -> list[Happened]:
    """The heaviest of each watch, and then the heaviest of the rest, spread over the watches."""
    watches: dict[int, list[Happened]] = defaultdict(list)
    for each in _merged(npc, things):
        watches[npc.calendar.local(each.at).hour // HOURS_IN_A_WATCH].append(each)
    ranked = [
        (rank, each)
        for watch in watches.values()
        for rank, each in enumerate(sorted(watch, key=lambda one: (-_heft(one), -one.at, -one.memory.turn)))
    ]
    ranked.sort(key=lambda pair: (pair[0] > 0, -_heft(pair[1]), pair[0]))
    return [each for _, each in ranked[: npc.rules.companions.diary_passages]]


def _heft(thing: Happened) -> float:
    """Coarse, so that a hair's difference does not let one hour take every place."""
    return round(thing.memory.importance, 1)


def _merged(npc: Npc, things: Iterable[Happened]) -> list[Happened]:
    """Routine that came again within a part of the day is told once, with its count."""
    merged: dict[Hashable, Happened] = {}
    for at, memory, _ in things:
        if _is_small_talk(npc, memory):
            memory = replace(memory, account=without_details(memory.account))
        account = memory.account
        alike = (account.kind, account.who, account.whom, account.text, account.object, account.place)
        key = (
            (part_of_day(npc, at), alike, memory.access, memory.source)
            if is_routine(npc.memory, memory)
            else memory.id
        )
        first = merged.get(key)
        merged[key] = first._replace(times=first.times + 1) if first else Happened(at, memory)
    return list(merged.values())


def _is_small_talk(npc: Npc, memory: Memory) -> bool:
    words = memory.account.text or ""
    if memory.account.kind != SPEECH or memory.hold.precious or not is_routine(npc.memory, memory):
        return False
    return is_question(words) or substance(words) < npc.rules.talk.real_exchange_words
