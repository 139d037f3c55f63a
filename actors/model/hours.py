"""A part of the day, on some days of the week."""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from townsfolk.actors.model.fields import listed
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.memory.base.units import Model, TimeOfDay

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _in_short(days: object) -> object:
    """Takes "Monday" and 周一 for `mon`."""
    short = {
        name.casefold(): day
        for number, day in enumerate(WEEKDAYS, 1)
        for name in (day, phrases("en")[f"weekday.{number}"], phrases("zh")[f"weekday.{number}"])
    }
    if not isinstance(days := listed(days), list | tuple):
        return days
    return [short.get(each.casefold(), each) if isinstance(each, str) else each for each in days]


Weekdays = Annotated[
    tuple[Weekday, ...],
    Field(max_length=len(WEEKDAYS)),
    BeforeValidator(_in_short),
    WithJsonSchema({"type": ["array", "string"], "items": {"type": "string"}, "examples": [list(WEEKDAYS)]}),
]


def falls_on(days: tuple[Weekday, ...], day: date) -> bool:
    return not days or WEEKDAYS[day.weekday()] in days


class Hours(Model):
    """In local time. It may run past midnight."""

    start: TimeOfDay
    end: TimeOfDay
    days: Weekdays = ()
    """Those on which it starts. By default every day."""

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.start == self.end:
            raise ValueError("This slot ends when it starts. Give it another end.")
        return self

    def covers(self, local: datetime) -> bool:
        clock, today = local.time(), local.date()
        if self.start < self.end:
            return self.start <= clock < self.end and falls_on(self.days, today)
        if clock < self.end:
            return falls_on(self.days, today - timedelta(days=1))
        return self.start <= clock and falls_on(self.days, today)
