"""The little SQL that SQLite and PostgreSQL spell differently."""

from typing import Any

from sqlalchemy import Connection, Integer, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

POSTGRESQL = "postgresql"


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
