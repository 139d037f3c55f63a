"""What every importer does with its file: refusing one that is not text, and saying where a fault is."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from townsfolk.tools.text_files import text_of
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each

NAMES_SHOWN = 8
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".numbers", ".gephi", ".docx", ".pdf")


def plain_text_of(path: Path) -> str:
    if path.suffix.lower() in _NOT_TEXT:
        raise Invalid(f"{path} is not a text file. Save or export it as CSV or plain text in UTF-8.")
    return text_of(path)


def json_in(content: str | bytes) -> Any:
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError as error:
        raise Invalid(f"line {error.lineno}: This is not JSON ({error.msg}).") from None


def json_lines_in(text: str) -> list[tuple[str, Any]]:
    """Each with its place."""

    def read(row: str) -> Any:
        try:
            return orjson.loads(row)
        except orjson.JSONDecodeError as error:
            raise Invalid(f"This is not JSON ({error.msg}). Write one object a line.") from None

    rows = {f"line {number}": row for number, row in enumerate(text.split("\n"), 1) if row.strip()}
    return list(zip(rows, convert_each(rows.items(), read), strict=True))


@contextmanager
def within(place: object) -> Iterator[None]:
    try:
        yield
    except Invalid as refusal:
        raise Invalid("\n".join(f"{place}: {fault}" for fault in str(refusal).split("\n"))) from None


def some_of(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - NAMES_SHOWN
    return ", ".join(listed[:NAMES_SHOWN]) + f" and {more} more" * (more > 0)
