"""Chats as messengers copy them, with the name and the time on a line above the words."""

import re
from collections import Counter

from townsfolk.memory.base.values import immutable
from townsfolk.world.chats.times import BEFORE_THE_CLOCK, CLOCK, DAY, LONGEST_TIME, YEARLESS_DAY

_NAME = r"[^:：\s][^:：]{0,39}?"
_TIME = rf"(?P<time>(?P<day>(?:{DAY}){BEFORE_THE_CLOCK})?(?:{CLOCK}))"
_NEAR_DAY = rf"(?P<near>(?i:today|yesterday) at |[今昨]天 ?|(?:{YEARLESS_DAY}) ?)?"
"""A day without a year."""
_HEADING = re.compile(
    rf"(?P<name>{_NAME})(?P<gap> [—–] |, \[|[:：] ?(?={YEARLESS_DAY}|{DAY})|\s{{1,8}}\[?)"
    rf"{_NEAR_DAY}{_TIME}\]?"
)
_TIME_ALONE = re.compile(_NEAR_DAY + _TIME)
_PREAMBLE = 5
"""Rows, such as a title and a date, that may come before the first heading."""


@immutable
class Opening:
    """A line of the file that could open a message."""

    speaker: str
    words: str
    at: str | None


def headed(rows: dict[int, str]) -> tuple[dict[int, str], dict[int, Opening]] | None:
    """The rows, with each heading on one, and the headings. None for a chat of another form."""
    # Among headings of one line, a time by itself is something that was said.
    for form in (rows, _with_times_joined(rows)):
        if headings := _headings_in(form):
            return form, headings
    return None


def _headings_in(rows: dict[int, str]) -> dict[int, Opening]:
    found = {
        number: match
        for number, row in rows.items()
        if not _TIME_ALONE.fullmatch(row.strip()) and (match := _HEADING.fullmatch(row.strip()))
    }
    turns = Counter(match["name"] for match in found.values())
    # "See you at 9:10" is no heading: one has a date, a marked gap, or a name that comes again.
    sure = {
        number: Opening(match["name"], "", (match["near"] or "") + match["time"])
        for number, match in found.items()
        if match["day"]
        or re.match(YEARLESS_DAY, match["near"] or "")
        or match["gap"] != " "
        or turns[match["name"]] > 1
    }
    if len(sure) <= 1:
        return {}
    before = [row for number, row in rows.items() if number < min(sure)]
    is_opening = len(before) <= _PREAMBLE and not any(re.search(r"\D[:：]\s*\S", row) for row in before)
    return sure if is_opening else {}


def _with_times_joined(rows: dict[int, str]) -> dict[int, str]:
    """Some put the time on a line of its own, below the name."""
    joined = dict(rows)
    for number, row in rows.items():
        if number - 1 in joined and len(row) <= LONGEST_TIME and _TIME_ALONE.fullmatch(row.strip()):
            joined[number - 1] = f"{joined[number - 1].strip()}  {joined.pop(number).strip()}"
    return joined
