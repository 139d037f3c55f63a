"""A reason is worded when it arises. What is shown of it uses today's names."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import get_args

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.views import BondView
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.actors.model.wording.set_lines import built_in
from townsfolk.actors.relationships.bonds import bond_view
from townsfolk.actors.society.hearsay import chains_of
from townsfolk.memory.base.records import Query, Records
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Reason
from townsfolk.world.core.state import FormerName, Member, event_input, id_in

_QUOTATION = "“[^”]*”"
_ACCOUNT_NUMBER = re.compile(r"\d{5,}")


def bond_today(world: Records, npc: Npc, who: str) -> BondView:
    bond = bond_view(npc, who)
    return bond.model_copy(update={"reasons": in_todays_names(world, npc, bond.reasons, who)})


def in_todays_names(
    world: Records, npc: Npc, reasons: tuple[Reason, ...], player: str | None
) -> tuple[Reason, ...]:
    """Many share a name, so only this player and those with a part in a reason's event are looked for."""

    def renamed(reason: Reason) -> Reason:
        people = (player, *_those_in(world, npc, reason.event)) if reason.event else (player,)
        return replace(reason, text=_replaced(reason.text, _names_today(world, filter(None, people))))

    return tuple(map(renamed, reasons))


def _those_in(world: Records, npc: Npc, event: str) -> Iterator[str | None]:
    if entry := event_input(world, event):
        yield from (id_in(entry.request.get(role)) for role in ("actor", "target"))
    if memory := npc.memory.of_event(event):
        yield from chain((party.id for party in memory.account.parties), *chains_of(memory))


def _names_today(world: Records, people: Iterable[str]) -> dict[str, str]:
    """By what they and their factions were called. A name that one of them has today stays theirs."""
    members = [member for who in people if (member := world.get(Member, who))]
    members += [faction for each in members if each.faction and (faction := world.get(Member, each.faction))]
    former = {each.party.name: one.name for one in members for each in world.find(FormerName, Query(one.id))}
    names = {old: new for old, new in former.items() if is_distinctive(old) or _ACCOUNT_NUMBER.fullmatch(old)}
    return names | {each.name: each.name for each in members}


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
