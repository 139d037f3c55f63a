"""Records as rows: reading one owner's, and writing changes.

These statements run several times for each event. SQLAlchemy compiles each once, and the driver runs it:
going through SQLAlchemy every time costs several times as much as the query.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, cast

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import (
    ClauseElement,
    Connection,
    bindparam,
    delete,
    func,
    select,
    tuple_,
)
from sqlalchemy.engine.default import DefaultDialect

from townsfolk.memory.base.records import EVERYTHING, SHELVES, Changes, Query, R, Record, position
from townsfolk.world.store.database import FAILURES, store_error
from townsfolk.world.store.dialects import POSTGRESQL, insert_into, rows_holding
from townsfolk.world.store.schema import records

WORLD = ""
"""The owner of what belongs to no NPC: the cast, the clock, the timers and the journal."""

Position = tuple[int, int, str]
_Wanted = Literal["bodies", "ordered", "first_at", "dues", "oldest", "newest", "later", "earlier"]
"""The last five take a `limit`, and the last two a position to go on from."""

FIRST_FETCH = 256
FETCH_GROWTH = 8
"""Each fetch sorts the shelf afresh, so a long read should take few."""

_ADAPTERS: dict[type, TypeAdapter[Any]] = {}

_c = records.c
_ON_SHELF = (_c.space == bindparam("space"), _c.owner == bindparam("owner"), _c.shelf == bindparam("shelf"))
_AT_KEY = (*_ON_SHELF, _c.key == bindparam("key"))
_CONDITIONS = {
    "subject": _c.subject == bindparam("subject"),
    "since": _c.at >= bindparam("since"),
    "until": _c.at < bindparam("until"),
    "due_by": _c.due <= bindparam("due_by"),
}


@dataclass(frozen=True, slots=True)
class _Statement:
    sql: str
    constants: dict[str, Any]


def _matching(wanted: _Wanted, conditions: tuple[str, ...], tags: int) -> ClauseElement:
    where = [*_ON_SHELF, *(_CONDITIONS[name] for name in conditions)]
    if tags:
        where.append(_c.tag.in_([bindparam(f"tag_{number}") for number in range(tags)]))
    if wanted == "first_at":
        return select(func.min(_c.at)).where(*where)
    if wanted == "dues":
        return (
            select(_c.key, _c.due)
            .where(*where, _c.due.is_not(None))
            .order_by(_c.due)
            .limit(bindparam("limit"))
        )
    order = (_c.at, _c.turn, _c.key)
    statement = select(_c.body, _c.key).where(*where)
    if wanted in ("bodies", "ordered"):
        return statement if wanted == "bodies" else statement.order_by(*order)
    here, start = tuple_(*order), tuple_(*(bindparam(f"after_{number}") for number in range(len(order))))
    if wanted in ("later", "earlier"):
        statement = statement.where(here > start if wanted == "later" else here < start)
    sorting = order if wanted in ("oldest", "later") else tuple(column.desc() for column in order)
    return statement.order_by(*sorting).limit(bindparam("limit"))


class _Statements:
    """In one database's dialect. The three that run most take their values in the order of the columns."""

    def __init__(self, connection: Connection) -> None:
        is_postgresql = connection.dialect.name == POSTGRESQL
        dialect = cast("type[DefaultDialect]", type(connection.dialect))
        self._by_name = dialect(paramstyle="pyformat" if is_postgresql else "named")
        by_position = dialect(paramstyle="format" if is_postgresql else "qmark")
        insert = insert_into(connection, records)
        put = insert.on_conflict_do_update(
            index_elements=records.primary_key.columns,
            set_={column.name: insert.excluded[column.name] for column in _c if not column.primary_key},
        )
        self.get, self.delete, self.put = (
            str(each.compile(dialect=by_position))
            for each in (select(_c.body).where(*_AT_KEY), delete(records).where(*_AT_KEY), put)
        )
        self.matching = cache(self._compile)

    def _compile(self, wanted: _Wanted, conditions: tuple[str, ...], tags: int) -> _Statement:
        compiled = _matching(wanted, conditions, tags).compile(dialect=self._by_name)
        return _Statement(str(compiled), dict(compiled.params or {}))


_STATEMENTS: dict[str, _Statements] = {}


def _statements(connection: Connection) -> _Statements:
    if (name := connection.dialect.name) not in _STATEMENTS:
        _STATEMENTS[name] = _Statements(connection)
    return _STATEMENTS[name]


def _adapter(kind: type) -> TypeAdapter[Any]:
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return _ADAPTERS[kind]


