"""Putting a reply together from the NPC's decisions, its agenda and its memory."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from townsfolk.actors.bonds import stored_bond
from townsfolk.actors.companions.care import URGENT, Need, help_for, may_use_model, need_of
from townsfolk.actors.companions.taboos import stands_for_someone
from townsfolk.actors.conditions import Situation, Stance, When
from townsfolk.actors.conversation.dealings import Thread
from townsfolk.actors.conversation.matching import Moment, with_action, with_stage
from townsfolk.actors.conversation.stance import Decision, Heard, take_stance
from townsfolk.actors.conversation.subjects import GUARDING
from townsfolk.actors.npc import Turn
from townsfolk.actors.views import SpokenLine
from townsfolk.actors.voice.bubbles import bubble_count, in_bubbles, in_sentences
from townsfolk.actors.voice.composition import Composition
from townsfolk.actors.voice.filling import filled
from townsfolk.actors.voice.mannerisms import Styler
from townsfolk.actors.voice.milestones import are_answer_enough, say_milestones
from townsfolk.actors.voice.raising import raise_something, reproach
from townsfolk.actors.voice.responses import echo_of, promise_if_dated, respond
from townsfolk.actors.voice.speaker import Speaker
from townsfolk.memory.model import Party

EXAMPLES_GIVEN = 5
PROBES_KEPT = 5

# Nothing is said to these once something weightier in the same reply has been answered.
_SMALL_TALK: tuple[Situation, ...] = ("greeting", "remark")
_PRESSING_CARE: tuple[Need, ...] = (*URGENT, "weekly_limit", "romance")
_STANCE_IN_CARE: dict[Need, Stance] = {
    "joining": "refuse",
    "dependence": "disagree",
    "weekly_limit": "refuse",
    "romance": "refuse",
    "forgiveness": "refuse",
}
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
    decided = _decide(speaker, heard)
    situations = {decision.situation for _, decision in decided}
    needs_care = "distress" in situations or any(
        each.subject in _PRESSING_CARE for _, each in decided if each.situation == "care"
    )
    if not needs_care and are_answer_enough(speaker):
        return _only_milestones(speaker)
    is_grave = not situations.isdisjoint(("distress", "care", "stage"))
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
    _note_dealings(speaker, decided)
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
    result.may_be_reworded = not speaker.said_in_care and may_use_model(turn, speaker.player.id)
    count = bubble_count(turn, result.manner, speaker.occasion)
    result.lines = in_bubbles(turn, fill(count), count)
    if mannerisms := turn.spec.voice.mannerisms:
        in_earnest = (
            result.is_scripted or result.manner == "serious" or speaker.tone == "cold" or speaker.is_sombre
        )
        styler = Styler(turn, mannerisms, taboos, speaker.occasion, in_earnest=in_earnest)
        result.lines = styler.styled(result.lines, but=speaker.picker.said_in_own_words)
    speaker.take_note()


def _is_general(when: When) -> bool:
    """A line for one subject, belief or stage would give it away as an example."""
    return not (when.about or when.says or when.belief or when.stage)


def _decide(speaker: Speaker, heard: tuple[Heard, ...]) -> list[tuple[Heard, Decision]]:
    decided, actions = [], set()
    for line in heard:
        if need := need_of(speaker.turn, speaker.player.id, line.text, line.reading):
            decided.append((line, _in_care(speaker, line, need)))
            continue
        decision = take_stance(speaker.turn, line, speaker.bond, speaker.dealings)
        decision = with_stage(_moment(speaker, line, decision), decision)
        if decision.situation == "apology" and stands_for_someone(speaker.turn):
            decided.append((line, _in_care(speaker, line, "apology")))
            continue
        decision, action = with_action(_moment(speaker, line, decision), decision)
        actions.add(action)
        decided.append((line, decision))
    # Of several lines, the action that the designer lists first wins, whichever line came last.
    speaker.result.action = next(
        (each.name for each in speaker.turn.spec.actions if each.name in actions), None
    )
    decided = [each for each in decided if each[1].situation not in _SMALL_TALK] or decided[-1:]
    stances = (decision.stance for _, decision in reversed(decided))
    speaker.result.stance = next((each for each in stances if each != "answer"), "answer")
    speaker.result.reasons += [decision.reason for _, decision in decided]
    return decided


def _in_care(speaker: Speaker, line: Heard, need: Need) -> Decision:
    return Decision(
        _STANCE_IN_CARE.get(need, "answer"), "care", speaker.turn.reason(f"care_{need}", line.event), need
    )


def _moment(speaker: Speaker, line: Heard, decision: Decision) -> Moment:
    return replace(speaker.moment(decision.situation), stance=decision.stance, heard=line)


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
        if decision.situation == "care":
            speaker.say_in_care(decision.subject)
        elif not (
            speaker.say_one_of(decision.words) or speaker.say_designed(_moment(speaker, line, decision))
        ):
            topic = respond(speaker, line, decision)
        if decision.situation == "distress" and (pointer := help_for(speaker.turn, speaker.player.id)):
            speaker.say_in_care(pointer)
        speaker.asked |= decision.situation == "request_doubted"
    return topic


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


def _note_dealings(speaker: Speaker, decided: list[tuple[Heard, Decision]]) -> None:
    turn, dealings = speaker.turn, speaker.dealings
    secrets, thread = (
        {secret.about for secret in turn.spec.intent.secrets},
        Thread(turn.now, "first", asked=speaker.asked),
    )
    for line, decision in decided:
        about = decision.about or ""
        thread = Thread(turn.now, decision.situation, decision.about, speaker.asked, echo_of(line))
        if decision.situation in GUARDING and about in secrets:
            times = (*dealings.withheld.get(about, ()), turn.now)[-PROBES_KEPT:]
            dealings = replace(dealings, withheld=dealings.withheld | {about: times})
        if decision.stance == "lie":
            dealings = replace(dealings, lies=dealings.lies | {about: decision.subject})
        elif decision.stance == "confide" and about not in dealings.confided:
            dealings = replace(dealings, confided=(*dealings.confided, about))
    lies = {about: cover for about, cover in dealings.lies.items() if about not in dealings.confided}
    turn.records.put(replace(dealings, thread=thread, lies=lies, was_silent=False))
