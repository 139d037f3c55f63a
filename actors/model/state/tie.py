"""An NPC's own ties. They are directed: nobody else reads them, and they need not be returned."""

from typing import ClassVar

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.units import clamp
from townsfolk.memory.base.values import immutable, replace

SLIGHTEST = 0.001


@immutable
class Tie(Record):
    shelf: ClassVar[str] = "tie"
    hot: ClassVar[bool] = True
    sought_by_subject: ClassVar[bool] = False

    to: str
    closeness: float
    label: str | None = None

    def filing(self) -> Filing:
        return Filing(self.to, self.to)


def closest_first(npc: Npc) -> list[Tie]:
    return sorted(npc.records.every(Tie), key=lambda tie: (-tie.closeness, tie.to))


def closeness_to(npc: Npc, who: str) -> float:
    tie = npc.records.get(Tie, who)
    return tie.closeness if tie else 0.0


def is_cut(npc: Npc, who: str) -> bool:
    tie = npc.records.get(Tie, who)
    return tie is not None and not tie.closeness


def drift(turn: Turn, who: str, affection_change: float) -> None:
    """Only a designer cuts a tie, or restores one that is cut."""
    if affection_change and (tie := turn.records.get(Tie, who)) and tie.closeness:
        closeness = clamp(tie.closeness + affection_change * turn.rules.bonds.tie_drift, SLIGHTEST)
        turn.records.put(replace(tie, closeness=round(closeness, 3)))
