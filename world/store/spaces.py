"""Spaces: whole states of a world, the live one and its saves.

Saving costs the same however large the world is. A new save starts as an empty space, marked `copying`, that
stands for the live rows. Before a commit changes one of those, it puts the old row in the save, or a blank if
there was none. The rest are copied over in the background, and a save that was replaced is cleared in the
same way. All of this is in the store, so a crash loses nothing.
"""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from heapq import merge
from secrets import token_bytes

from sqlalchemy import (
    ColumnElement,
    Connection,
    Insert,
    bindparam,
    delete,
    exists,
    insert,
    literal,
    select,
    true,
    tuple_,
    update,
)

from townsfolk.memory.base.records import ByShelf
from townsfolk.memory.base.values import immutable
from townsfolk.world.store.dialects import insert_into
from townsfolk.world.store.packing import unpacked
from townsfolk.world.store.row_changes import Row
from townsfolk.world.store.schema import LIVE, records, spaces

REPLAY_BASE = "/replay"
"""The state from which the journal replays, when that is not the world's creation. No id holds a slash."""
_DISCARDED = "/discarded/"
ROWS_IN_A_STRIDE = 4000
BLANK = b""
MOST_DISCARDED = 2
"""Spaces that may wait to be cleared. Whoever discards one more does the clearing."""
BALLAST_BYTES = 2**20

Key = tuple[str, str, str]
"""Owner, shelf and key."""
FIRST_KEY: Key = ("", "", "")

_c = records.c
_KEY = (_c.owner, _c.shelf, _c.key)
_REST = tuple(column for column in _c if column is not _c.space)


@immutable
class Space:
    id: int
    slot: str
    copying: bool
    saved_at: str | None

    @property
    def is_save(self) -> bool:
        return self.slot != LIVE and not self.slot.startswith("/")

    @property
    def is_discarded(self) -> bool:
        return self.slot.startswith(_DISCARDED)


def spaces_of(connection: Connection, world: str) -> dict[str, Space]:
    """By slot."""
    columns = spaces.c
    found = select(columns.id, columns.slot, columns.copying, columns.saved_at).where(columns.world == world)
    return {row.slot: Space(*row) for row in connection.execute(found.order_by(columns.slot))}


def create(
    connection: Connection, world: str, slot: str, *, copying: bool = False, saved_at: str | None = None
) -> int:
    """An empty space, in place of any that has this slot."""
    discard(connection, world, slot)
    saved_at = saved_at or datetime.now(UTC).isoformat()
    made = insert(spaces).values(world=world, slot=slot, copying=copying, saved_at=saved_at)
    space: int = connection.execute(made.returning(spaces.c.id)).scalar_one()
    return space


def discard(connection: Connection, world: str, slot: str) -> None:
    found = spaces_of(connection, world)
    if space := found.get(slot):
        for earlier in [each for each in found.values() if each.is_discarded][MOST_DISCARDED - 1 :]:
            _clear(connection, earlier.id)
        renamed = update(spaces).values(slot=f"{_DISCARDED}{space.id}", copying=False)
        connection.execute(renamed.where(spaces.c.id == space.id))


def add_ballast(connection: Connection, world: str) -> None:
    slot, filler = "/ballast", token_bytes(BALLAST_BYTES)
    blank = dict.fromkeys((column.name for column in _KEY), "")
    space = create(connection, world, slot)
    connection.execute(insert(records).values(space=space, **blank, at=0, turn=0, body=filler))
    discard(connection, world, slot)


def keep_for_saves(connection: Connection, world: str, live: int, changes: Mapping[str, ByShelf]) -> None:
    """Call it before the changes are written."""
    for save in (each.id for each in spaces_of(connection, world).values() if each.copying):
        keep_rows(
            connection,
            live,
            save,
            [
                (owner, kind.shelf, key)
                for owner, owned in changes.items()
                for kind, shelf in owned.items()
                for key in shelf
            ],
        )


