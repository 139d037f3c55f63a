"""The little SQL that SQLite and PostgreSQL spell differently: upserts, and finding a text in rows."""

from collections.abc import Collection, Iterator
from typing import Any

import orjson
from ahocorasick_rs import AhoCorasick
from sqlalchemy import ColumnElement, Connection, Integer, Row, Select, Table, or_
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

POSTGRESQL = "postgresql"
MOST_IN_SQL = 20
"""A database tries each text in turn, and SQLite refuses a thousand."""
ROWS_IN_A_FETCH = 1000


def insert_into(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return postgresql.insert(table) if connection.dialect.name == POSTGRESQL else sqlite.insert(table)


class TextPosition(FunctionElement[int]):
    """Of the second text in the first, or 0. Unlike LIKE, it minds case in both databases."""

    type = Integer()
    inherit_cache = True


@compiles(TextPosition)
def _position(element: TextPosition, compiler: SQLCompiler, **options: Any) -> str:
    name = "strpos" if compiler.dialect.name == POSTGRESQL else "instr"
    return f"{name}({compiler.process(element.clauses, **options)})"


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
