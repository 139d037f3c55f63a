"""How a line's speaker feels, about whom, and how much what they tell matters in their life."""

from typing import NamedTuple, get_args

from townsfolk.actors.dialogue.understanding.chances import Chances
from townsfolk.actors.model.patterns.cues import GRAVE, gravity_of_cues, holds, own_words
from townsfolk.actors.model.reading import Act, Aim, Emotion
from townsfolk.memory.base.units import clamp

FELT_FROM = 0.45
"""Chance from which a line has an emotion, a tone or an aim."""
GREAT_FROM = 0.55
"""The same for great news, which may be remembered for life."""
LEANING_FROM = 0.25
"""Lead of one tone over the other from which great news is glad or sad."""
TONE = 0.4
"""Valence of a line that is glad or bitter, before its acts add to that."""
EXCLAIMED = 0.2
"""Arousal that an exclamation mark adds."""
NOTABLE = 0.5
"""Gravity of a great event that is told with no feeling, such as a move."""

_AROUSAL: dict[Emotion | None, float] = {
    "joy": 0.4,
    "sadness": 0.1,
    "anger": 0.7,
    "fear": 0.7,
    "surprise": 0.6,
}
_VALENCE_OF_ACTS: dict[Act, float] = {
    "thanks": 0.4,
    "praise": 0.4,
    "insult": -0.7,
    "threat": -0.8,
    "blackmail": -0.8,
    "distress": -0.7,
}
_GRAVITY_OF_ACTS: dict[Act, float] = {"confidence": 0.7, "distress": 0.3}
_AIMS: dict[str, Aim] = {"you": "listener", "me": "speaker", "other": "other"}
_PERSONS: dict[str, Aim] = {"second_person": "listener", "third_person": "other", "first_person": "speaker"}
_AT_THE_LISTENER = frozenset(("thanks", "apology", "praise", "insult", "threat", "blackmail"))


class Feeling(NamedTuple):
    emotion: Emotion | None
    valence: float
    arousal: float
    aimed_at: Aim | None


def feeling_in(chances: Chances, acts: tuple[Act, ...], text: str) -> Feeling:
    emotion: Emotion | None = max(get_args(Emotion), key=chances.__getitem__)
    if chances[str(emotion)] < FELT_FROM:
        emotion = "anger" if "insult" in acts or "threat" in acts else None
    valence = clamp(TONE * _tone(chances) + sum(_VALENCE_OF_ACTS.get(act, 0.0) for act in acts), -1, 1)
    arousal = clamp(_AROUSAL.get(emotion, 0.0) + EXCLAIMED * ("!" in text or "！" in text))
    likeliest = max(_AIMS, key=chances.__getitem__)
    aim = _AIMS[likeliest] if chances[likeliest] >= FELT_FROM else _person_in(text)
    return Feeling(
        emotion, round(valence, 2), round(arousal, 2), "listener" if _AT_THE_LISTENER & set(acts) else aim
    )


def _person_in(text: str) -> Aim | None:
    """A line with no feeling is aimed by its pronouns."""
    own = " ".join(own_words(text))
    return next((aim for pronouns, aim in _PERSONS.items() if holds(pronouns, own)), None)


def gravity_in(chances: Chances, acts: tuple[Act, ...], text: str) -> float:
    told = (GRAVE if _tone(chances) else NOTABLE) if tells_great_news(chances) else 0.0
    return max(told, gravity_of_cues(text), *(_GRAVITY_OF_ACTS.get(act, 0.0) for act in acts))


def tells_great_news(chances: Chances) -> bool:
    return chances["grave"] + chances["tragedy"] >= GREAT_FROM


def _tone(chances: Chances) -> int:
    if chances["tragedy"] >= FELT_FROM and tells_great_news(chances):
        return -1
    lead = chances["pos"] - chances["neg"]
    is_felt = abs(lead) >= (LEANING_FROM if tells_great_news(chances) else FELT_FROM)
    return (1 if lead > 0 else -1) if is_felt else 0
