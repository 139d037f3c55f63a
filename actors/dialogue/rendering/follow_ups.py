"""Answers to lines that have no subject of their own: "what?", "really?", "why?", "and you?"."""

from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.rendering.own_life import give_name, tell_health
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.patterns.cues import holds, without
from townsfolk.actors.model.views import SpokenLine
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.facts import NAME
from townsfolk.memory.model.memories import Line


def repeat(speaker: Speaker, line: Heard) -> bool:
    thread = speaker.dealings.thread
    said = speaker.turn.records.get(Line, thread.reply) if thread and thread.reply else None
    if said is None or not said.words:
        return False
    speaker.result.lines.append(SpokenLine(text=said.words, delay=0))
    speaker.result.quotes += said.quotes
    speaker.result.players.update(said.access.players)
    return True


def insist(speaker: Speaker, line: Heard) -> bool:
    memory = speaker.material.just_told()
    return speaker.say("only_talk" if memory and memory.source.chain else "unknown.doubt")


def tell_scene(speaker: Speaker, line: Heard) -> bool:
    """For "where was that?", of the deed that it has just told of."""
    plain = normalise(line.text)
    is_bare = holds("where", plain) and not terms(without("happening", plain))
    memory = speaker.material.just_told() if is_bare else None
    if memory is None or not memory.account.place:
        return False
    speaker.result.quotes.append(memory.id)
    speaker.because("fact", memory.event)
    return speaker.say("scene", place=speaker.teller.with_article(memory.account.place))


def explain(speaker: Speaker, line: Heard) -> bool:
    thread = speaker.dealings.thread
    situation = f"why.{thread.situation}" if thread else ""
    return speaker.picker.has(situation) and speaker.say(situation)


def answer_in_turn(speaker: Speaker, line: Heard) -> bool:
    if any(fact.key == NAME for fact in line.reading.facts or ()):
        return bool(speaker.result.lines) or give_name(speaker, line)
    return line.reading.theme in (None, "health") and tell_health(speaker, line)
