"""Speaking of the player and of others: what the NPC knows and thinks of them, and who told it what."""

from itertools import islice

from townsfolk.actors.dialogue.answering.knowledge import of_player
from townsfolk.actors.dialogue.answering.told import statements_in
from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.policy.stance import tone_toward
from townsfolk.actors.dialogue.rendering.material import Option
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.patterns.cues import holds
from townsfolk.actors.model.patterns.stated import facts_in
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.tie import Tie, closeness_to, closest_first
from townsfolk.actors.relationships.bonds import bond_now, hurt_by
from townsfolk.actors.relationships.promises import Promise
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import has_phrase, normalise
from townsfolk.memory.model.facts import NAME, fact_about
from townsfolk.memory.model.memories import Memory

FACTS_NAMED = 3


def judge_character(speaker: Speaker, line: Heard) -> bool:
    """For "can I trust Odo?": a lie that it caught them in, their deeds, or else how it stands with them."""
    if (who := _person_named(speaker, line)) is None:
        return False
    turn, name = speaker.turn, speaker.turn.name_of(who)
    bond, party = bond_now(turn, who), turn.party_of(who)
    # Its bond with another player stems from their talk too, which is not this player's to know.
    is_npc = party is not None and party.type == "npc"
    speaker.because("fact", line.event)
    if bond.lies_caught:
        speaker.say("character.liar", who=name)
    elif not speaker.tell_one(speaker.material.deeds_of(who)):
        speaker.say(f"character.{tone_toward(turn, bond) if is_npc else 'plain'}", who=name)
        if line.answer and line.answer.origin in ("life", "lore") and who in line.answer.about:
            speaker.give(line.answer)
    return True


def give_source(speaker: Speaker, line: Heard) -> bool:
    """For "who told you that?"."""
    if (memory := speaker.material.just_told()) is None:
        return False
    names = [speaker.turn.name_of(each) for each in memory.source.chain]
    speaker.because("fact", memory.event)
    if len(names) > 1:
        speaker.say("source.chain", who=names[-1], first=names[0])
    else:
        speaker.say("source.teller" if names else "source.own", who="".join(names))
    return True


def is_of_its_own(speaker: Speaker, line: Heard) -> bool:
    """Of its own kin it cannot say "I've no idea", though it was given no answer."""
    turn = speaker.turn
    if line.about:
        return closeness_to(turn, line.about[0]) >= turn.rules.talk.close_from
    return speaker.focus.is_on_it and speaker.focus.is_own and holds("he_or_she", normalise(line.text))


def describe(speaker: Speaker, line: Heard) -> bool:
    """For "who is Odo?", when it has nothing but their deeds or their name."""
    if (who := _person_named(speaker, line)) is None:
        return False
    if (tie := speaker.turn.records.get(Tie, who)) and tie.label:
        return speaker.say("tie", who=speaker.turn.name_of(who), label=tie.label)
    return speaker.tell_one(speaker.material.deeds_of(who)) or speaker.say(
        "known_slightly" if closeness_to(speaker.turn, who) else "unknown.person",
        who=speaker.turn.name_of(who),
    )


def tell_their_name(speaker: Speaker, line: Heard) -> bool:
    turn, player = speaker.turn, speaker.player.id
    name = fact_about(turn.memory, player, NAME)
    known = of_player(turn, player) if name else ()
    return speaker.give_passages(each for each in known if name and str(name.latest.value) in each.words)


def tell_of_them(speaker: Speaker, line: Heard) -> bool:
    """For "what do you know about me?": their facts, and their weightiest deed or latest news."""
    turn, material = speaker.turn, speaker.material
    has_facts = speaker.give_passages(
        islice(speaker.fit_to_say(of_player(turn, speaker.player.id)), FACTS_NAMED)
    )
    if speaker.tell_one(each for each in material.shared_past() if not each.memory.has_line):
        return True
    told = statements_in(turn, material.own_lines())
    statements = [each for each in speaker.fit_to_say(told) if not facts_in(each.text)]
    own = [
        each
        for each in statements
        if holds("first_person", normalise(each.text)[:3]) and not each.is_outdated
    ]
    return speaker.give_passages(own[-1:]) or has_facts or tell_repute(speaker, line)


def tell_acquaintance(speaker: Speaker, line: Heard) -> bool:
    material = speaker.material
    return speaker.tell_one(material.shared_past()) or speaker.say(
        "acquainted" if material.has_met_before(line) else "unacquainted"
    )


def tell_repute(speaker: Speaker, line: Heard) -> bool:
    return speaker.tell_one(speaker.material.heard_of_player())


def tell_regard(speaker: Speaker, line: Heard) -> bool:
    is_hurt = hurt_by(speaker.turn, speaker.bond) >= -speaker.turn.rules.talk.contempt
    return speaker.say("still_hurt" if is_hurt else "regard")


def tell_promises(speaker: Speaker, line: Heard) -> bool:
    """Those of the one who is asked about come first."""
    turn, player = speaker.turn, speaker.player.id
    maker = turn.id if holds("your_promise", normalise(line.text)) else player
    made = turn.records.find(Promise, Query(subject=player))
    made.sort(key=lambda each: (each.account.who != maker, each.status != "open", -each.turn))
    held = ((each, turn.memory.held(turn.memory.id_for(each.id))) for each in made)
    return speaker.tell_one(
        _as_told(speaker, promise, memory)
        for promise, memory in held
        if memory and turn.may_tell(memory.access, player)
    )


def _as_told(speaker: Speaker, promise: Promise, memory: Memory) -> Option:
    if memory.account.who == promise.account.who:
        return Option(memory, "asked", asked=True)
    # Its memory is of the line that asked for it, which is not what was promised.
    situation = "own_promise" if promise.status == "open" else "asked"
    return Option(memory, situation, asked=True, words=speaker.teller.clause(promise.account))


def meet_denial(speaker: Speaker, line: Heard) -> bool:
    """Saying so does not clear a name, but it is heard."""
    memory = speaker.material.just_told()
    if memory is None or memory.account.who != speaker.player.id or memory.valence >= 0:
        return False
    if not holds("pleading_innocent", normalise(line.text)):
        return False
    chain = memory.source.chain
    speaker.because("denial", memory.event)
    speaker.say(
        "denied.heard" if chain else "denied.seen", who=speaker.turn.name_of(chain[-1]) if chain else ""
    )
    return True


def _person_named(speaker: Speaker, line: Heard) -> str | None:
    """The NPC that the talk is about; or the first player named, of those called to mind or in the news."""
    parties = filter(None, map(speaker.turn.party_of, line.about))
    if npc := next((party.id for party in parties if party.type == "npc"), None):
        return npc
    turn, known = speaker.turn, [tie.to for tie in closest_first(speaker.turn)]
    for memory in filter(None, (turn.known(cue.id) for cue in line.cues)):
        known += [*(party.id for party in memory.account.parties), *memory.source.chain]
    judged = (who for who in turn.players_named(line.text) if turn.records.get(Bond, who))
    named_things = (each.entry.party.id for each in turn.profile.gazetteer.named_in(line.text))
    known += filter(speaker.material.deeds_of, (*judged, *named_things))
    others = (who for who in dict.fromkeys(known) if who not in (turn.id, speaker.player.id))
    named = [who for who in others if has_phrase(line.text, turn.name_of(who))]
    return min(named, key=lambda who: line.text.casefold().find(turn.name_of(who).casefold()), default=None)
