"""Choosing what of a day goes into the diary: by weight, but from all of the day."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from townsfolk.actors.companions.diary_talk import has_words, report_of
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import is_question, substance
from townsfolk.actors.model.wording.accounts import without_details
from townsfolk.actors.safety.care import is_painful
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import Memory

PartOfDay = Literal["night", "morning", "afternoon", "evening"]

HOURS_IN_A_PART = 6
HOURS_IN_A_WATCH = 3
"""Each watch in which anything happened gets a passage."""
REMARKS_REPORTED = 2
"""Of one person's routine lines in a day. The rest are told by their themes."""
LINES_QUOTED = 1
"""Of one person's lines in a day that cannot be reported. By person, as each may see only their own."""


class Happened(NamedTuple):
    at: int
    memory: Memory
    times: int = 1


def part_of_day(npc: Npc, at: int) -> PartOfDay:
    part: PartOfDay = get_args(PartOfDay)[npc.calendar.local(at).hour // HOURS_IN_A_PART]
    return part


def sampled(npc: Npc, things: Sequence[Happened]) -> list[Happened]:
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


def _merged(npc: Npc, things: Sequence[Happened]) -> list[Happened]:
    """Routine that came again within a part of the day is told once, with its count."""
    merged: dict[Hashable, Happened] = {}
    spelt_out = _words_worth_keeping(npc, (each.memory for each in things))
    for at, memory, _ in things:
        if has_words(memory) and (memory.account.who, memory.account.text) not in spelt_out:
            memory = replace(memory, account=without_details(memory.account))
        account = memory.account
        alike = (account.kind, account.who, account.whom, account.text, account.object, account.place)
        key = (
            (part_of_day(npc, at), alike, memory.theme, memory.status, memory.access, memory.source)
            if is_routine(npc.memory, memory)
            else memory.id
        )
        first = merged.get(key)
        merged[key] = first._replace(times=first.times + 1) if first else Happened(at, memory)
    return list(merged.values())


def _words_worth_keeping(npc: Npc, memories: Iterable[Memory]) -> set[tuple[str | None, str | None]]:
    """Speakers and words. A passage keeps words only if it tells them, so the NPC can claim no others."""
    kept: set[tuple[str | None, str | None]] = set()
    remarks, quotes = Counter[str | None](), Counter[str | None]()
    for memory in sorted(filter(has_words, memories), key=lambda each: -each.importance):
        who, words = memory.account.who, memory.account.text or ""
        matters = memory.hold.precious or memory.status != "active" or not is_routine(npc.memory, memory)
        matters |= is_painful(npc, memory.id)
        is_slight = is_question(words) or substance(words) < npc.rules.talk.real_exchange_words
        if (who, words) in kept or (not matters and (is_slight or remarks[who] >= REMARKS_REPORTED)):
            continue
        if report_of(npc, memory):
            remarks[who] += not matters
            kept.add((who, words))
        elif matters and quotes[who] < LINES_QUOTED:
            quotes[who] += 1
            kept.add((who, words))
    return kept
