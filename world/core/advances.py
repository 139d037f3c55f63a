"""A caller's hand on the clock: its rate, and advances."""

from townsfolk.world.api.answers import ClockView
from townsfolk.world.api.errors import Conflict, Fault, Invalid
from townsfolk.world.api.requests import Advance, ClockSpec
from townsfolk.world.core.clock import Clock, jump_fault
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Input, as_sent
from townsfolk.world.core.step import Slicing, Step


def clock_view(step: Step) -> ClockView:
    return ClockView(now=step.roster.calendar.iso(step.now), rate=step.clock.rate)


async def set_rate(step: Step, spec: ClockSpec) -> ClockView:
    step.clock = Clock(step.now, spec.rate)
    step.journal("clock", spec)
    return clock_view(step)


async def advance(step: Step, request: Advance) -> ClockView:
    """The goal is journalled with the first slice, so a retry after a crash finishes the same advance."""
    goal = goal_of(step.roster, step.now, request)
    is_needless = request.at_least and not request.id and goal == step.now
    if not (is_needless or _sent_before(step.roster, request)):
        step.journal("advance", request, id=request.id, until=goal)
    if goal > step.now:
        await step.run_until(goal, Slicing.YIELDING)
        step.clock = Clock(step.now, step.clock.rate)
    return clock_view(step)


def _sent_before(roster: Roster, request: Advance) -> Input | None:
    earlier = roster.records.get(Input, Input.key_for("advance", request.id)) if request.id else None
    if earlier and earlier.request != as_sent(roster.calendar, request):
        raise Conflict([Fault(("id",), "An advance with this id went elsewhere. Give this one a new id.")])
    return earlier


def goal_of(roster: Roster, now: int, request: Advance) -> int:
    if (earlier := _sent_before(roster, request)) and earlier.until is not None:
        return earlier.until
    calendar = roster.calendar
    if request.at_least:
        field, goal = "at_least", max(now, calendar.moment(request.at_least))
    elif request.to:
        field, goal = "to", calendar.moment(request.to)
    else:
        field, goal = "by", now + (request.by or 0)
    fault = jump_fault(now, goal)
    if goal < now:
        fault = (
            f"The clock is at {calendar.iso(now)}, and never goes back. Give a later time, or use `at_least`."
        )
        if request.to and calendar.reaching(request.to)[-1] >= now:
            fault += " This one comes twice today; add its offset to mean the second."
    if fault:
        raise Invalid([Fault((field,), fault)])
    return goal
