"""The days to come that speech names: "tomorrow", "by Friday", "下周三"."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from dateutil import parser
from dateutil.relativedelta import SU, relativedelta

from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import normalise
from townsfolk.memory.search.time_words import UNITS, WEEKDAYS, compiled, length_of, number_in, whole

VAGUE_COUNTS = ("a few", "few", "several", "a couple of", "几")
VAGUE_SLACK = 2
"""Someone who says "in a few days" may take twice as long."""
LATE_HOURS = 2
"""Someone who says "in an hour" shortly before midnight is not held to midnight."""
SMALL_HOURS_END = 4

_TABLE = table_in(__package__, "dates.toml")
_PATTERNS = [compiled(pattern) for pattern in _TABLE["patterns"]]
_ONE_DAY = timedelta(days=1)


class Days(NamedTuple):
    first: date
    last: date


def when_in(sentence: str) -> str | None:
    return next((found[0] for pattern in _PATTERNS if (found := pattern.search(sentence))), None)


def days_named(words: str, said: datetime) -> Days | None:
    today = said.date()
    for pattern in _PATTERNS:
        if found := pattern.search(normalise(words)):
            named = {group: part for group, part in found.groupdict().items() if part}
            if hours := named.get("hours"):
                return Days(
                    today, (said + timedelta(hours=number_in(hours.replace("an", "a")) + LATE_HOURS)).date()
                )
            try:
                first, last = _days(named, today)
            except (ValueError, OverflowError):
                return None
            # Before dawn, "tomorrow" may well be the day that has just begun.
            starts_now = "by" in named or (said.hour < SMALL_HOURS_END and first == today + _ONE_DAY)
            return Days(today if starts_now else max(first, today), last)
    return None


def _days(named: Mapping[str, str], today: date) -> Days:
    ahead = _TABLE["ahead"].get(named.get("ahead"))
    if "date" in named or "day" in named:
        day = _on_date(named, today)
    elif "weekday" in named:
        weekday = relativedelta(weekday=WEEKDAYS[named["weekday"]])
        # "Next Friday" is that of next week, so nobody is held to the earlier of two readings.
        day = whole("week", today + timedelta(weeks=ahead))[0] + weekday if ahead else today + weekday
        day += timedelta(weeks=ahead is None and day == today)
    elif "weekend" in named:
        sunday = today + relativedelta(weekday=SU, weeks=ahead or 0)
        return Days(sunday - _ONE_DAY, sunday)
    elif "count" in named:
        unit, count = UNITS[named["unit"]], number_in(named["count"])
        day = today + length_of(unit, count)
        if named["count"] in VAGUE_COUNTS:
            return Days(today + _ONE_DAY, today + length_of(unit, VAGUE_SLACK * count))
    else:
        unit = UNITS[named.get("unit", "day")]
        first, after = whole(unit, today + length_of(unit, ahead or 0))
        return Days(first, after - _ONE_DAY)
    return Days(day, day)


def _on_date(named: Mapping[str, str], today: date) -> date:
    if "date" in named:
        day = parser.parse(named["date"], default=datetime.combine(today, time()), fuzzy=True).date()
    else:
        day = today.replace(
            month=int(number_in(named.get("month", str(today.month)))), day=int(number_in(named["day"]))
        )
    return (
        day if day >= today else day + length_of("year" if named.keys() & {"date", "month"} else "month", 1)
    )
