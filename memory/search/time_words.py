"""The stretch of the past that a query names: "last spring", "three days ago", "上周"."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.units import DAY
from townsfolk.memory.base.values import immutable

DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
SATURDAY = 5
MONTHS_IN_A_SEASON = 3
LEAP_CYCLE = 8
"""The most years between one 29 February and the next."""

_HALF_WIDTH = str.maketrans("０１２３４５６７８９", "0123456789")
_TABLE = table_in(__package__, "time_words.toml")
UNITS: dict[str, str] = {word: unit for unit, words in _TABLE["units"].items() for word in words}
WEEKDAYS: dict[str, int] = _TABLE["weekday"]
_CHOICES = {name: "|".join(_TABLE[name]) for name in ("month", "season", "weekday")} | {
    "count": "|".join(
        (
            r"[0-9]{1,3}(?:\.[0-9])?",
            "(?:twenty|thirty|forty|fifty)[- ](?:one|two|three|four|five|six|seven|eight|nine)",
            "[二三四五六七八九]?十[一二三四五六七八九]?",
            *_TABLE["count"],
        )
    )
}


def compiled(pattern: str) -> re.Pattern[str]:
    """With {month} and the like standing for the words of those tables."""
    return re.compile(
        re.sub(r"\{([a-z]+)\}", lambda blank: _CHOICES[blank[1]], pattern), re.IGNORECASE | re.ASCII
    )


_PATTERNS = [compiled(pattern) for pattern in _TABLE["patterns"]]

Days = tuple[date, date]
"""The first day, and the day after the last."""


@immutable
class Stretch:
    words: str
    start: int
    end: int


def stretch_in(text: str, calendar: Calendar, now: int, day: int = DAY) -> Stretch | None:
    """Where a player's `day` is not 24 hours, "yesterday" and "two weeks ago" count in such days."""
    for pattern in _PATTERNS:
        if found := pattern.search(text.translate(_HALF_WIDTH)):
            as_written = text[found.start() : found.end()]
            named = {group: words.lower() for group, words in found.groupdict().items() if words}
            if day != DAY and named.keys() <= {"back", "count", "half", "unit", "within"}:
                length = day * DAYS_IN[UNITS[named.get("unit", "day")]]
                middle = now - int(_units_back(named) * length)
                return Stretch(
                    as_written, middle - length // 2, now if "within" in named else middle + length // 2
                )
            try:
                days = _days(named, calendar.date(now))
                start, end = (calendar.moment(datetime.combine(each, time())) for each in days)
            except (ValueError, OverflowError):
                # "31 February" names no time, and is searched for as words.
                return None
            return Stretch(as_written, start, end)
    return None


def _days(named: Mapping[str, str], today: date) -> Days:
    if "weekday" in named:
        weekday = WEEKDAYS[named["weekday"]]
        if "back" in named:
            day = today + timedelta(days=weekday - today.weekday(), weeks=-_units_back(named))
        else:
            day = today - timedelta(days=(today.weekday() - weekday) % 7 or 7 * ("latest" in named))
        return day, day + timedelta(days=1)
    if named.keys() & {"year", "month", "season"}:
        first, after = _dated(named, today)
        return first, today + timedelta(days=1) if "within" in named else after
    if "weekend" in named:
        saturday = today - timedelta(days=(today.weekday() - SATURDAY) % 7)
        is_under_way = today.weekday() >= SATURDAY
        saturday -= timedelta(weeks=max(0, _TABLE["back"].get(named.get("back"), 0) - (not is_under_way)))
        return saturday, saturday + timedelta(days=2)
    unit, back = UNITS[named.get("unit", "day")], _units_back(named)
    if "back" in named:
        return whole(unit, today - length_of(unit, back))
    if "within" in named:
        return today - length_of(unit, back), today + timedelta(days=1)
    # "Three months ago" is give or take half a month, and "half a year ago" a month and a half.
    middle, margin = today - length_of(unit, back), timedelta(days=int(DAYS_IN[unit] * min(1, back**2)) // 2)
    return middle - margin, middle + margin + timedelta(days=1)


def whole(unit: str, day: date) -> Days:
    """The day, week, month or year that holds a day."""
    first = {
        "day": day,
        "week": day - timedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
    return first, first + length_of(unit, 1)


def _dated(named: Mapping[str, str], today: date) -> Days:
    def in_year(year: int) -> Days:
        if "season" in named:
            first = date(year, _TABLE["season"][named["season"]], 1)
            return first, first + relativedelta(months=MONTHS_IN_A_SEASON)
        if "month" not in named:
            return date(year, 1, 1), date(year + 1, 1, 1)
        month = _TABLE["month"].get(named["month"]) or int(number_in(named["month"]))
        first = date(year, month, int(number_in(named.get("day", "1"))))
        return first, first + length_of("day" if "day" in named else "month", 1)

    if "year" in named:
        return in_year(int(named["year"]))
    if "back" in named:
        return in_year(today.year - int(_units_back(named)))
    # "In spring" may be the one under way; "last spring" is over.
    for year in range(today.year, today.year - LEAP_CYCLE - 1, -1):
        try:
            first, after = in_year(year)
        except ValueError:
            continue
        if (after if "latest" in named else first) <= today:
            return first, after
    raise ValueError("There is no such date.")


def length_of(unit: str, count: float) -> relativedelta:
    if unit in ("month", "year") and count == int(count):
        return relativedelta(months=int(count) * (12 if unit == "year" else 1))
    return relativedelta(days=int(count * DAYS_IN[unit]))


def _units_back(named: Mapping[str, str]) -> float:
    if "back" in named:
        return float(_TABLE["back"][named["back"]])
    return number_in(named.get("count", "1")) + ("half" in named) / 2


def number_in(words: str) -> float:
    if "十" in words:
        tens, _, ones = words.partition("十")
        return 10 * number_in(tens or "1") + number_in(ones or "0")
    if words[0].isdigit() or words in _TABLE["count"]:
        return float(_TABLE["count"].get(words, words))
    return sum(map(number_in, re.split("[- ]", words)))
