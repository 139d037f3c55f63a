"""What a brief tells of an NPC's own life, and of the things that the talk is about."""

from collections.abc import Iterator

from townsfolk.actors.dialogue.answering.knowledge import biography_of, fit_for, of_thing, things_at_hand
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.thread import dealings_with
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.perception.focus import named_in
from townsfolk.memory.base.words import coverage

THINGS_TOLD = 3


def given_knowledge(npc: Npc, player: str, line: str, talk: str) -> Iterator[str]:
    """What bears most on the line comes first, as the last is the first to be trimmed."""
    is_fit, focus = fit_for(npc, player), dealings_with(npc, player).focus
    subjects = (*named_in(npc, line), *(focus.subjects if focus else ()), *named_in(npc, talk))
    own = (
        each for each in things_at_hand(npc, line) if (known := npc.description_of(each)) and known.known_to
    )
    for thing in list(dict.fromkeys(filter(npc.description_of, (*subjects, *own))))[:THINGS_TOLD]:
        if said := [each.words for each in of_thing(npc, thing) if is_fit(each.text)]:
            yield npc.teller.joined(said)
    life = sorted(filter(is_fit, biography_of(npc, player)), key=lambda each: -coverage(line, each))
    yield from (phrase(npc.language, "brief.life", words=each) for each in life[: npc.rules.brief.biography])
