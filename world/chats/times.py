"""Reading the times of a chat, in the spellings that chat programs and spreadsheets use."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal, get_args
from unicodedata import normalize

from dateutil import parser

from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each

DateOrder = Literal["dmy", "mdy", "ymd"]

LONGEST_TIME = 60
CLOCK = (
    r"(?:[上下中]午|[早晚]上|凌晨)? ?\d{1,2}(?::\d\d(?::\d\d(?:\.\d+)?)?|\.\d\d(?:\.\d\d)?\b)"
    r"(?:\s?(?i:[ap]\.m\.|[ap]m\b))?(?:Z|\s?(?:UTC|GMT)(?:[+-]\d\d?(?::\d\d)?)?|[+-]\d\d:\d\d)?"
    r"|@ ?\d+h ?\d+m ?\d+s(?: ?\d+ms)?"
)
WEEKDAY = r"(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
BEFORE_THE_CLOCK = r"(?:[T, ]{0,2}| at | ?(?:星期|周)[一二三四五六日天] ?)"
EPOCH = r"1\d{9}(?:\d{3})?\b"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = (
    rf"\d{{1,4}}[-/.年]\d{{1,2}}[-/.月]\d{{1,4}}日?|{_MONTH} \d{{1,2}},? \d{{4}}|\d{{1,2}} {_MONTH},? \d{{4}}"
)
YEARLESS_DAY = rf"\d\d?[-/]\d\d? |\d\d?月\d\d?[日号](?: ?星期.)?|{_MONTH} \d\d?,? (?:at )?"
NAMED_DAY = (
    r"(?i:today|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day) at |"
    r"(?:[今昨前]天|星期[一二三四五六日天]) ?"
)
"""It depends on when the chat was copied, so it gives no date."""
DECORATION = "-=*#—–[]【】() \t"

_EPOCH_UNITS = {9: 1, 10: 1, 12: 1000, 13: 1000}
"""By the number of digits: seconds or milliseconds."""
_RESPELLINGS = (
    (r"\s*@\s*(\d+)h\s*(\d+)m\s*(\d+)s(?:\s*\d+ms)?", r" \1:\2:\3"),
    (r"(\d{4})\s*年\s*(\d+)\s*月\s*(\d+)\s*[日号]", r"\1-\2-\3 "),
    (r"(?:星期|周)[一二三四五六日天]", ""),
    (r"(\d+)[点时](\d+)分(?:(\d+)秒)?", lambda time: ":".join(filter(None, time.groups()))),
    (r"(?<![\d./:-])(\d\d?)\.(\d\d)(?![\d.])", r"\1:\2"),
    (r"(?<=\d\s)(\d\d?)\.(\d\d)\.(\d\d)$", r"\1:\2:\3"),
    (r"(?:上午|早上|凌晨)\s*([\d:]+)", r" \1 am"),
    # 晚上12:10 could be on either side of the date, so it stays as it is, and is refused.
    (r"(?:下午|晚上(?!\s*12)|傍晚|中午(?=\s*0?[1-3]:))\s*([\d:]+)", r" \1 pm"),
    (r"中午", " "),
)
_IN_NUMBERS = re.compile(r"(?<![\d:./-])(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{1,2})(?![\d:])")
_CLOCK_ALONE = re.compile(r"\s*\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\.?)?\s*", re.IGNORECASE)
_YEARLESS = re.compile(rf"({YEARLESS_DAY}) *(\D*\d\d?:\d.*)")
_UNDATED = re.compile(rf"(?:{NAMED_DAY})(?:{CLOCK})")
_SERIAL = re.compile(r"((?:3[7-9]|4\d|5[0-4])\d{3}(?:[.,]\d+)?)(?: (0(?:[.,]\d+)?|[\d.,]+E-\d+)| (.+))?")
"""A spreadsheet's count of days, from 2001 to 2050; a time may stand in a column of its own."""
_SERIAL_ZERO = datetime(1899, 12, 30)
_DISORDER = timedelta(days=3)
"""A date that is further than this behind the one above is of the next year."""
_LEAP_YEAR = 2000
_MONTHS = 12
_DIFFERENT_DAYS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def read_times(
    written: Sequence[tuple[str, object]], order: DateOrder | None, year: int | None = None
) -> list[datetime | None]:
    """Each comes with its place. One order of day and month must fit the whole file, and no other.

    `year` is that of the first date without one.
    """
    texts = ((place, "" if value is None else str(value).strip()) for place, value in written)
    dated = [(place, "" if _UNDATED.fullmatch(text) else _from_serial(text)) for place, text in texts]
    spelled = [(place, _respelled(text)) for place, text in _with_years(dated, order, year)]
    unsure = next(((place, text) for place, text in spelled if _IN_NUMBERS.search(text)), None)
    if order or not unsure:
        return _read_in(order or "ymd", spelled)
    readings, refusals = {}, []
    for each in get_args(DateOrder):
        try:
            readings[each] = _read_in(each, spelled)
        except Invalid as refusal:
            refusals.append(refusal)
    if not readings:
        raise min(refusals, key=lambda refusal: str(refusal).count("\n"))
    first, *others = readings.values()
    if any(other != first for other in others):
        flags = " or ".join(f"--dates {each}" for each in readings)
        raise Invalid(f"{unsure[0]}: {unsure[1]!r} could be more than one day. Say which, with {flags}.")
    return first


