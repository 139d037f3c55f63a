"""Records as rows: reading one owner's, and writing changes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

import orjson
from pydantic import BaseModel, TypeAdapter, ValidationError
from sqlalchemy import Connection, Select, bindparam, delete, func, insert, literal, select, tuple_
from sqlalchemy.dialects.sqlite import insert as upsert

from townsfolk.memory.records import Changes, Query, R, Record
from townsfolk.world.store.database import store_errors
from townsfolk.world.store.schema import records

WORLD = ""
"""The owner of what belongs to no NPC: the cast, the clock, the timers and the journal."""

Position = tuple[int, int, str]

_c = records.c
_ON_SHELF = (_c.space == bindparam("space"), _c.owner == bindparam("owner"), _c.shelf == bindparam("shelf"))
_BODIES = select(_c.body).where(*_ON_SHELF)
_GET = _BODIES.where(_c.key == bindparam("key"))
_DUES = (
    select(_c.key, _c.due).where(*_ON_SHELF, _c.due.is_not(None)).order_by(_c.due).limit(bindparam("limit"))
)
_DELETE = delete(records).where(*_ON_SHELF, _c.key == bindparam("key"))
_PUT = upsert(records).on_conflict_do_update(
    index_elements=records.primary_key.columns,
    set_={column.name: upsert(records).excluded[column.name] for column in _c if not column.primary_key},
)


_ADAPTERS: dict[type[Record], TypeAdapter[Record]] = {}


def decode(kind: type[R], body: str | bytes) -> R:
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return cast("R", _ADAPTERS[kind].validate_json(body))


def encode(record: object) -> str:
    return orjson.dumps(record, default=_plain).decode()


def _plain(model: BaseModel) -> object:
    return model.model_dump(mode="json")


class StoredRecords:
    """One owner's records in one space."""

    def __init__(self, connection: Connection, space: int, owner: str) -> None:
        self._connection = connection
        self._where = {"space": space, "owner": owner}

    def get(self, kind: type[R], key: str) -> R | None:
        rows = self._rows(_GET, kind, key=key)
        return decode(kind, rows[0][0]) if rows else None

    def find(self, kind: type[R], query: Query) -> list[R]:
        return [decode(kind, body) for (body,) in self._rows(_matching(query), kind)]

    def earliest_due(self, kind: type[Record], limit: int) -> list[tuple[str, int]]:
        return [(key, due) for key, due in self._rows(_DUES, kind, limit=limit)]

    def in_order(self, kind: type[R], query: Query, after: Position | None = None) -> Iterator[R]:
        """Decodes only as far as the caller reads."""
        statement = _matching(query).order_by(_c.at, _c.turn, _c.key)
        if after:
            statement = statement.where(tuple_(_c.at, _c.turn, _c.key) > after)
        return (decode(kind, body) for (body,) in self._rows(statement, kind))

    def readable(self, kind: type[R], query: Query) -> tuple[list[R], list[str]]:
        """For the audit, which must get past a damaged row: the records, and the damaged ones' keys."""
        found, damaged = [], []
        for body, key in self._rows(
            _matching(query).add_columns(_c.key).order_by(_c.at, _c.turn, _c.key), kind
        ):
            try:
                found.append(decode(kind, body))
            except ValidationError:
                damaged.append(key)
        return found, damaged

    def first_at(self, kind: type[Record], query: Query) -> int | None:
        at: int | None = self._rows(_matching(query).with_only_columns(func.min(_c.at)), kind)[0][0]
        return at

    def _rows(self, statement: Select[*tuple[Any, ...]], kind: type[Record], **values: object) -> list[Any]:
        with store_errors():
            return list(self._connection.execute(statement, {**self._where, "shelf": kind.shelf, **values}))


def _matching(query: Query) -> Select[Any]:
    statement = _BODIES
    if query.subject is not None:
        statement = statement.where(_c.subject == query.subject)
    if query.tags:
        statement = statement.where(_c.tag.in_(query.tags))
    if query.since is not None:
        statement = statement.where(_c.at >= query.since)
    if query.until is not None:
        statement = statement.where(_c.at < query.until)
    if query.due_by is not None:
        statement = statement.where(_c.due <= query.due_by)
    return statement


def write_changes(connection: Connection, space: int, changes: Mapping[str, Changes]) -> None:
    every = [(owner, *change) for owner, owned in changes.items() for change in owned.items()]
    removed = [
        {"space": space, "owner": owner, "shelf": kind.shelf, "key": key}
        for owner, (kind, key), record in every
        if record is None
    ]
    if removed:
        connection.execute(_DELETE, removed)
    write_records(connection, space, ((owner, record) for owner, _, record in every if record))


def write_records(connection: Connection, space: int, owned: Iterable[tuple[str, Record]]) -> None:
    rows = [
        {
            "space": space,
            "owner": owner,
            "shelf": record.shelf,
            **record.filing()._asdict(),
            "body": encode(record),
        }
        for owner, record in owned
    ]
    if rows:
        connection.execute(_PUT, rows)


def clear_space(connection: Connection, space: int) -> None:
    connection.execute(delete(records).where(_c.space == space))


def copy_space(connection: Connection, source: int, target: int) -> None:
    clear_space(connection, target)
    copied = select(literal(target), *(column for column in _c if column is not _c.space)).where(
        _c.space == source
    )
    connection.execute(insert(records).from_select(list(_c), copied))


def bodies_in(connection: Connection, space: int) -> Iterator[tuple[str, str, str]]:
    """Owner, shelf and body of every record."""
    statement = (
        select(_c.owner, _c.shelf, _c.body).where(_c.space == space).order_by(_c.owner, _c.shelf, _c.key)
    )
    yield from connection.execute(statement)
