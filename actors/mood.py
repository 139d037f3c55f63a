"""How glad or low an NPC is. Events stir it, and it returns to even by itself."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from townsfolk.actors.npc import Npc, Turn
from townsfolk.memory.model import Memory, Reason
from townsfolk.memory.records import Filing, Record
from townsfolk.memory.units import clamp, halved

FAINTEST_STIR = 0.05
STIRS_KEPT = 16


@dataclass(frozen=True, slots=True)
class Stir:
    """One person's part in a mood."""

    by: str | None
    valence: float
    at: int
    reason: Reason


@dataclass(frozen=True, slots=True)
class Mood(Record):
    shelf: ClassVar[str] = "mood"
    hot: ClassVar[bool] = True

    stirs: tuple[Stir, ...] = ()

    def filing(self) -> Filing:
        return Filing("")


def valence_now(npc: Npc) -> float:
    return clamp(sum(_left_of(npc, each) for each in _stirs(npc)), -1, 1)


def colour_of(npc: Npc) -> Literal["dark", "rosy"] | None:
    """How its mood makes a fuzzy memory seem, if it has the trait."""
    if not npc.spec.traits.distortion or abs(valence := valence_now(npc)) < npc.rules.mood.colours_from:
        return None
    return "rosy" if valence > 0 else "dark"


def stir(turn: Turn, memory: Memory) -> None:
    who, cap = memory.account.who, turn.rules.mood.one_person
    at = turn.now if memory.source.how == "heard" else memory.at
    felt = memory.valence * memory.scores.emotion * halved(turn.now - at, turn.rules.mood.half_life)
    if abs(felt) < FAINTEST_STIR or who == turn.id:
        return
    stirs = _stirs(turn)
    total = felt + sum(_left_of(turn, each) for each in stirs if each.by == who)
    reason = turn.reason("deed", memory.event, what=turn.teller.plainly(memory.account))
    stirs = (
        *(each for each in stirs if each.by != who),
        Stir(who, round(clamp(total, -cap, cap), 3), turn.now, reason),
    )
    strongest = sorted(stirs, key=lambda each: -abs(_left_of(turn, each)))
    turn.records.put(Mood(tuple(strongest[:STIRS_KEPT])))


def _stirs(npc: Npc) -> tuple[Stir, ...]:
    return (npc.records.get(Mood, "") or Mood()).stirs


def _left_of(npc: Npc, stir: Stir) -> float:
    return stir.valence * halved(npc.now - stir.at, npc.rules.mood.half_life)
