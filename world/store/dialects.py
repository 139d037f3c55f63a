"""The little SQL that the two databases spell differently: upserts, blanks and the time."""

from typing import Any, cast

from sqlalchemy import ClauseElement, Connection, Float, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

POSTGRESQL = "postgresql"


def insert_into(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return postgresql.insert(table) if connection.dialect.name == POSTGRESQL else sqlite.insert(table)


def by_position(connection: Connection, statement: ClauseElement) -> str:
    """As the driver takes it, with a tuple of values."""
    dialect = cast("type[DefaultDialect]", type(connection.dialect))
    return str(
        statement.compile(dialect=dialect(paramstyle="format" if dialect.name == POSTGRESQL else "qmark"))
    )


class SecondsNow(FunctionElement[float]):
    """Since 1970, by the database's clock."""

    type = Float()
    inherit_cache = True


@compiles(SecondsNow)
def _seconds_now(element: SecondsNow, compiler: SQLCompiler, **options: Any) -> str:
    if compiler.dialect.name == POSTGRESQL:
        return "date_part('epoch', clock_timestamp())"
    return "((julianday('now') - julianday('1970-01-01')) * 86400)"
