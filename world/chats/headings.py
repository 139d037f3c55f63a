"""Chats as messengers copy them, with the name and the time on a line above the words."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from townsfolk.memory.base.values import immutable
from townsfolk.world.chats.times import BEFORE_THE_CLOCK, CLOCK, DAY, LONGEST_TIME, NAMED_DAY, YEARLESS_DAY

_NAME = r"[^:：\s][^:：]{0,39}?"
_TIME = rf"(?P<time>(?P<day>(?:{DAY}){BEFORE_THE_CLOCK})?(?:{CLOCK}))"
_NEAR_DAY = rf"(?P<near>{NAMED_DAY}|(?P<yearless>{YEARLESS_DAY}) ?)?"
"""A day without a year."""
_HEADING = re.compile(
    rf"(?P<name>{_NAME})(?P<gap> [—–] |, \[|(?P<colon>[:：] ?)|\s{{1,8}}\[?){_NEAR_DAY}{_TIME}\]?"
)
_TIME_ALONE = re.compile(_NEAR_DAY + _TIME)
_SPOKEN = re.compile(rf"{_NAME}(?<!\d)[:：](?!//)")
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
        if not _TIME_ALONE.fullmatch(row.strip())
        and (match := _HEADING.fullmatch(row.strip().replace("\xa0", " ")))
    }
    first = next(iter(found.values()), None)
    found = {number: match for number, match in found.items() if first and _is_like(match, first)}
    if first and first["colon"] and _are_answered(found, rows):
        return {}
    turns = Counter(match["name"] for match in found.values())
    # "See you at 9:10" is no heading: one has a date, a marked gap, or a name that comes again.
    sure = {
        number: Opening(match["name"], "", (match["near"] or "") + match["time"])
        for number, match in found.items()
        if match["day"]
        or (match["yearless"] and first and first["yearless"])
        or match["gap"] != " "
        or turns[match["name"]] > 1
    }
    if len(sure) <= 1:
        return {}
    before = [row for number, row in rows.items() if number < min(sure)]
    is_opening = len(before) <= _PREAMBLE and not any(re.search(r"\D[:：]\s*\S", row) for row in before)
    return sure if is_opening else {}


def _is_like(heading: re.Match[str], first: re.Match[str]) -> bool:
    """A program heads all its messages one way. "Time: 3/5 19:00" below "Ann 9:00" was said."""
    return bool(heading["colon"]) == bool(first["colon"])


def _are_answered(headings: Collection[int], rows: dict[int, str]) -> bool:
    """As "Ann: 7/5 19:00" is by "Bram: Fine". They are then lines, in which a time was said."""
    below = (after for number, after in pairwise(rows) if number in headings)
    return 2 * sum(bool(_SPOKEN.match(rows[number])) for number in below) >= len(headings)


def _with_times_joined(rows: dict[int, str]) -> dict[int, str]:
    """Some put the time on a line of its own, below the name."""
    joined = dict(rows)
    for number, row in rows.items():
        if number - 1 in joined and len(row) <= LONGEST_TIME and _TIME_ALONE.fullmatch(row.strip()):
            joined[number - 1] = f"{joined[number - 1].strip()}  {joined.pop(number).strip()}"
    return joined