def is_day(text: str) -> bool:
    spelled = _respelled(text)
    return not spelled.isdigit() and bool(_IN_NUMBERS.fullmatch(spelled) or _full_time(spelled))


def is_clock_alone(text: str) -> bool:
    return _CLOCK_ALONE.fullmatch(_respelled(text)) is not None


def _respelled(value: object) -> str:
    text = "" if value is None else normalize("NFKC", str(value))[: LONGEST_TIME + 1]
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _from_serial(text: str) -> str:
    if not (found := _SERIAL.fullmatch(text)):
        return text
    days = sum(float(part.replace(",", ".")) for part in found.group(1, 2) if part)
    at = _SERIAL_ZERO + timedelta(seconds=round(timedelta(days).total_seconds()))
    return f"{at:%Y-%m-%d} {found[3]}" if found[3] else str(at)


def _with_years(
    spelled: Sequence[tuple[str, str]], order: DateOrder | None, year: int | None
) -> Iterator[tuple[str, str]]:
    """Messengers leave out the year in which a chat was copied, so its other dates do not tell it."""
    found = {place: match for place, text in spelled if (match := _YEARLESS.fullmatch(text[:LONGEST_TIME]))}
    is_day_first, before = bool(found) and _is_day_first(found, order), datetime(_LEAP_YEAR, 1, 1)
    for place, text in spelled:
        if match := found.get(place):
            if year is None:
                raise Invalid(f"{place}: {text!r} has no year. Give it, as in --year 2025.")
            # A day that does not exist stays as it is, and is refused with the rest.
            with suppress(ValueError):
                numbers = [int(each) for each in re.findall(r"\d+", match[1])]
                month, day = numbers if numbers[1:] else (datetime.strptime(text[:3], "%b").month, *numbers)
                if is_day_first and _in_figures(match):
                    month, day = day, month
                at = datetime(_LEAP_YEAR, month, day)
                year, before = year + (before - at > _DISORDER), at
                text = f"{year}-{at:%m-%d} {match[2]}"
        yield place, text


def _in_figures(date: re.Match[str]) -> bool:
    return bool(re.search("[-/]", date[1]))


def _is_day_first(dates: Mapping[str, re.Match[str]], order: DateOrder | None) -> bool:
    """Only messengers that put the month first write 07-05. 07/05 is written both ways."""
    slashed = {place: match[1].strip().split("/") for place, match in dates.items() if "/" in match[1]}
    if order or not slashed:
        return order == "dmy"
    firsts, seconds = (max(map(int, numbers)) > _MONTHS for numbers in zip(*slashed.values(), strict=True))
    if firsts == seconds:
        place = next(iter(slashed))
        raise Invalid(f"{place}: {dates[place][0]!r} could be two days. Give --year, and --dates dmy or mdy.")
    return firsts


def is_serial(value: object) -> bool:
    return _SERIAL.fullmatch(str(value).strip()) is not None


def _read_in(order: DateOrder, spelled: Sequence[tuple[str, str]]) -> list[datetime | None]:
    latest: datetime | None = None

    def read(text: str) -> datetime | None:
        nonlocal latest
        if not text or (latest is None and _CLOCK_ALONE.fullmatch(text)):
            return None
        dated = f"{latest:%Y-%m-%d} {text}" if _CLOCK_ALONE.fullmatch(text) else text
        latest = _full_time(_IN_NUMBERS.sub(lambda date: _year_first(date, order), dated)) or _refuse(text)
        return latest

    return convert_each(spelled, read)


def _refuse(text: str) -> datetime:
    raise Invalid(f"{text!r} is not a time with a day, a month and a year. Write it like 2026-03-02 09:00.")


def _year_first(date: re.Match[str], order: DateOrder) -> str:
    part = dict(zip(order, date.groups(), strict=True))
    # The year is spelled out, so that the day and the month cannot be swapped to fit.
    with suppress(ValueError):
        pattern = "%Y-%m-%d" if len(part["y"]) > 2 else "%y-%m-%d"
        return f"{datetime.strptime('-'.join(part[each] for each in 'ymd'), pattern):%Y-%m-%d}"
    return "?"


def _full_time(text: str) -> datetime | None:
    if (epoch := re.fullmatch(r"(\d+)(?:\.\d+)?", text)) and (unit := _EPOCH_UNITS.get(len(epoch[1]))):
        return datetime.fromtimestamp(float(text) / unit, UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if len(text) > LONGEST_TIME or not re.search(r"(?<!\d)\d{4}(?!\d)|[A-Za-z]{3}", text):
        return None
    # dateutil takes what a text lacks from a default, and only warns of a time zone that it does not know.
    with suppress(ValueError, OverflowError, parser.UnknownTimezoneWarning), warnings.catch_warnings():
        warnings.simplefilter("error", parser.UnknownTimezoneWarning)
        # It reads GMT+8 as POSIX does, eight hours behind.
        text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)
        first, second = (parser.parse(text, default=day) for day in _DIFFERENT_DAYS)
        return first if first == second else None
    return None
