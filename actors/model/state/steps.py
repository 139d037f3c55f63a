"""How far an NPC has got with its plans."""

from typing import ClassVar

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.views import QuestStatus, StepStatus
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.memories import Reason


@immutable
class StepState(Record):
    shelf: ClassVar[str] = "plan_step"
    hot: ClassVar[bool] = True

    step: str
    status: StepStatus = "waiting"
    reason: Reason | None = None
    done: int = 0
    event: str | None = None
    """Its latest deed."""
    not_before: int = 0
    ready_at: int | None = None
    """Since when all that it needs to know has held."""
    next_try: int | None = None
    has_resolved: bool = False
    """Whether `next_try` is the moment that it chose to act, rather than a look for a chance."""
    target: str | None = None
    """Of the deed that awaits the game's word."""
    asked: str = ""
    """A fingerprint of that deed, as the game was told of it."""

    def filing(self) -> Filing:
        return Filing(self.step)


def state_of(npc: Npc, step: str) -> StepState:
    return npc.records.get(StepState, step) or StepState(step)


@immutable
class Errand(Record):
    """A quest, as it stands with one player."""

    shelf: ClassVar[str] = "errand"

    player: str
    step: str
    status: QuestStatus
    at: int
    turn: int = 0
    """That of the line in answer to which it was last put to them."""
    promise: str | None = None
    is_owed_thanks: bool = False

    def filing(self) -> Filing:
        return Filing(f"{self.player}/{self.step}", self.player, self.status, self.at)
