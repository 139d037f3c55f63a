"""When a player's visit begins and ends."""

from townsfolk.actors.dialogue import initiative
from townsfolk.actors.model.messages import CheckVisit
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.bond import Bond
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.tiers import Visit, end_visit
from townsfolk.memory.model.memories import Party


def visit_of(turn: Turn, other: Party, at: int) -> Visit | None:
    """The visit that contact at this time belongs to. A late report belongs to one that is over."""
    ends_at = at + _idle_limit(turn)
    if other.type != "player" or ends_at <= turn.now:
        return None
    visit = turn.records.get(Visit, other.id)
    # The timer is not moved with each line: when it fires early, it is set again.
    if visit is None or visit.check_at <= turn.now:
        check_at = turn.send_later(ends_at, CheckVisit(other.id), other.id)
        visit = replace(visit or Visit(other.id, at, check_at), check_at=check_at)
    return replace(visit, last_contact=max(at, visit.last_contact))


def check_visit(turn: Turn, player: str) -> None:
    visit = turn.records.get(Visit, player)
    if visit is None or visit.check_at > turn.now:
        return
    ends_at = visit.last_contact + _idle_limit(turn)
    if ends_at <= turn.now:
        close_visit(turn, player)
    else:
        turn.records.put(replace(visit, check_at=turn.send_later(ends_at, CheckVisit(player), player)))


def close_visit(turn: Turn, player: str) -> None:
    if visit := turn.records.get(Visit, player):
        end_visit(turn.memory, visit)
        initiative.plan(turn, player)
    # A return that was not remarked on during the visit is no longer news.
    if (bond := turn.records.get(Bond, player)) and bond.days_away:
        turn.records.put(replace(bond, days_away=0))


def _idle_limit(turn: Turn) -> int:
    return turn.memory.player_time(turn.rules.tiers.visit_idle)
