"""Answering a question: from facts, from the NPC's own life, or from memory."""

import re
from collections.abc import Callable

from townsfolk.actors.dialogue.policy.stance import Heard
from townsfolk.actors.dialogue.rendering.bubbles import sentences_of
from townsfolk.actors.dialogue.rendering.material import Option
from townsfolk.actors.dialogue.rendering.people import give_source, judge_character
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.patterns.cues import asks_for
from townsfolk.actors.model.schedule import activity_at, place_at
from townsfolk.actors.model.state.feelings import is_glad, is_low
from townsfolk.actors.model.state.rapport import remembered_line
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.actors.relationships.bonds import hurt_by
from townsfolk.actors.relationships.promises import Promise
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import has_phrase
from townsfolk.memory.model.facts import LIKES

TIES_NAMED = 2


def answer_question(speaker: Speaker, line: Heard) -> str:
    """Returns the name of the lines that could follow the answer."""
    if _from_facts(speaker, line):
        return "fact"
    if give_source(speaker, line) or judge_character(speaker, line):
        return "memory"
    if asks_for("saying", line.text) and speaker.say_one_of(remembered_line(speaker.turn, speaker.player.id)):
        return "memory"
    for subject, answer in _ABOUT_ITSELF.items():
        if asks_for(subject, line.text):
            answer(speaker, line)
            return subject
    if tie := speaker.material.tie_asked_about(line.text):
        _tell_tie(speaker, tie, "tie")
        return "family"
    if speaker.tell_one(speaker.material.cued(line, asked=True)):
        return "memory"
    for kind in ("recollection", "opinion"):
        if asks_for(kind, line.text):
            speaker.say(f"unknown.{kind}")
            return kind
    speaker.say("question")
    return "question"


def _from_facts(speaker: Speaker, line: Heard) -> bool:
    situation, facts = speaker.material.facts_asked_for(line.text)
    if facts:
        values = (
            each.key.removeprefix(LIKES) if each.key.startswith(LIKES) else str(each.latest.value)
            for each in facts
        )
        speaker.say(situation, value=speaker.teller.word("list").join(values))
    for fact in facts:
        speaker.because("fact", fact.latest.event, key=fact.key)
        speaker.result.quotes.append(speaker.turn.memory.id_for(fact.latest.event))
    return bool(facts)


def _name(speaker: Speaker, line: Heard) -> None:
    speaker.say("own_name")


def _presence(speaker: Speaker, line: Heard) -> None:
    speaker.say("present")


def _health(speaker: Speaker, line: Heard) -> None:
    turn = speaker.turn
    state = "low" if is_low(turn) else "glad" if is_glad(turn) else None
    speaker.say(f"feeling.{state}" if state and speaker.tone != "cold" else "health")


def _acquaintance(speaker: Speaker, line: Heard) -> None:
    if not speaker.tell_one(speaker.material.shared_past()):
        speaker.say("acquainted" if speaker.material.has_met_before(line) else "unacquainted")


def _about_self(speaker: Speaker, line: Heard) -> None:
    """A persona is written for a reader, so only an opening such as "The village smith." can be spoken."""
    turn = speaker.turn
    opening = next(iter(sentences_of(turn.spec.persona or "")), "")
    if found := re.fullmatch(phrases(turn.language)["account.calling"], opening):
        speaker.say("calling", calling=found[1][:1].lower() + found[1][1:])
    else:
        speaker.say("private")


def _wants(speaker: Speaker, line: Heard) -> None:
    wants = wants_now(speaker.turn)
    if speaker.tone == "cold":
        speaker.say("private")
    else:
        speaker.say("own_want" if wants else "content", subject=next(iter(wants), ""))


def _nothing_to_hide(speaker: Speaker, line: Heard) -> None:
    speaker.say("nothing_hidden")


def _doing(speaker: Speaker, line: Heard) -> None:
    turn = speaker.turn
    activity, place = (
        activity_at(turn.spec, turn.calendar, turn.now),
        place_at(turn.spec, turn.calendar, turn.now),
    )
    speaker.say(
        "doing.activity" if activity else "doing.place" if place else "doing.nothing",
        activity=activity,
        place=place,
    )


def _news(speaker: Speaker, line: Heard) -> None:
    if speaker.tone == "cold" or not speaker.tell_one(speaker.material.news()):
        speaker.say("no_news")


def _lately(speaker: Speaker, line: Heard) -> None:
    if speaker.tone == "cold" or not speaker.tell_one(speaker.material.own_life(asked=True)):
        speaker.say("nothing_lately")


def _diary(speaker: Speaker, line: Heard) -> None:
    if speaker.turn.spec.companion.diary is None:
        speaker.say("no_diary")
    elif speaker.tone == "cold" or not speaker.tell_one(speaker.material.from_diary(line.text)):
        speaker.say("diary_private")


def _repute(speaker: Speaker, line: Heard) -> None:
    if not speaker.tell_one(speaker.material.heard_of_player()):
        speaker.say("no_repute")


def _family(speaker: Speaker, line: Heard) -> None:
    labelled = [tie for tie in speaker.turn.records.find(Tie) if tie.label and speaker.teller.names(tie.to)]
    asked = [tie for tie in labelled if has_phrase(line.text, tie.label or "")]
    ties = sorted(asked or labelled, key=lambda tie: (-tie.closeness, tie.to))[:TIES_NAMED]
    for tie in ties:
        _tell_tie(speaker, tie, "family")
    if not ties:
        speaker.say("private")


def _tell_tie(speaker: Speaker, tie: Tie, situation: str) -> None:
    speaker.say(situation, who=speaker.teller.names(tie.to), label=tie.label)


def _regard(speaker: Speaker, line: Heard) -> None:
    is_hurt = hurt_by(speaker.turn, speaker.bond) >= -speaker.turn.rules.talk.contempt
    speaker.say("still_hurt" if is_hurt else "regard")


def _promises(speaker: Speaker, line: Heard) -> None:
    turn = speaker.turn
    made = turn.records.find(Promise, Query(subject=speaker.player.id))
    held = (
        turn.memory.held(turn.memory.id_for(each.id))
        for each in sorted(made, key=lambda each: (each.status != "open", -each.turn))
    )
    tellable = (memory for memory in held if memory and turn.may_tell(memory.access, speaker.player.id))
    if not speaker.tell_one(Option(memory, "asked", asked=True) for memory in tellable):
        speaker.say("no_promise")


_ABOUT_ITSELF: dict[str, Callable[[Speaker, Heard], None]] = {
    "diary": _diary,
    "name": _name,
    "presence": _presence,
    "health": _health,
    "acquaintance": _acquaintance,
    "about_self": _about_self,
    "wants": _wants,
    "fears": _nothing_to_hide,
    "secrets": _nothing_to_hide,
    "lately": _lately,
    "doing": _doing,
    "repute": _repute,
    "news": _news,
    "family": _family,
    "regard": _regard,
    "promises": _promises,
}
