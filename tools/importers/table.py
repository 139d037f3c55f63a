"""Reading a table as a spreadsheet or a graph tool saves it: any usual separator, and either decimal mark."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite
from typing import Literal
from unicodedata import normalize

from townsfolk.world.api.errors import Invalid

SEPARATORS = "\t;|,，"
"""The comma comes late, as it also stands in names and numbers."""
ROWS_SAMPLED = 50

DecimalMark = Literal["point", "comma"]

_NUMBER = re.compile(r"[-+−]?(?:\d[\d.,'’ ]*|[.,]\d+)(?:[eE][-+]?\d+)? ?%?")
_GROUPING = re.compile(r"['’ ]")
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_MARKS: dict[DecimalMark, str] = {"point": ".", "comma": ","}


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[Row]
    """Without blank rows."""
    separator: str


def read_table(text: str, is_header: Callable[[Row], bool]) -> Table:
    """The separator is the one that reveals a header; or else the first that splits most rows."""
    splitting = (
        each
        for each, rows in _samples(text).items()
        if rows and 2 * sum(row.filled > 1 for row in rows) >= len(rows)
    )
    separator = separator_of_header(text, is_header) or next(splitting, " ")
    return Table(rows_in(text, separator), separator)


def separator_of_header(text: str, is_header: Callable[[Row], bool]) -> str | None:
    return next((each for each, rows in _samples(text).items() if any(map(is_header, rows))), None)


def rows_in(text: str, separator: str, *, exact_quotes: bool = False) -> list[Row]:
    """Where a cell may hold several lines, only `exact_quotes` notices a quote that swallows rows."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=exact_quotes)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                rows.append(Row(line, tuple(map(str.strip, cells))))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Invalid(f"line {line}: This is not a table ({error}). Check its quotes.") from None
    return rows


def _samples(text: str) -> dict[str, list[Row]]:
    lines = [line for line in text.split("\n", 10 * ROWS_SAMPLED)[: 10 * ROWS_SAMPLED] if line.strip()]
    samples = {}
    for separator in SEPARATORS:
        with suppress(Invalid):
            samples[separator] = rows_in("\n".join(lines[:ROWS_SAMPLED]), separator)
    return samples


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(normalize("NFKC", cell)) is not None


def decimal_mark(cells: Sequence[tuple[int, str]], separator: str) -> DecimalMark:
    """Of a column's numbers, given with their lines. One like 1,234 alone could be read either way."""
    unsure = None
    for line, cell in cells:
        marks = re.findall("[.,]", cell)
        if _EITHER.fullmatch(cell):
            unsure = unsure or (line, cell)
        elif marks and is_number(cell):
            is_grouping = marks.count(marks[-1]) > 1
            return "point" if (marks[-1] == ".") != is_grouping else "comma"
    if unsure and ("," in unsure[1] or separator == ";"):
        raise Invalid(
            f"line {unsure[0]}: {unsure[1]!r} could be a thousand or so, or just over one. "
            "Say which mark sets off decimals, with --decimal point or --decimal comma."
        )
    return "point"


def number(cell: str, mark: DecimalMark) -> float:
    decimal, grouping = _MARKS[mark], _MARKS["comma" if mark == "point" else "point"]
    digits = _GROUPING.sub("", normalize("NFKC", cell)).replace("−", "-")
    plain = re.sub(rf"(?<=\d){re.escape(grouping)}(?=\d{{3}}(?!\d))", "", digits.rstrip("%"))
    try:
        if not is_number(cell) or grouping in plain or re.match(rf"[-+]?0{re.escape(grouping)}", digits):
            raise ValueError
        if not isfinite(value := float(plain.replace(decimal, "."))):
            raise ValueError
    except ValueError:
        raise Invalid(f"{cell[:40]!r} is not a number. Write it like 0{decimal}8 or 12.") from None
    return value / 100 if digits.endswith("%") else value
