"""Speaking of other people: what the NPC thinks of them, and who told it what."""

from townsfolk.actors.dialogue.policy.stance import Heard, tone_toward
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.patterns.cues import asks_for, holds
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.tie import closest_first
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.memory.base.words import has_phrase, normalise


def judge_character(speaker: Speaker, line: Heard) -> bool:
    """For "can I trust Odo?": a lie that it caught them in, their deeds, or else how it stands with them."""
    if not asks_for("character", line.text) or (who := _person_named(speaker, line)) is None:
        return False
    turn, name = speaker.turn, speaker.turn.name_of(who)
    bond, party = bond_now(turn, who), turn.party_of(who)
    # Its bond with another player stems from their talk too, which is not this player's to know.
    is_npc = party is not None and party.type == "npc"
    if bond.lies_caught:
        speaker.say("character.liar", who=name)
    elif not speaker.tell_one(speaker.material.deeds_of(who)):
        speaker.say(f"character.{tone_toward(turn, bond) if is_npc else 'plain'}", who=name)
    return True


def give_source(speaker: Speaker, line: Heard) -> bool:
    """For "who told you that?"."""
    if not asks_for("source", line.text) or (memory := speaker.material.just_told()) is None:
        return False
    names = [speaker.turn.name_of(each) for each in memory.source.chain]
    if len(names) > 1:
        speaker.say("source.chain", who=names[-1], first=names[0])
    else:
        speaker.say("source.teller" if names else "source.own", who="".join(names))
    return True


def meet_denial(speaker: Speaker, line: Heard) -> bool:
    """Saying so does not clear a name, but it is heard."""
    memory = speaker.material.just_told()
    if memory is None or memory.account.who != speaker.player.id or memory.valence >= 0:
        return False
    if not holds("pleading_innocent", normalise(line.text)):
        return False
    chain = memory.source.chain
    speaker.say(
        "denied.heard" if chain else "denied.seen", who=speaker.turn.name_of(chain[-1]) if chain else ""
    )
    return True


def _person_named(speaker: Speaker, line: Heard) -> str | None:
    """The first that the line names, of its ties, those called to mind, and those it has news of."""
    turn, known = speaker.turn, [tie.to for tie in closest_first(speaker.turn)]
    for memory in filter(None, (turn.known(cue.id) for cue in line.cues)):
        known += [*(party.id for party in memory.account.parties), *memory.source.chain]
    judged = (bond.toward for bond in turn.records.find(Bond))
    known += [
        who for who in judged if has_phrase(line.text, turn.name_of(who)) and speaker.material.deeds_of(who)
    ]
    others = (who for who in dict.fromkeys(known) if who not in (turn.id, speaker.player.id))
    named = [who for who in others if has_phrase(line.text, turn.name_of(who))]
    return min(named, key=lambda who: line.text.casefold().find(turn.name_of(who).casefold()), default=None)
