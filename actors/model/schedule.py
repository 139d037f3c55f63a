"""Where an NPC is and when it is free: plain functions of its definition and the time."""

from collections.abc import Iterable, Iterator

from townsfolk.actors.model.definition import NpcSpec, Slot
from townsfolk.actors.model.hours import Hours
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.units import DAY


def place_at(spec: NpcSpec, calendar: Calendar, moment: int) -> str | None:
    return next((slot.place for slot in _slots_at(spec, calendar, moment) if slot.place), spec.place)


def activity_at(spec: NpcSpec, calendar: Calendar, moment: int) -> str | None:
    return next((slot.activity for slot in _slots_at(spec, calendar, moment) if slot.activity), None)


def busy_with(spec: NpcSpec, calendar: Calendar, moment: int) -> Slot | None:
    return next((slot for slot in _slots_at(spec, calendar, moment) if slot.busy), None)


def outings(spec: NpcSpec) -> list[Slot]:
    """The parts of its day in which it could meet someone."""
    return [slot for slot in spec.schedule if not slot.busy and (slot.place or spec.place)]


def free_at(spec: NpcSpec, calendar: Calendar, moment: int) -> int:
    """Even an NPC that is busy around the clock answers within a day."""
    latest = moment + DAY
    while moment < latest and (slot := busy_with(spec, calendar, moment)):
        moment = calendar.next_reaching(moment + 1, slot.end)
    return min(moment, latest)


def next_change(hours: Iterable[Hours], calendar: Calendar, moment: int) -> int:
    """When one of them next starts or ends, on whatever weekday; a day on at the latest."""
    times = {time for each in hours for time in (each.start, each.end)}
    return min((moment + DAY, *(calendar.next_reaching(moment + 1, time) for time in times)))


def _slots_at(spec: NpcSpec, calendar: Calendar, moment: int) -> Iterator[Slot]:
    local = calendar.local(moment)
    return (slot for slot in spec.schedule if slot.covers(local))
