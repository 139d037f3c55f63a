"""Reading records from their rows.

These statements run several times for each event. SQLAlchemy compiles each once, and the driver runs it:
going through SQLAlchemy every time costs several times as much as the query.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Literal, cast

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Connection,
    bindparam,
    func,
    select,
    tuple_,
)
from sqlalchemy.engine.default import DefaultDialect

from townsfolk.memory.base.records import EVERYTHING, SHELVES, Query, R, Record, position
from townsfolk.memory.base.values import immutable
from townsfolk.world.store.database import FAILURES, store_error
from townsfolk.world.store.dialects import POSTGRESQL, by_position
from townsfolk.world.store.packing import search_for, unpacked
from townsfolk.world.store.record_json import checked, decode
from townsfolk.world.store.schema import records

WORLD = ""
"""The owner of what belongs to no NPC: the cast, the clock, the timers and the journal."""

Position = tuple[int, int, str]
_Wanted = Literal[
    "bodies", "ordered", "first_at", "dues", "keys", "newest_keys", "oldest", "newest", "later", "earlier"
]
"""The last seven take a `limit`, and the last two a position to go on from."""

FIRST_FETCH = 256
FETCH_GROWTH = 8
"""Each fetch sorts the shelf afresh, so a long read should take few."""
QUERIES_AT_HAND = 256
"""All the NPCs of one night ask the same."""
ROWS_IN_A_FETCH = 1000
KEYS_IN_A_QUERY = 50


_c = records.c
_ON_SHELF = (_c.space == bindparam("space"), _c.owner == bindparam("owner"), _c.shelf == bindparam("shelf"))
_AT_KEY = (*_ON_SHELF, _c.key == bindparam("key"))
_CONDITIONS = {
    "subject": _c.subject == bindparam("subject"),
    "since": _c.at >= bindparam("since"),
    "until": _c.at < bindparam("until"),
    "due_by": _c.due <= bindparam("due_by"),
    "circle": _c.circle == bindparam("circle"),
    "target": _c.target == bindparam("target"),
    "word": _c.words.contains(bindparam("word")),
}
_INDEXES = {"subject": "subject", "due_by": "due", "circle": "circle", "target": "target"}


@immutable
class _Statement:
    sql: str
    constants: dict[str, Any]


def _matching(wanted: _Wanted, conditions: tuple[str, ...], tags: int) -> ClauseElement:
    where = [*_ON_SHELF, *(_CONDITIONS[name] for name in conditions)]
    if tags:
        where.append(_c.tag.in_([bindparam(f"tag_{number}") for number in range(tags)]))
    if wanted == "first_at":
        return select(func.min(_c.at)).where(*where)
    if wanted == "keys":
        return select(_c.key).where(*where).limit(bindparam("limit"))
    if wanted == "dues":
        return (
            select(_c.key, _c.due)
            .where(*where, _c.due.is_not(None))
            .order_by(_c.due)
            .limit(bindparam("limit"))
        )
    order = (_c.at, _c.turn, _c.key)
    statement = (select(_c.key) if wanted == "newest_keys" else select(_c.body, _c.key)).where(*where)
    if wanted in ("bodies", "ordered"):
        return statement if wanted == "bodies" else statement.order_by(*order)
    here, start = tuple_(*order), tuple_(*(bindparam(f"after_{number}") for number in range(len(order))))
    if wanted in ("later", "earlier"):
        statement = statement.where(here > start if wanted == "later" else here < start)
    sorting = order if wanted in ("oldest", "later") else tuple(column.desc() for column in order)
    return statement.order_by(*sorting).limit(bindparam("limit"))


def _shelves() -> ClauseElement:
    """It skips from each shelf to the next, and so reads one row of each."""
    owned = _ON_SHELF[:2]
    first = select(func.min(_c.shelf).label("name")).where(*owned).cte(recursive=True)
    following = select(func.min(_c.shelf)).where(*owned, _c.shelf > first.c.name).scalar_subquery()
    return select(first.union_all(select(following).where(first.c.name.is_not(None))))


class _Statements:
    """In one database's dialect. Those that run most take their values in the order of the columns."""

    def __init__(self, connection: Connection) -> None:
        is_postgresql = connection.dialect.name == POSTGRESQL
        dialect = cast("type[DefaultDialect]", type(connection.dialect))
        self._by_name = dialect(paramstyle="pyformat" if is_postgresql else "named")
        some_keys = _c.key.in_([bindparam(f"key_{number}") for number in range(KEYS_IN_A_QUERY)])
        self.get = by_position(connection, select(_c.body).where(*_AT_KEY))
        self.among = by_position(connection, select(_c.key).where(*_ON_SHELF, some_keys))
        self.shelves = str(_shelves().compile(dialect=self._by_name))
        self._compiled = cache(self._compile)
        self.matching = lru_cache(QUERIES_AT_HAND)(self._bind)

    def _bind(self, wanted: _Wanted, shelf: str, query: Query) -> tuple[str, dict[str, object]]:
        conditions = {name: value for name in _CONDITIONS if (value := getattr(query, name)) is not None}
        tags = {f"tag_{number}": tag for number, tag in enumerate(query.tags)}
        statement = self._compiled(wanted, tuple(conditions), len(tags))
        return statement.sql, {**statement.constants, "shelf": shelf, **conditions, **tags}

    def _compile(self, wanted: _Wanted, conditions: tuple[str, ...], tags: int) -> _Statement:
        compiled = _matching(wanted, conditions, tags).compile(dialect=self._by_name)
        sql = str(compiled)
        index = (
            "due"
            if wanted == "dues"
            else next((_INDEXES[each] for each in conditions if each in _INDEXES), None)
        )
        if index and self._by_name.name != POSTGRESQL:
            # Its planner would rather read the whole shelf, since that lies in the order of the key.
            sql = sql.replace("FROM records", f"FROM records INDEXED BY records_by_{index}")
        return _Statement(sql, dict(compiled.params or {}))


