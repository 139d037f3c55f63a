"""Knowing a column or a field by what people call it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from townsfolk.tools.importers.table import Row, rows_in, separator_of_header
from townsfolk.world.api.errors import Invalid

Patterns = Mapping[str, str]
"""For each role, a regular expression over a heading in lower case, without spaces or punctuation."""

_DECORATION = re.compile(r"[-:=`~ ]{3,}|(?:#+|//) .*", re.DOTALL)


def role_among(patterns: Patterns, heading: str) -> str | None:
    bare = re.sub(r"[\W_]+", "", re.sub(r"[(（\[].*[)）\]]", "", heading.casefold()))
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, bare)), None)


@dataclass(frozen=True, slots=True)
class HeadedTable:
    header: Row
    rows: list[Row]
    notes: list[str]

    def placed_rows(self) -> list[tuple[str, Row]]:
        return [(f"line {row.line}", row) for row in self.rows]

    def cells_of(self, row: Row) -> list[tuple[str, str]]:
        """Those that are filled, each with its heading."""
        cells = [(self.header.cell(place), cell) for place, cell in enumerate(row.cells) if cell]
        if any(not self.header.cell(place) and cell for place, cell in enumerate(row.cells) if place):
            raise Invalid(
                "A cell has no heading. If it is the rest of a text or a number, put that in quotes."
            )
        return cells


def read_headed_table(text: str, patterns: Patterns, required: set[str]) -> HeadedTable | None:
    """A table of prose, or None if no row near the top names the required columns."""
    # A title can be a heading too, so a row with several cells is tried first.
    for least in (2, 1):
        is_header = partial(_is_header, patterns, required, least)
        if (separator := separator_of_header(text, is_header)) is not None:
            rows = rows_in(text, separator, exact_quotes=True)
            header = next(filter(is_header, rows))
            body = [row for row in rows if row.line > header.line and row.cells != header.cells]
            notes = [f"Left out as a title: all above line {header.line}."] * (header is not rows[0])
            notes += [
                f"Left out as a comment or a rule: line {row.line}." for row in filter(_is_decoration, body)
            ]
            return HeadedTable(header, [row for row in body if not _is_decoration(row)], notes)
    return None


def _is_header(patterns: Patterns, required: set[str], least: int, row: Row) -> bool:
    return row.filled >= least and required <= {role_among(patterns, cell) for cell in row.cells}


def _is_decoration(row: Row) -> bool:
    """A Markdown rule or fence, or a comment."""
    return _DECORATION.fullmatch("".join(row.cells)) is not None
