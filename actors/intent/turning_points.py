"""Wants that events meet, thwart and replace, and the story of how an NPC changed."""

from townsfolk.actors.intent import mood
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.wants import WantChange, WantHistory, story_of, wants_now
from townsfolk.actors.model.views import WantChangeView, WantOutput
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
            what = turn.teller.learned(event.account, source)
            reason = turn.reason(f"want_{point.outcome}", event.id, want=point.want, what=what)
            change = WantChange(point.want, point.outcome, point.then, turn.now, reason, event.access)
            turn.records.put(WantHistory((*story_of(turn), change)))
            turn.outputs.append(WantOutput(**dict(change_view(turn, change)), npc=turn.id))
            mood.feel(turn, FELT if point.outcome == "met" else -FELT, None, reason)