def keep_rows(connection: Connection, live: int, save: int, keys: list[Key]) -> None:
    if keys:
        at_key = (column == bindparam(f"its_{column.name}") for column in _KEY)
        named = [dict(zip((column.name for column in _KEY), key, strict=True)) for key in keys]
        connection.execute(
            _copying(connection, save, _c.space == live, *at_key),
            [{f"its_{name}": part for name, part in key.items()} for key in named],
        )
        blank = insert_into(connection, records).values(space=save, at=0, turn=0, body=BLANK)
        connection.execute(blank.on_conflict_do_nothing(), named)


def copy_stride(connection: Connection, live: int, save: int, after: Key) -> Key | None:
    """Returns where to go on from, or None when the save is whole."""
    if last := _copy_some(connection, live, save, after):
        return last
    connection.execute(delete(records).where(_c.space == save, _c.body == BLANK))
    connection.execute(update(spaces).values(copying=False).where(spaces.c.id == save))
    return None


def _copy_some(connection: Connection, source: int, target: int, after: Key) -> Key | None:
    later = (_c.space == source, tuple_(*_KEY) > after)
    last = connection.execute(
        select(*_KEY).where(*later).order_by(*_KEY).offset(ROWS_IN_A_STRIDE).limit(1)
    ).first()
    up_to = true() if last is None else tuple_(*_KEY) <= tuple(last)
    connection.execute(_copying(connection, target, *later, up_to))
    return None if last is None else (last.owner, last.shelf, last.key)


def clear_stride(connection: Connection, space: int) -> bool:
    """True when the space is gone."""
    some = select(*_KEY).where(_c.space == space).limit(ROWS_IN_A_STRIDE)
    if connection.execute(delete(records).where(_c.space == space, tuple_(*_KEY).in_(some))).rowcount:
        return False
    connection.execute(delete(spaces).where(spaces.c.id == space))
    return True


def settle(connection: Connection, world: str, *, clear: bool = False) -> None:
    """Finish all copying at once, for work that changes the live rows wholesale."""
    found = spaces_of(connection, world)
    for space in found.values():
        after: Key | None = FIRST_KEY if space.copying else None
        while after:
            after = copy_stride(connection, found[LIVE].id, space.id, after)
        if clear and space.is_discarded:
            _clear(connection, space.id)


def _clear(connection: Connection, space: int) -> None:
    while not clear_stride(connection, space):
        pass


def overwrite(connection: Connection, source: int, target: int) -> None:
    """The source must be whole."""
    connection.execute(delete(records).where(_c.space == target))
    after: Key | None = FIRST_KEY
    while after:
        after = _copy_some(connection, source, target, after)


def rows_in(connection: Connection, space: Space, live: int) -> Iterator[Row]:
    """Without their space, in an order that does not depend on how far it is copied."""
    wanted = select(*_REST).order_by(*_KEY).execution_options(yield_per=ROWS_IN_A_STRIDE)
    own = connection.execute(wanted.where(_c.space == space.id, _c.body != BLANK))
    kept = records.alias("kept").c
    is_kept = exists().where(kept.space == space.id, *(kept[column.name] == column for column in _KEY))
    uncopied = connection.execute(wanted.where(_c.space == live, ~is_kept)) if space.copying else ()
    yield from merge(map(tuple, own), map(tuple, uncopied))


def bodies_in(connection: Connection, space: Space, live: int) -> Iterator[tuple[str, str, bytes]]:
    """The owner, shelf and JSON of every record."""
    for owner, shelf, *_, body in rows_in(connection, space, live):
        yield owner, shelf, unpacked(shelf, body)


def _copying(connection: Connection, target: int, *where: ColumnElement[bool]) -> Insert:
    copied = select(literal(target), *_REST).where(*where)
    return insert_into(connection, records).from_select(list(_c), copied).on_conflict_do_nothing()
