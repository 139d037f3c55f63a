"""What a companion does with an event, once it has learned of it."""

from townsfolk.actors.companions import arcs, beliefs, diary, firsts
from townsfolk.actors.dialogue.policy.circumstances import NO_WORDS, Circumstances, Words
from townsfolk.actors.model.companion_definition import Companion
from townsfolk.actors.model.conditions import Trigger
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.perception.subjects import touched_by
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.safety.allowance import note_romance
from townsfolk.actors.safety.care import note_pain
from townsfolk.memory.model.memories import Memory


def attend(turn: Turn, event: Event, learned: Memory, *, said_before: bool) -> list[str]:
    """Returns the players whose arcs it has looked at."""
    companion, speaker = turn.spec.companion, event.account.who
    is_spoken_to = bool(event.reading) and learned.has_line and event.account.whom in (turn.id, None)
    if speaker and event.reading and (is_spoken_to or event.reading.is_alarming):
        note_romance(turn, speaker, event.account.text or "", event.reading)
        if learned.account.actor and learned.account.actor.type == "player":
            note_pain(turn, speaker, learned, event.reading)
    if companion.diary:
        diary.take_note(turn, event, learned)
    # As with bonds, what has no intensity moves nothing.
    if not event.intensity:
        return []
    if companion.keepsake:
        firsts.take_note(turn, learned)
    if not (companion.beliefs or companion.arcs or companion.farewell):
        return []
    players = _concerned(turn, companion, learned)
    for player in players:
        words = _words_of(turn, event) if is_spoken_to and player == speaker else NO_WORDS
        now = Circumstances(turn, bond_now(turn, player), words, learned)
        if not said_before:
            beliefs.weigh(turn, now, learned)
        arcs.review(turn, now)
    return players


def _concerned(npc: Npc, companion: Companion, learned: Memory) -> list[str]:
    """The players who had a part in it; or, if none had, all whom it has met."""
    if players := [party.id for party in learned.account.parties if party.type == "player"]:
        return players
    awaited = (
        each.happens for _, each in companion.conditions() if isinstance(each, Trigger) and each.happens
    )
    if not any(happening.fits(learned) for happening in awaited):
        return []
    return [bond.toward for bond in npc.records.find(Bond) if bond.last_contact is not None]


def _words_of(npc: Npc, event: Event) -> Words:
    text, reading = event.account.text or "", event.reading or Reading()
    return Words.of(npc, text, reading, touched_by(npc, npc.spec.subjects, text, reading))
