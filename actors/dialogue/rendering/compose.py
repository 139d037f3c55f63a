"""Putting a reply together from the NPC's decisions, its agenda and its memory."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from townsfolk.actors.dialogue.policy.circumstances import Moment
from townsfolk.actors.dialogue.policy.decisions import decide_on, note_dealings
from townsfolk.actors.dialogue.policy.stance import Decision, Heard
from townsfolk.actors.dialogue.rendering.bubbles import bubble_count, in_bubbles, in_sentences
from townsfolk.actors.dialogue.rendering.composition import Composition
from townsfolk.actors.dialogue.rendering.filler import filled
from townsfolk.actors.dialogue.rendering.mannerisms import Styler
from townsfolk.actors.dialogue.rendering.responses import promise_if_dated, respond
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.dialogue.rendering.topics import (
    are_answer_enough,
    raise_something,
    reproach,
    say_milestones,
)
from townsfolk.actors.model.conditions import When
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.bond import stored_bond
from townsfolk.actors.model.views import SpokenLine
from townsfolk.actors.safety.care import URGENT, Need, may_use_model, pointer_for
from townsfolk.memory.model.memories import Party

EXAMPLES_GIVEN = 5

_PRESSING_CARE: tuple[Need, ...] = (*URGENT, "weekly_limit", "romance")
# After these the NPC may turn to something of its own.
_MEETING = ("greeting", "first", "health")
_OPEN = (
    "noted",
    "about_self",
    "name",
    "greeting",
    "first",
    "health",
    "thanks",
    "praise",
    "agreement",
    "remark",
    "weather",
    "nod",
    "answered",
    "doing",
    "news",
)


@dataclass(frozen=True, slots=True)
class Delay:
    since: int
    activity: str | None = None
    grudge: bool = False


def compose(turn: Turn, player: Party, heard: tuple[Heard, ...], delay: Delay | None) -> Composition:
    """With nothing heard, the NPC is writing first."""
    speaker = Speaker(turn, player, heard)
    decided, speaker.result.stance, speaker.result.action = decide_on(
        turn, speaker.bond, speaker.dealings, speaker.result.manner, heard
    )
    speaker.result.reasons += [decision.reason for _, decision in decided]
    situations = {decision.situation for _, decision in decided}
    needs = {each.subject for _, each in decided if each.situation == "care"}
    needs_care = "distress" in situations or not needs.isdisjoint(_PRESSING_CARE)
    if not needs_care and are_answer_enough(speaker):
        return _only_milestones(speaker)
    is_grave = speaker.is_wary or not situations.isdisjoint(("distress", "care", "stage"))
    if delay:
        _explain(speaker, delay)
    if not heard and not speaker.say_designed(speaker.moment("first")):
        speaker.say("first")
    reproached = False
    if not is_grave:
        reproached = reproach(speaker)
        _notice_return(speaker)
    topic = _answer(speaker, decided) if heard else "first"
    topic = "stood_up" if reproached and topic in _MEETING else topic
    if not needs_care:
        say_milestones(speaker)
    asks_from = len(speaker.result.lines)
    is_open = topic in _OPEN and not (is_grave or speaker.result.is_scripted)
    is_open &= not raise_something(speaker, fits=is_open, is_meeting=topic in _MEETING)
    _finish(speaker, heard, lambda count: filled(speaker, count, topic, asks_from, is_open=is_open))
    note_dealings(turn, speaker.dealings, decided, asked=speaker.asked)
    return speaker.result


def compose_milestones(turn: Turn, player: Party) -> Composition:
    """For an arc that has moved while no line awaited an answer."""
    return _only_milestones(Speaker(turn, player, ()))


def _only_milestones(speaker: Speaker) -> Composition:
    result = speaker.result
    result.stance, result.reasons = "answer", []
    say_milestones(speaker)
    if result.lines or speaker.last:
        _finish(speaker, (), lambda _: in_sentences(result.lines))
    return result


def _finish(speaker: Speaker, heard: tuple[Heard, ...], fill: Callable[[int], list[SpokenLine]]) -> None:
    """`fill` gives the sentences for so many bubbles."""
    turn, result, taboos = speaker.turn, speaker.result, speaker.taboos
    # What a line was filled in with may break a taboo that its template keeps.
    result.lines = [line for line in result.lines if line in speaker.said_in_care or taboos.allow(line.text)]
    if not result.lines:
        speaker.say("nod")
    result.gist = turn.teller.joined(line.text for line in result.lines)
    result.cues = tuple(cue for line in heard for cue in line.cues)
    in_this_manner = (
        line.text
        for line in turn.spec.voice.lines
        if result.manner in line.when.manner and _is_general(line.when) and taboos.allow_line(line)
    )
    result.examples = tuple(in_this_manner)[:EXAMPLES_GIVEN]
    is_set = speaker.said_in_care or speaker.is_wary
    result.may_be_reworded = not is_set and may_use_model(turn, speaker.player.id)
    count = 1 if speaker.help else bubble_count(turn, result.manner, speaker.occasion)
    result.lines = in_bubbles(turn, fill(count), count)
    if mannerisms := turn.spec.voice.mannerisms:
        in_earnest = (
            result.is_scripted or result.manner == "serious" or speaker.tone == "cold" or speaker.is_sombre
        )
        styler = Styler(turn, mannerisms, taboos, speaker.occasion, in_earnest=in_earnest)
        result.lines = styler.styled(result.lines, but=speaker.picker.said_in_own_words)
    if speaker.help:
        result.lines += in_bubbles(turn, [SpokenLine(text=speaker.help, delay=0)], 1)
    speaker.take_note()


def _is_general(when: When) -> bool:
    """A line for one subject, belief or stage would give it away as an example."""
    return not (when.about or when.says or when.belief or when.stage)


def _answer(speaker: Speaker, decided: list[tuple[Heard, Decision]]) -> str:
    topic, answered = "remark", set()
    for line, decision in decided:
        promise_if_dated(speaker, line, decision)
        point = (
            decision.situation,
            line.text if decision.situation == "question" else decision.subject,
            decision.words,
        )
        if point in answered:
            continue
        answered.add(point)
        topic = decision.situation
        moment = replace(speaker.moment(decision.situation), stance=decision.stance, heard=line)
        if decision.situation == "care":
            speaker.say_in_care(decision.subject)
        elif not (
            speaker.say_one_of(decision.words) or speaker.say_designed(moment, _too_light(speaker, moment))
        ):
            topic = respond(speaker, line, decision)
        is_troubled = decision.situation == "distress" or point[:2] == ("care", "check")
        if is_troubled and (pointer := pointer_for(speaker.turn, speaker.player.id)):
            speaker.say_in_care(pointer)
        speaker.asked |= decision.situation == "request_doubted"
    return topic


def _too_light(speaker: Speaker, moment: Moment) -> tuple[str, ...]:
    """The ids of the designer's lines for any remark at all, which may cheer or joke."""
    lines = speaker.turn.spec.voice.lines if speaker.is_wary and moment.situation == "remark" else ()
    return tuple(line.id for line in lines if not (line.when.about or line.when.says))


def _explain(speaker: Speaker, delay: Delay) -> None:
    if not speaker.say_designed(speaker.moment("late")):
        speaker.say(
            "late.activity" if delay.activity else "late.grudge" if delay.grudge else "late.busy",
            activity=delay.activity,
        )
    speaker.tell_one(speaker.material.meanwhile(delay.since))


def _notice_return(speaker: Speaker) -> None:
    turn, days = speaker.turn, speaker.bond.days_away
    if days and speaker.last:
        said = speaker.result.lines
        speaker.result.lines = []
        if not speaker.say_designed(speaker.moment("returned")):
            speaker.say("returned", days=days)
        speaker.result.lines += said
        speaker.because("returned", speaker.occasion, days=days)
        turn.records.put(replace(stored_bond(turn, speaker.player.id), days_away=0))
