"""The nightly tidying of memory. It is scheduled only for a night on which something is due."""

from townsfolk.actors.model.messages import Night
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.perception.habits import Habit
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.summaries import fold_due
from townsfolk.memory.lifecycle.transcript import drop_faded
from townsfolk.memory.model.memories import Memory, Verdict

EXPIRING = (Verdict, Habit)


def tidy(turn: Turn) -> None:
    if turn.head.next_night != turn.now:
        return
    fold_due(turn.memory)
    drop_faded(turn.memory)
    for kind in EXPIRING:
        for record in turn.records.find(kind, Query(due_by=turn.now)):
            turn.records.drop(record)
    plan_afresh(turn)


def plan_afresh(turn: Turn) -> None:
    turn.records.put(replace(turn.head, next_night=None))
    _wake_for(turn, [due for kind in (Memory, *EXPIRING) for due in turn.records.earliest_due(kind)])


def plan(turn: Turn) -> None:
    """Bring the next night forward if this turn made something that is due sooner."""
    _wake_for(turn, turn.records.drafted_dues())


def _wake_for(turn: Turn, dues: list[int]) -> None:
    if not dues:
        return
    planned = turn.head.next_night
    if planned is not None and planned < turn.now:
        planned = None
    if planned is not None and planned <= min(dues):
        return
    night = turn.calendar.next_time(max(min(dues), turn.now + 1), turn.rules.tiers.night)
    if planned is None or night < planned:
        turn.records.put(replace(turn.head, next_night=turn.send_later(night, Night(), "")))
