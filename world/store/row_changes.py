"""Changes to records as rows, and writing those.

SQLAlchemy compiles each statement once, and the driver runs it with values in the order of the columns.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, Connection, bindparam, delete

from townsfolk.memory.base.records import ByShelf, Record
from townsfolk.memory.base.values import astuple
from townsfolk.world.store.dialects import by_position, insert_into
from townsfolk.world.store.packing import packer
from townsfolk.world.store.record_json import to_json
from townsfolk.world.store.schema import records

Row = tuple[Any, ...]
"""Values in the order of the table's columns."""

ROWS_IN_A_STATEMENT = 50
"""The driver gives up the GIL for each statement, and must then win it back."""

_OWNER = itemgetter(1)


class _Statements(NamedTuple):
    delete: str
    put: str
    put_many: str


_STATEMENTS: dict[str, _Statements] = {}


def _statements(connection: Connection) -> _Statements:
    def put(rows: int) -> ClauseElement:
        insert, columns = insert_into(connection, records), records.c
        blanks = [{each.name: bindparam(None, type_=each.type) for each in columns} for _ in range(rows)]
        return insert.values(blanks).on_conflict_do_update(
            index_elements=records.primary_key.columns,
            set_={each.name: insert.excluded[each.name] for each in columns if not each.primary_key},
        )

    if (name := connection.dialect.name) not in _STATEMENTS:
        removal = delete(records).where(*(each == bindparam(each.name) for each in records.primary_key))
        statements = removal, put(1), put(ROWS_IN_A_STATEMENT)
        _STATEMENTS[name] = _Statements(*(by_position(connection, each) for each in statements))
    return _STATEMENTS[name]


def write_changes(connection: Connection, space: int, changes: Mapping[str, ByShelf]) -> None:
    """By owner."""
    removed: list[Row] = []
    by_kind: dict[type[Record], tuple[list[str], list[Record]]] = defaultdict(lambda: ([], []))
    for owner, owned in changes.items():
        for kind, shelf in owned.items():
            owners, alike = by_kind[kind]
            for key, record in shelf.items():
                if record is None:
                    removed.append((space, owner, kind.shelf, key))
                else:
                    owners.append(owner)
                    alike.append(record)
    # Packed a shelf at a time and written an owner at a time, as that is what lies together in memory.
    written: list[Row] = []
    for owners, alike in by_kind.values():
        written += rows_of(space, owners, alike, map(to_json, alike)) if alike else ()
    if removed:
        connection.exec_driver_sql(_statements(connection).delete, sorted(removed, key=_OWNER))
    write_rows(connection, sorted(written, key=_OWNER))


def write_records(connection: Connection, space: int, owned: Iterable[tuple[str, Record]]) -> None:
    """Of two with one key, the later stands."""
    changes: dict[str, dict[type[Record], dict[str, Record]]] = {}
    for owner, record in owned:
        changes.setdefault(owner, {}).setdefault(type(record), {})[record.filing().key] = record
    write_changes(connection, space, changes)


def rows_of(space: int, owners: Sequence[str], alike: Sequence[Record], jsons: Iterable[bytes]) -> list[Row]:
    """For records of one shelf. Each pass does one thing to all, which keeps it in the processor's cache."""
    shelf, has_subject = alike[0].shelf, alike[0].sought_by_subject
    filings = [astuple(record.filing()) for record in alike]
    bodies = list(map(packer(shelf), list(jsons)))
    return [
        (
            space,
            owner,
            shelf,
            key,
            subject if has_subject else None,
            tag,
            at,
            turn,
            due,
            circle,
            None if target in (owner, subject) else target,
            words,
            body,
        )
        for owner, (key, subject, tag, at, turn, due, circle, target, words), body in zip(
            owners, filings, bodies, strict=True
        )
    ]


def write_rows(connection: Connection, rows: list[Row]) -> None:
    """Each has a key of its own."""
    statements = _statements(connection)
    whole = len(rows) - len(rows) % ROWS_IN_A_STATEMENT
    if whole:
        starts = range(0, whole, ROWS_IN_A_STATEMENT)
        values = [tuple(chain.from_iterable(rows[each : each + ROWS_IN_A_STATEMENT])) for each in starts]
        connection.exec_driver_sql(statements.put_many, values)
    if rows[whole:]:
        connection.exec_driver_sql(statements.put, rows[whole:])
