"""An NPC's quick emotion and its slower mood at one moment. Each returns to its baseline."""

from dataclasses import field
from typing import ClassVar, Literal

from townsfolk.actors.model.definition import Feelings
from townsfolk.actors.model.npc import Npc
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.units import clamp, halved
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.memories import Reason

EMOTIONS = ("valence", "arousal")


@immutable
class Stir:
    """One person's part in a mood."""

    by: str | None
    valence: float
    """Its part in the NPC's spirits, which fade as slowly as a mood."""
    at: int
    feelings: dict[str, float] = field(default_factory=dict)


@immutable
class Mood(Record):
    shelf: ClassVar[str] = "mood"
    hot: ClassVar[bool] = True

    stirs: tuple[Stir, ...] = ()
    reasons: tuple[Reason, ...] = ()

    def filing(self) -> Filing:
        return Filing("")


def mood_of(npc: Npc) -> Mood:
    return npc.records.get(Mood, "") or Mood()


def spirits(npc: Npc) -> float:
    """From -1 for as low as can be, to 1."""
    return clamp(sum(spirits_left(npc, each) for each in mood_of(npc).stirs), -1, 1)


def is_low(npc: Npc) -> bool:
    return spirits(npc) <= -npc.rules.mood.low_from


def is_glad(npc: Npc) -> bool:
    return spirits(npc) >= npc.rules.mood.low_from


def feelings_now(npc: Npc) -> Feelings:
    values = dict(npc.spec.temperament)
    for each in mood_of(npc).stirs:
        for name, amount in feelings_left(npc, each).items():
            values[name] += amount
    return Feelings.model_construct(
        None,
        **{name: round(clamp(value, -1 if name == "valence" else 0), 3) for name, value in values.items()},
    )


def colour_of(npc: Npc) -> Literal["dark", "rosy"] | None:
    """How its mood makes a fuzzy memory seem, if it has the trait."""
    if not npc.spec.traits.distortion or abs(level := spirits(npc)) < npc.rules.mood.colours_from:
        return None
    return "rosy" if level > 0 else "dark"


def spirits_left(npc: Npc, stir: Stir) -> float:
    return stir.valence * halved(npc.now - stir.at, npc.rules.mood.half_life)


def feelings_left(npc: Npc, stir: Stir) -> dict[str, float]:
    rules = npc.rules.mood
    return {
        name: amount
        * halved(npc.now - stir.at, rules.emotion_half_life if name in EMOTIONS else rules.half_life)
        for name, amount in stir.feelings.items()
    }
