"""Whose side an NPC is on, by the words of its wants, its fears and its ties' labels."""

from typing import Literal

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.bond import care_for
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import has_phrase
from townsfolk.memory.model.memories import Party

Motive = Literal["for", "against", "glory", "enmity", "no_enmity", "discovery"]

_CUES: dict[str, list[str]] = table_in(__package__, "motives.toml")


@immutable
class Leaning:
    person: Party
    is_for: bool
    want: str | None
    """None when it is a feeling alone."""


def shows(motive: Motive, text: str) -> bool:
    return any(has_phrase(text, phrase) for phrase in _CUES[motive])


def names(npc: Npc, text: str, person: Party) -> bool:
    return has_phrase(text, npc.teller.name_of(person)) or has_phrase(text, person.id)


def leaning_toward(npc: Npc, person: Party) -> Leaning | None:
    """A want that names someone counts first. Its words say which way; failing that, the bond does."""
    care = care_for(npc, person.id)
    for want in wants_now(npc):
        if names(npc, want, person):
            is_for, is_against = shows("for", want), shows("against", want)
            if is_for != is_against:
                return Leaning(person, is_for, want)
            if care:
                return Leaning(person, care > 0, want)
    return Leaning(person, care > 0, None) if abs(care) >= npc.rules.society.partial_from else None


def wish_for_glory(npc: Npc) -> str | None:
    return next((want for want in wants_now(npc) if shows("glory", want)), None)


def is_hostile(label: str | None) -> bool:
    return label is not None and shows("enmity", label) and not shows("no_enmity", label)
