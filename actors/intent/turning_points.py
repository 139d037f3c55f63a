"""Wants that events meet, thwart and replace, and the story of how an NPC changed."""

from townsfolk.actors.intent import mood
from townsfolk.actors.model.definition import Outcome
from townsfolk.actors.model.feed import WantOutput
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.wants import WantChange, WantHistory, story_of, wants_now
from townsfolk.actors.model.views import WantChangeView
from townsfolk.memory.model.memories import Source

FELT = 0.6
"""How glad or bitter the end of a want leaves an NPC."""


def change_view(npc: Npc, change: WantChange) -> WantChangeView:
    return WantChangeView(
        want=change.want,
        outcome=change.outcome,
        then=change.then,
        at=npc.calendar.iso(change.at),
        reason=change.reason,
    )


def take_in(turn: Turn, event: Event, source: Source) -> None:
    if not turn.spec.intent.turning_points:
        return
    # One event ends one want of a chain, not the next as well.
    wanted = set(wants_now(turn))
    for point in turn.spec.intent.turning_points:
        if point.want in wanted and point.on.matches(event.id, event.account):
            wanted.remove(point.want)
            end_want(
                turn, point.want, point.outcome, event, turn.teller.learned(event.account, source), point.then
            )


def end_want(
    turn: Turn, want: str, outcome: Outcome, event: Event, what: str, then: str | None = None
) -> None:
    if want not in wants_now(turn):
        return
    reason = turn.reason(f"want_{outcome}", event.id, want=want, what=what)
    change = WantChange(want, outcome, then, turn.now, reason, event.access)
    turn.records.put(WantHistory((*story_of(turn), change)))
    turn.outputs.append(WantOutput(**dict(change_view(turn, change)), npc=turn.id))
    mood.feel(turn, FELT if outcome == "met" else -FELT, None, reason)
