"""Creating a world, and changing its settings."""

from dataclasses import asdict
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from townsfolk.actors.model.messages import SettleAbsence
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.records import Record
from townsfolk.memory.base.values import replace
from townsfolk.world.api.errors import Conflict, Fault, Invalid
from townsfolk.world.api.requests import WorldSpec
from townsfolk.world.cast.definitions import absence_differs, checked_rules, plan_ahead
from townsfolk.world.core.clock import Clock, year_fault
from townsfolk.world.core.givens import put_given
from townsfolk.world.core.state import Definition, Input, Progress, Setup
from townsfolk.world.core.step import Step

CREATION = "creation"
_FIXED_BY_EVENTS = ("seed", "start", "timezone")


def first_records(spec: WorldSpec) -> tuple[Record, ...]:
    """Of a new world. Its first input has every setting, so that a replay can create it again."""
    real_time = Calendar().moment(datetime.now(UTC).replace(microsecond=0))
    setup = changed(Setup(seed=0, start=real_time, timezone="UTC", language="en", rules={}), spec)
    request = asdict(setup) | {"start": Calendar(ZoneInfo(setup.timezone)).iso(setup.start)}
    creation = Input(number=1, at=setup.start, type=CREATION, id=None, request=request)
    return setup, Progress(setup.start, inputs=creation.number), creation


def changed(setup: Setup, spec: WorldSpec) -> Setup:
    given = {
        name: value
        for name in ("seed", "timezone", "language", "rules")
        if (value := getattr(spec, name)) is not None
    }
    setup = replace(setup, **given)
    checked_rules(setup.rules)
    if spec.start is None:
        return setup
    calendar = Calendar(ZoneInfo(setup.timezone))
    if fault := year_fault(calendar, spec.start):
        raise Invalid([Fault(("start",), fault)])
    return replace(setup, start=calendar.moment(spec.start))


async def configure(step: Step, spec: WorldSpec) -> None:
    before = step.roster.setup
    after = changed(before, spec)
    if after == before:
        return
    if step.events or step.has_meetings:
        fixed = "This cannot change once the world has events. Leave it out, or create another world."
        faults = [
            Fault((name,), fixed)
            for name in _FIXED_BY_EVENTS
            if getattr(before, name) != getattr(after, name)
        ]
        for kind in sorted(step.roster.rules.kinds.keys() - checked_rules(after.rules).kinds.keys()):
            faults.append(
                Fault(
                    ("rules", "kinds", kind), "Memories may be of this kind, so it cannot go. Send it again."
                )
            )
        if faults:
            raise Conflict(faults)
    await change_setup(step, after)
    if after.start != before.start:
        step.now = after.start
        step.clock = Clock(step.now, step.clock.rate)
        step.timers.cancel(lambda _: True)
    if any(getattr(before, name) != getattr(after, name) for name in _FIXED_BY_EVENTS):
        await plan_ahead(step, step.roster.npc_ids())
    step.journal("world", spec)


async def change_setup(step: Step, setup: Setup) -> None:
    stayed_in, planners = not step.roster.rules.meetings.chance, []
    if setup.rules != step.roster.setup.rules:
        defined = step.records.find(Definition)
        planners = [each.id for each in defined if each.spec.intent.plans]
        unsettled = [
            each.id
            for each in defined
            if absence_differs(
                step.roster.profile(each.id).rules,
                checked_rules(setup.rules, each.spec.rules, within=("npcs", each.id, "rules")),
            )
        ]
        for npc in unsettled:
            await step.post(npc, SettleAbsence())
    await put_given(step, [setup])
    await plan_ahead(
        step, step.roster.npc_ids() if stayed_in and step.roster.rules.meetings.chance else planners
    )
