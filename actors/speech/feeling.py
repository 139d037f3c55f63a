"""How a line's speaker feels."""

from typing import get_args

from townsfolk.actors.speech.cues import holds, own_words, shows, valence_of
from townsfolk.actors.speech.reading import Act, Emotion
from townsfolk.memory.units import clamp

EXCLAIMED = 0.2
"""Arousal that an exclamation mark adds."""

_VALENCE_AND_AROUSAL: dict[Emotion | None, tuple[float, float]] = {
    None: (0.0, 0.0),
    "joy": (0.4, 0.4),
    "sadness": (-0.4, 0.1),
    "anger": (-0.4, 0.7),
    "fear": (-0.4, 0.7),
    "surprise": (0.0, 0.6),
}


def emotion_of(text: str, acts: tuple[Act, ...], by_meaning: Emotion | None = None) -> Emotion | None:
    sentences = own_words(text)
    if "insult" in acts or "threat" in acts:
        return "anger"
    shown = (emotion for emotion in get_args(Emotion) if any(shows(emotion, each) for each in sentences))
    return next(shown, None if holds("negator", " ".join(sentences)) else by_meaning)


def valence_and_arousal(text: str, acts: tuple[Act, ...], emotion: Emotion | None) -> tuple[float, float]:
    valence, arousal = _VALENCE_AND_AROUSAL[emotion]
    exclaimed = "!" in text or "！" in text
    return valence_of(text, acts) or valence, round(clamp(arousal + EXCLAIMED * exclaimed), 2)