def decode(kind: type[R], body: str | bytes) -> R:
    return cast("R", _adapter(kind).validator.validate_json(body))


def encode(record: object) -> str:
    return _adapter(type(record)).serializer.to_json(record).decode()


class StoredRecords:
    """One owner's records in one space."""

    def __init__(self, connection: Connection, space: int, owner: str) -> None:
        self._connection = connection
        self._statements = _statements(connection)
        self._space = space
        self._owner = owner

    def get(self, kind: type[R], key: str) -> R | None:
        rows = self._run(self._statements.get, (self._space, self._owner, kind.shelf, key))
        return decode(kind, rows[0][0]) if rows else None

    def find(self, kind: type[R], query: Query) -> list[R]:
        return [decode(kind, body) for body, _ in self._search("bodies", kind, query)]

    def earliest_due(self, kind: type[Record], limit: int) -> list[tuple[str, int]]:
        return self._search("dues", kind, EVERYTHING, limit=limit)

    def in_order(
        self, kind: type[R], query: Query, after: Position | None = None, *, newest_first: bool = False
    ) -> Iterator[R]:
        """Fetches and decodes little more than the caller reads."""
        first: _Wanted = "newest" if newest_first else "oldest"
        further: _Wanted = "earlier" if newest_first else "later"
        limit = FIRST_FETCH
        while True:
            start = {f"after_{number}": part for number, part in enumerate(after or ())}
            found = self._search(further if after else first, kind, query, limit=limit, **start)
            yield from (decode(kind, body) for body, _ in found)
            if len(found) < limit:
                return
            after, limit = position(decode(kind, found[-1][0])), limit * FETCH_GROWTH

    def readable(self, kind: type[R], query: Query) -> tuple[list[R], list[str]]:
        """For the audit, which must get past a damaged row: the records, and the damaged ones' keys."""
        found, damaged = [], []
        for body, key in self._search("ordered", kind, query):
            try:
                found.append(decode(kind, body))
            except ValidationError:
                damaged.append(key)
        return found, damaged

    def first_at(self, kind: type[Record], query: Query) -> int | None:
        at: int | None = self._search("first_at", kind, query)[0][0]
        return at

    def _search(self, wanted: _Wanted, kind: type[Record], query: Query, **values: object) -> list[Any]:
        conditions = {name: value for name in _CONDITIONS if (value := getattr(query, name)) is not None}
        tags = {f"tag_{number}": tag for number, tag in enumerate(query.tags)}
        statement = self._statements.matching(wanted, tuple(conditions), len(tags))
        where = {"space": self._space, "owner": self._owner, "shelf": kind.shelf}
        return self._run(statement.sql, {**statement.constants, **where, **conditions, **tags, **values})

    def _run(self, sql: str, values: Mapping[str, object] | tuple[object, ...]) -> list[Any]:
        try:
            cursor = self._connection.connection.cursor()
            cursor.execute(sql, values)
            return list(cursor.fetchall())
        except FAILURES as error:
            raise store_error(error) from None


def write_changes(connection: Connection, space: int, changes: Mapping[str, Changes]) -> None:
    removed, written = [], []
    for owner, owned in changes.items():
        for (kind, key), record in owned.items():
            if record is None:
                removed.append((space, owner, kind.shelf, key))
            else:
                written.append((owner, record))
    if removed:
        connection.exec_driver_sql(_statements(connection).delete, removed)
    write_records(connection, space, written)


def write_records(connection: Connection, space: int, owned: Iterable[tuple[str, Record]]) -> None:
    if rows := [(space, owner, record.shelf, *record.filing(), encode(record)) for owner, record in owned]:
        connection.exec_driver_sql(_statements(connection).put, rows)


def holding(connection: Connection, space: int, texts: Collection[str]) -> Iterator[tuple[str, Record]]:
    """The records in which any of these stands, with their owners. It reads the whole space."""
    found = rows_holding(
        connection, select(_c.owner, _c.shelf, _c.body).where(_c.space == space), _c.body, texts
    )
    return ((owner, decode(SHELVES[shelf], body)) for owner, shelf, body in found)


def shelved(connection: Connection, space: int, *kinds: type[Record]) -> Iterator[tuple[str, Record]]:
    """Every owner's records of these kinds."""
    wanted = _c.shelf.in_([kind.shelf for kind in kinds])
    found = select(_c.owner, _c.shelf, _c.body).where(_c.space == space, wanted)
    return ((owner, decode(SHELVES[shelf], body)) for owner, shelf, body in connection.execute(found))
