"""An NPC stays worried about a player for a few lines after one that may have meant danger."""

from dataclasses import dataclass, replace
from typing import ClassVar

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.memory.base.records import Filing, Record


@dataclass(frozen=True, slots=True)
class Worry(Record):
    shelf: ClassVar[str] = "worry"
    hot: ClassVar[bool] = True

    player: str
    at: int
    lines_left: int
    has_asked: bool = False
    """Whether its last words asked how the player is."""

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def worry_about(npc: Npc, player: str) -> Worry | None:
    """It does not outlast a pause that would end a visit."""
    worry = npc.records.get(Worry, player)
    is_fresh = worry and npc.now - worry.at < npc.memory.player_time(npc.rules.tiers.visit_idle)
    return worry if is_fresh else None


def start_worrying(turn: Turn, player: str, *, has_asked: bool) -> None:
    turn.records.put(Worry(player, turn.now, turn.rules.care.gentle_lines, has_asked))


def ease(turn: Turn, player: str, *, wholly: bool) -> None:
    if worry := turn.records.get(Worry, player):
        if wholly or worry.lines_left <= 1:
            turn.records.drop(worry)
        else:
            turn.records.put(replace(worry, lines_left=worry.lines_left - 1, has_asked=False))
