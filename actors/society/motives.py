"""Whose side an NPC is on, as its wants and its feelings have it."""

from dataclasses import dataclass

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.bond import care_for
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import has_phrase
from townsfolk.memory.model.memories import Party

_CUES: dict[str, list[str]] = table_in(__package__, "motives.toml")


@dataclass(frozen=True, slots=True)
class Leaning:
    person: Party
    is_for: bool
    want: str | None
    """None when it is a feeling alone."""


def leaning_toward(npc: Npc, person: Party) -> Leaning | None:
    """A want that names someone counts first. Its words say which way; failing that, the bond does."""
    care = care_for(npc, person.id)
    for want in wants_now(npc):
        if has_phrase(want, npc.teller.name_of(person)) or has_phrase(want, person.id):
            is_for, is_against = _holds("for", want), _holds("against", want)
            if is_for != is_against:
                return Leaning(person, is_for, want)
            if care:
                return Leaning(person, care > 0, want)
    return Leaning(person, care > 0, None) if abs(care) >= npc.rules.society.partial_from else None


def wish_for_glory(npc: Npc) -> str | None:
    return next((want for want in wants_now(npc) if _holds("glory", want)), None)


def _holds(cue: str, want: str) -> bool:
    return any(has_phrase(want, phrase) for phrase in _CUES[cue])
