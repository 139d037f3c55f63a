"""Finding the rows in which any of some texts stands."""

from collections.abc import Collection, Iterator
from typing import Any

import orjson
from ahocorasick_rs import AhoCorasick
from sqlalchemy import ColumnElement, Connection, Row, Select, or_

from townsfolk.world.store.dialects import TextPosition

MOST_IN_SQL = 20
"""A database tries each text in turn, and SQLite refuses a thousand."""
ROWS_IN_A_FETCH = 1000


def rows_holding(
    connection: Connection, found: Select[*tuple[Any, ...]], body: ColumnElement[str], texts: Collection[str]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """`body` is JSON, and the last of the columns."""
    if len(texts) <= MOST_IN_SQL:
        return iter(connection.execute(found.where(or_(*(holds(body, text) for text in texts)))))
    sought = AhoCorasick(list(map(_as_in_json, texts)))
    everything = connection.execute(found.execution_options(yield_per=ROWS_IN_A_FETCH))
    return (row for row in everything if sought.find_matches_as_indexes(row[-1]))


def holds(body: ColumnElement[str], text: str) -> ColumnElement[bool]:
    return TextPosition(body, _as_in_json(text)) > 0


def _as_in_json(text: str) -> str:
    return orjson.dumps(text).decode()[1:-1]
