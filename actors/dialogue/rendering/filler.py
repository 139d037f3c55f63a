"""What an NPC adds when it is in the mood for more bubbles than its answer fills."""

from collections.abc import Iterator
from itertools import chain, repeat

from townsfolk.actors.dialogue.rendering.bubbles import in_sentences
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.conditions import PUSHING_BACK
from townsfolk.actors.model.patterns.cues import is_question
from townsfolk.actors.model.schedule import activity_at
from townsfolk.actors.model.state.feelings import is_glad, is_low
from townsfolk.actors.model.state.rapport import idiom_for
from townsfolk.actors.model.views import SpokenLine
from townsfolk.actors.safety.open_stages import attitude_toward

CURIOSITY = 0.5
"""Chance that a question of its own is the first thing that it adds."""
SHOWING = 0.35
"""Chance that being flustered or excited by someone, rather than by a topic, opens a reply."""

_OPENING_MANNERS = ("flustered", "serious", "excited")
_COMFORTING = ("distress", "sad_news")
_STAYING_ON = (
    "cover",
    "doubt",
    "denied",
    "stood_up",
    "farewell",
    "secret",
    "fear",
    "confidence",
    "request_doubted",
    "dodge",
    "bribe_taken",
    "hush_agreed",
    "fear_eased",
    *_COMFORTING,
)
"""After these it does not wander off into small talk."""
_NO_OPENER = ("stood_up", "greeting", "farewell", "first", *_COMFORTING)


def filled(speaker: Speaker, count: int, topic: str, asks_from: int, *, is_open: bool) -> list[SpokenLine]:
    """At least `count` sentences. `topic` names the lines that follow on from what was said."""
    picker, result = speaker.picker, speaker.result
    attitude = attitude_toward(speaker.turn, speaker.player.id)
    is_set = result.is_scripted or any(line.id for line in result.lines)
    if is_set or attitude == "serious" or (speaker.is_wary and topic not in _COMFORTING):
        return in_sentences(result.lines)
    if idiom_for(speaker.turn, speaker.player.id):
        return _in_its_own_words(speaker, count, is_open=is_open)
    # Whatever it asks comes last, with the lines that lead up to it.
    cut = min(asks_from, len(result.lines))
    opening, body, closing = (
        list[SpokenLine](),
        in_sentences(result.lines[:cut]),
        in_sentences(result.lines[cut:]),
    )
    if closing and not speaker.asked:
        body, closing = body + closing, []
    if not closing and topic != "stood_up" and body[-1].text.endswith(("?", "？")):
        body, closing = body[:-1], body[-1:]
    by_topic = result.manner in _OPENING_MANNERS and topic not in _NO_OPENER
    if by_topic and result.manner != attitude:
        opening = in_sentences([picker.pick(f"opener.{result.manner}")])
    elif by_topic and speaker.turn.draw("attitude", speaker.occasion) < SHOWING:
        opening = in_sentences([picker.pick(f"attitude.{result.manner}")])
    for situation in _additions(speaker, topic, is_open=is_open, may_ask=not closing, may_open=not by_topic):
        if len(opening) + len(body) + len(closing) >= count:
            break
        activity = activity_at(speaker.turn.spec, speaker.turn.calendar, speaker.turn.now)
        part = opening if situation.startswith("opener") else closing if situation == "curious" else body
        part += in_sentences([picker.pick(situation, activity=activity)])
        speaker.asked |= situation == "curious"
    return [line for line in opening + body + closing if speaker.taboos.allow(line.text)] or body


def _in_its_own_words(speaker: Speaker, count: int, *, is_open: bool) -> list[SpokenLine]:
    """The built-in small talk would not sound like the person, so it adds only a question that they asked."""
    lines = in_sentences(speaker.result.lines)
    may_ask = is_open and len(lines) < count and not is_question(lines[-1].text)
    return [*lines, *filter(None, [speaker.picker.own_words("curious") if may_ask else None])]


def _additions(
    speaker: Speaker, topic: str, *, is_open: bool, may_ask: bool, may_open: bool
) -> Iterator[str]:
    """The most natural first. It never runs out."""
    turn, thread, is_cold = speaker.turn, speaker.dealings.thread, speaker.tone == "cold"
    pushes_back, is_firm = (
        speaker.result.stance in PUSHING_BACK,
        speaker.result.stance in ("refuse", "disagree"),
    )
    general = "more.firm" if is_firm else "more.curt" if is_cold else "more.easy"
    own = f"more.{topic}"
    if (is_cold and not pushes_back and topic not in _COMFORTING) or not speaker.picker.has(own):
        own = ""
    opener = "opener.firm" if is_firm or is_cold else "opener.easy"
    opener *= may_open and topic not in _NO_OPENER
    if is_cold or is_firm or topic in _STAYING_ON:
        rest = own if own and topic in ("stood_up", "farewell", *_COMFORTING) else general
        return chain(filter(None, (own, opener, own)), repeat(rest))
    question = "curious" * (may_ask and not speaker.asked)
    # It does not ask twice running, unless it has a great deal to say.
    is_eager = is_open and not (thread and thread.asked)
    first = (
        (question, own)
        if is_eager and turn.draw("curious", speaker.occasion) < CURIOSITY
        else (own, question * is_eager)
    )
    aside = _aside(speaker)
    # That it has time to talk is worth saying once in a visit.
    aside *= aside != "aside.idle" or thread is None
    return chain(filter(None, (*first, aside, question * (not is_eager), opener, own)), repeat(general))


def _aside(speaker: Speaker) -> str:
    turn = speaker.turn
    if is_low(turn):
        return "aside.low"
    if is_glad(turn):
        return "aside.glad"
    is_at_work = activity_at(turn.spec, turn.calendar, turn.now) and speaker.dealings.thread is None
    return "aside.activity" if is_at_work else "aside.idle"
