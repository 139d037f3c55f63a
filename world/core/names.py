"""A reason is worded when it arises. What is shown of it uses today's names."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import get_args

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.views import BondView
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.actors.model.wording.set_lines import built_in
from townsfolk.actors.relationships.bonds import bond_view
from townsfolk.memory.base.records import Query, Records
from townsfolk.memory.model.memories import Reason
from townsfolk.world.core.state import FormerName, Member, event_input, id_in

_QUOTATION = "“[^”]*”"


def bond_today(world: Records, npc: Npc, who: str) -> BondView:
    bond = bond_view(npc, who)
    return bond.model_copy(update={"reasons": in_todays_names(world, bond.reasons, who)})


def in_todays_names(world: Records, reasons: tuple[Reason, ...], player: str | None) -> tuple[Reason, ...]:
    """Many players share a name, so only this one and those of a reason's own event are looked for."""
    of_others = world.find(FormerName, Query(tags=("npc", "entity")))

    def renamed(reason: Reason) -> Reason:
        entry = event_input(world, reason.event) if reason.event else None
        roles = [id_in(entry.request.get(role)) for role in ("actor", "target")] if entry else []
        people = [who for who in dict.fromkeys((*roles, player)) if who]
        former = [*of_others, *(each for who in people for each in world.find(FormerName, Query(who)))]
        return replace(reason, text=_replaced(reason.text, _names_today(world, former, people)))

    return tuple(map(renamed, reasons))


def _names_today(world: Records, former: list[FormerName], people: list[str]) -> dict[str, str]:
    """By what they were. A name that one of the people has today stays theirs."""
    bearers = [(each.party.name, each.party.id) for each in former if is_distinctive(each.party.name)]
    names = {name: member.name for name, who in bearers if (member := world.get(Member, who))}
    return names | {member.name: member.name for who in people if (member := world.get(Member, who))}


def _replaced(text: str, names: dict[str, str]) -> str:
    present = sorted((name for name in names if name in text), key=len, reverse=True)
    if all(names[name] == name for name in present):
        return text
    either = f"{_QUOTATION}|{any_word_of(present).pattern}"
    return re.sub(either, lambda found: names.get(found[0], found[0]), text)


def any_word_of(words: Iterable[str]) -> re.Pattern[str]:
    return re.compile(f"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, words))})(?![A-Za-z0-9])")


def is_distinctive(name: str) -> bool:
    """A number, or a word such as "You" or 我, stands in lines that have nothing to do with its bearer."""
    return any(map(str.isalpha, name)) and not any_word_of([name]).search(_stock_wording())


@cache
def _stock_wording() -> str:
    return "\n".join(
        text
        for language in get_args(Language)
        for text in chain(phrases(language).values(), *built_in(language).values())
    )
