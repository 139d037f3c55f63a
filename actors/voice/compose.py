"""Putting a reply together from the NPC's decisions, its agenda and its memory."""

from dataclasses import dataclass, replace

from townsfolk.actors.bonds import stored_bond
from townsfolk.actors.conditions import Situation
from townsfolk.actors.conversation.dealings import Thread
from townsfolk.actors.conversation.matching import Moment, with_action
from townsfolk.actors.conversation.stance import Decision, Heard, take_stance
from townsfolk.actors.conversation.subjects import GUARDING
from townsfolk.actors.npc import Turn
from townsfolk.actors.voice.bubbles import bubble_count, in_bubbles
from townsfolk.actors.voice.composition import Composition
from townsfolk.actors.voice.filling import filled
from townsfolk.actors.voice.raising import raise_something, reproach
from townsfolk.actors.voice.responses import echo_of, promise_if_dated, respond
from townsfolk.actors.voice.speaker import Speaker
from townsfolk.memory.model import Party

EXAMPLES_GIVEN = 5
PROBES_KEPT = 5

# Nothing is said to these once something weightier in the same reply has been answered.
_SMALL_TALK: tuple[Situation, ...] = ("greeting", "remark")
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
    result, decided = speaker.result, _decide(speaker, heard)
    in_distress = any(decision.situation == "distress" for _, decision in decided)
    if delay:
        _explain(speaker, delay)
    if not heard and not speaker.say_designed(speaker.moment("first")):
        speaker.say("first")
    reproached = False
    if not in_distress:
        reproached = reproach(speaker)
        _notice_return(speaker)
    topic = _answer(speaker, decided) if heard else "first"
    topic = "stood_up" if reproached and topic in _MEETING else topic
    asks_from = len(result.lines)
    is_open = topic in _OPEN and not in_distress
    is_open &= not raise_something(speaker, fits=is_open, is_meeting=topic in _MEETING)

    result.gist = turn.teller.joined(line.text for line in result.lines)
    result.cues = tuple(cue for line in heard for cue in line.cues)
    in_this_manner = (
        line.text
        for line in turn.spec.voice.lines
        if result.manner in line.when.manner and not line.when.about
    )
    result.examples = tuple(in_this_manner)[:EXAMPLES_GIVEN]
    count = bubble_count(turn, result.manner, speaker.occasion)
    result.lines = in_bubbles(turn, filled(speaker, count, topic, asks_from, is_open=is_open), count)
    speaker.take_note()
    _note_dealings(speaker, decided)
    return result


def _decide(speaker: Speaker, heard: tuple[Heard, ...]) -> list[tuple[Heard, Decision]]:
    decided, actions = [], set()
    for line in heard:
        decision = take_stance(speaker.turn, line, speaker.bond, speaker.dealings)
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


def _moment(speaker: Speaker, line: Heard, decision: Decision) -> Moment:
    return replace(speaker.moment(decision.situation), stance=decision.stance, heard=line)


def _answer(speaker: Speaker, decided: list[tuple[Heard, Decision]]) -> str:
    topic, answered = "remark", set()
    for line, decision in decided:
        promise_if_dated(speaker, line, decision)
        point = (decision.situation, line.text if decision.situation == "question" else decision.subject)
        if point in answered:
            continue
        answered.add(point)
        if speaker.say_designed(_moment(speaker, line, decision)):
            topic = decision.situation
        else:
            topic = respond(speaker, line, decision)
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
