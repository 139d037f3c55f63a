"""Putting a reply together from the NPC's decisions, its agenda and its memory."""

from townsfolk.actors.dialogue.policy.actions import moments_of
from townsfolk.actors.dialogue.policy.circumstances import Moment
from townsfolk.actors.dialogue.policy.decisions import decide_on, note_dealings
from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.dialogue.rendering.bubbles import bubble_count, in_bubbles, in_sentences
from townsfolk.actors.dialogue.rendering.composition import Composition
from townsfolk.actors.dialogue.rendering.mannerisms import Styler
from townsfolk.actors.dialogue.rendering.responses import respond
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.dialogue.rendering.topics import (
    are_answer_enough,
    raise_something,
    reproach,
    say_milestones,
)
from townsfolk.actors.dialogue.rendering.undertakings import commit_to
from townsfolk.actors.model.conditions import When
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.bond import stored_bond
from townsfolk.actors.model.state.thread import spending
from townsfolk.actors.model.views import SpokenLine
from townsfolk.actors.relationships.bonds import is_missed
from townsfolk.actors.safety.care import URGENT, Need, may_use_model, pointer_for
from townsfolk.actors.safety.open_stages import attitude_toward
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import Party

EXAMPLES_GIVEN = 5
SHOWING = 0.35
"""Chance that being flustered or excited by someone, rather than by a topic, opens a reply."""

_PRESSING_CARE: tuple[Need, ...] = (*URGENT, "weekly_limit", "romance")
# After these the NPC may turn to something of its own.
_MEETING = ("greeting", "first", "health")
_OPEN = (
    *_MEETING,
    "noted",
    "about_self",
    "name",
    "thanks",
    "praise",
    "agreement",
    "remark",
    "nod",
    "doing",
    "news",
)
_SHOWN_MANNERS = ("flustered", "serious", "excited")
_SHOWING_NO_MANNER = ("stood_up", "greeting", "farewell", "first", "distress", "sad_news")


@immutable
class Delay:
    since: int
    activity: str | None = None
    grudge: bool = False


def compose(turn: Turn, player: Party, heard: tuple[Heard, ...], delay: Delay | None) -> Composition:
    """With nothing heard, the NPC is writing first."""
    speaker = Speaker(turn, player, heard)
    decided, speaker.result.stance, speaker.result.action, acted_on = decide_on(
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
        _notice_return(speaker, is_known=reproached)
    topic = _answer(speaker, decided) if heard else "first"
    topic = "stood_up" if reproached and topic in _MEETING else topic
    if not needs_care:
        say_milestones(speaker)
    is_open = topic in _OPEN and not (is_grave or speaker.result.is_scripted)
    raise_something(speaker, fits=is_open, is_meeting=topic in _MEETING)
    if topic not in _SHOWING_NO_MANNER:
        _show_manner(speaker)
    settled = (each.request.about for _, each in reversed(decided) if each.request)
    speaker.move_focus(
        next(filter(None, (acted_on, *settled, *(line.about for line in reversed(heard)))), ())
    )
    finish(speaker, heard)
    if speaker.result.action:
        speaker.dealings = spending(turn, speaker.dealings, speaker.result.action)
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
        finish(speaker, ())
    return result


def _show_manner(speaker: Speaker) -> None:
    result, attitude = speaker.result, attitude_toward(speaker.turn, speaker.player.id)
    is_set = result.is_scripted or speaker.is_wary or any(line.id for line in result.lines)
    if is_set or result.manner not in _SHOWN_MANNERS or attitude == "serious":
        return
    if result.manner != attitude:
        result.lines.insert(0, speaker.picker.pick(f"opener.{result.manner}"))
    elif speaker.turn.draw("attitude", speaker.occasion) < SHOWING:
        result.lines.insert(0, speaker.picker.pick(f"attitude.{result.manner}"))


def finish(speaker: Speaker, heard: tuple[Heard, ...]) -> None:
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
    is_set = speaker.said_in_care or speaker.is_wary or result.is_binding
    result.may_be_reworded = not is_set and may_use_model(turn, speaker.player.id)
    count = 1 if speaker.help else bubble_count(turn, result.manner, speaker.occasion)
    result.lines = in_bubbles(turn, in_sentences(result.lines), count)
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
    return not any(each.names_a_subject or each.belief or each.stage or each.fact for each in when.required())


def _answer(speaker: Speaker, decided: list[tuple[Heard, Decision]]) -> str:
    topic, answered = "remark", set()
    for line, decision in decided:
        commit_to(speaker, line, decision)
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
        elif not (speaker.say_one_of(decision.words) or _say_designed(speaker, moment, decision)):
            topic = respond(speaker, line, decision)
        is_troubled = decision.situation == "distress" or point[:2] == ("care", "check")
        if is_troubled and (pointer := pointer_for(speaker.turn, speaker.player.id)):
            speaker.say_in_care(pointer)
        speaker.asked |= decision.situation == "request_doubted" and speaker.result.stance == "ask"
    return topic


def _say_designed(speaker: Speaker, moment: Moment, decision: Decision) -> bool:
    too_light = _too_light(speaker, moment)
    if decision.variant == "which" or not any(
        speaker.say_designed(each, too_light) for each in moments_of(moment, decision)
    ):
        return False
    said = speaker.result.lines[-1].id
    when = next(line.when for line in speaker.turn.spec.voice.lines if line.id == said)
    if speaker.result.stance == "ask" and when.has_examples and not (when.stance or when.situation):
        speaker.result.stance = "answer"
    return True


def _too_light(speaker: Speaker, moment: Moment) -> tuple[str, ...]:
    """The ids of the designer's lines for any remark at all, which may cheer or joke."""
    lines = speaker.turn.spec.voice.lines if speaker.is_wary and moment.situation == "remark" else ()
    return tuple(line.id for line in lines if not line.when.names_a_subject)


def _explain(speaker: Speaker, delay: Delay) -> None:
    if not speaker.say_designed(speaker.moment("late")):
        speaker.say(
            "late.activity" if delay.activity else "late.grudge" if delay.grudge else "late.busy",
            activity=delay.activity,
        )
    speaker.tell_one(speaker.material.meanwhile(delay.since))


def _notice_return(speaker: Speaker, *, is_known: bool) -> None:
    turn, days = speaker.turn, speaker.bond.days_away
    if days and speaker.last:
        said = speaker.result.lines
        speaker.result.lines = []
        if not speaker.say_designed(speaker.moment("returned")):
            is_known = is_known or is_missed(turn, speaker.bond)
            speaker.say("returned" if is_known else "returned.passing", days=days)
        speaker.result.lines += said
        speaker.because("returned", speaker.occasion, days=days)
        turn.records.put(replace(stored_bond(turn, speaker.player.id), days_away=0))