_STATEMENTS: dict[str, _Statements] = {}


def _statements(connection: Connection) -> _Statements:
    if (name := connection.dialect.name) not in _STATEMENTS:
        _STATEMENTS[name] = _Statements(connection)
    return _STATEMENTS[name]


def _read(kind: type[R], body: bytes) -> R:
    return decode(kind, unpacked(kind.shelf, body))


class StoredRecords:
    """One owner's records in one space."""

    __slots__ = ("_connection", "_owner", "_space", "_statements")

    def __init__(self, connection: Connection, space: int, owner: str) -> None:
        self._connection = connection
        self._statements = _statements(connection)
        self._space = space
        self._owner = owner

    def get(self, kind: type[R], key: str) -> R | None:
        rows = self._run(self._statements.get, (self._space, self._owner, kind.shelf, key))
        return _read(kind, rows[0][0]) if rows else None

    def find(self, kind: type[R], query: Query) -> list[R]:
        if query.word and query.latest:
            # Asked for bodies, SQLite fetches each row of the circle before it looks at the words.
            keys = self._search("newest_keys", kind, query, limit=query.latest)
            return [record for (key,) in keys if (record := self.get(kind, key))]
        found = self._search("newest" if query.latest else "bodies", kind, query, limit=query.latest)
        return [_read(kind, body) for body, _ in found]

    def shelves(self) -> set[str]:
        found = self._run(self._statements.shelves, {"space": self._space, "owner": self._owner})
        return {shelf for (shelf,) in found if shelf}

    def keys(self, kind: type[Record], limit: int) -> set[str]:
        return {key for (key,) in self._search("keys", kind, EVERYTHING, limit=limit)}

    def among(self, kind: type[Record], keys: Sequence[str]) -> set[str]:
        found, shelf = set[str](), (self._space, self._owner, kind.shelf)
        for start in range(0, len(keys), KEYS_IN_A_QUERY):
            some = keys[start : start + KEYS_IN_A_QUERY]
            padding = [None] * (KEYS_IN_A_QUERY - len(some))
            found.update(key for (key,) in self._run(self._statements.among, (*shelf, *some, *padding)))
        return found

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
            yield from (_read(kind, body) for body, _ in found)
            if len(found) < limit:
                return
            after, limit = position(_read(kind, found[-1][0])), limit * FETCH_GROWTH

    def readable(self, kind: type[R], query: Query) -> tuple[list[R], list[str]]:
        """For the audit, which must get past a damaged row: the records, and the damaged ones' keys."""
        found, damaged = [], []
        for body, key in self._search("ordered", kind, query):
            try:
                found.append(checked(kind, unpacked(kind.shelf, body)))
            except ValueError:
                damaged.append(key)
        return found, damaged

    def first_at(self, kind: type[Record], query: Query) -> int | None:
        at: int | None = self._search("first_at", kind, query)[0][0]
        return at

    def _search(self, wanted: _Wanted, kind: type[Record], query: Query, **values: object) -> list[Any]:
        sql, fixed = self._statements.matching(wanted, kind.shelf, query)
        return self._run(sql, {**fixed, "space": self._space, "owner": self._owner, **values})

    def _run(self, sql: str, values: Mapping[str, object] | tuple[object, ...]) -> list[Any]:
        try:
            driver: Any = self._connection.connection.driver_connection
            return cast("list[Any]", driver.execute(sql, values).fetchall())
        except FAILURES as error:
            raise store_error(error) from None


def holding(connection: Connection, space: int, texts: Collection[str]) -> Iterator[tuple[str, Record]]:
    """The records in which any of these stands, with their owners. It reads the whole space."""
    sought = search_for(texts)
    for owner, shelf, json in _scan(connection, _c.space == space):
        if sought(json):
            yield owner, decode(SHELVES[shelf], json)


def shelved(connection: Connection, space: int, *kinds: type[Record]) -> Iterator[tuple[str, Record]]:
    """Every owner's records of these kinds."""
    found = _scan(connection, _c.space == space, _c.shelf.in_([kind.shelf for kind in kinds]))
    return ((owner, decode(SHELVES[shelf], json)) for owner, shelf, json in found)


def _scan(connection: Connection, *where: ColumnElement[bool]) -> Iterator[tuple[str, str, bytes]]:
    found = select(_c.owner, _c.shelf, _c.body).where(*where).execution_options(yield_per=ROWS_IN_A_FETCH)
    with connection.execute(found) as rows:
        yield from ((owner, shelf, unpacked(shelf, body)) for owner, shelf, body in rows)
