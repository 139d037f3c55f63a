"""The wants that an NPC has today, and how its earlier ones ended."""

from typing import ClassVar

from townsfolk.actors.model.definition import Outcome
from townsfolk.actors.model.npc import Npc
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import mentions
from townsfolk.memory.model.memories import Access, Reason


@immutable
class WantChange:
    want: str
    outcome: Outcome
    then: str | None
    at: int
    reason: Reason
    access: Access


@immutable
class WantHistory(Record):
    shelf: ClassVar[str] = "story"
    hot: ClassVar[bool] = True

    changes: tuple[WantChange, ...] = ()

    def filing(self) -> Filing:
        return Filing("")


def story_of(npc: Npc) -> tuple[WantChange, ...]:
    return (npc.records.get(WantHistory, "") or WantHistory()).changes


def wants_now(npc: Npc) -> tuple[str, ...]:
    """Those of the definition, as life has left them. A want that has ended stays ended."""
    changes = story_of(npc)
    ended = {change.want for change in changes}
    ever = dict.fromkeys((*npc.spec.intent.first_wants, *(change.then for change in changes if change.then)))
    return tuple(want for want in ever if want not in ended)


def open_wants(npc: Npc) -> tuple[str, ...]:
    return tuple(want for want in wants_now(npc) if want not in npc.spec.intent.hidden_wants)


def names_a_hidden_want(npc: Npc, text: str) -> bool:
    return any(mentions(text, each, npc.rules.talk.touch_words) for each in npc.spec.intent.hidden_wants)


def open_story(npc: Npc, player: str) -> list[WantChange]:
    """The changes that this player may hear of."""
    hidden = npc.spec.intent.hidden_wants
    return [
        replace(change, then=None) if change.then in hidden else change
        for change in story_of(npc)
        if change.want not in hidden and npc.may_tell(change.access, player)
    ]
