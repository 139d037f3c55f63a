"""Reading one line, from its words and its meaning."""

from collections.abc import Iterable
from typing import NamedTuple

from townsfolk.actors.speech.acts import acts_of, aim_of, plan_of
from townsfolk.actors.speech.cues import GRAVE, gravity_of_speech, tells_of_own_life
from townsfolk.actors.speech.feeling import emotion_of, valence_and_arousal
from townsfolk.actors.speech.meaning import Meanings
from townsfolk.actors.speech.reading import MOST_TOUCHES, Reading
from townsfolk.actors.speech.stated import facts_in
from townsfolk.memory.search.embedder import Vector


class Concern(NamedTuple):
    """A hearer's want, fear or secret."""

    text: str
    vector: Vector
    least_likeness: float


def read(text: str, vector: Vector, meanings: Meanings, concerns: Iterable[Concern] = ()) -> Reading:
    acts = acts_of(text, meanings.act(text, vector))
    emotion = emotion_of(text, acts, meanings.emotion(text, vector))
    valence, arousal = valence_and_arousal(text, acts, emotion)
    when, pledge = plan_of(text, acts)
    touched = (
        each.text for each in concerns if meanings.likeness(text, vector, each.vector) >= each.least_likeness
    )
    by_meaning = GRAVE * meanings.gravity(text, vector) if tells_of_own_life(text) else 0.0
    return Reading(
        acts=acts,
        valence=valence,
        arousal=arousal,
        emotion=emotion,
        aimed_at=aim_of(text, acts),
        when=when,
        pledge=pledge,
        touches=tuple(dict.fromkeys(touched))[:MOST_TOUCHES],
        gravity=round(max(by_meaning, gravity_of_speech(text, acts)), 2),
        facts=facts_in(text),
    )


def completed(reading: Reading, text: str) -> Reading:
    """A game's own reading, with what it left out taken from the words."""
    gravity = gravity_of_speech(text, reading.acts) if reading.gravity is None else reading.gravity
    facts = facts_in(text) if reading.facts is None else reading.facts
    when, pledge = plan_of(text, reading.acts) if reading.when is None else (reading.when, "deed")
    pledge = (reading.pledge or pledge) if "promise" in reading.acts else None
    return reading.model_copy(update={"gravity": gravity, "facts": facts, "when": when, "pledge": pledge})
