"""A save as one file: gzipped JSON Lines, with a header and then one record a line. It holds no vectors."""

import gzip
import io
import zlib
from collections.abc import Iterator
from zoneinfo import ZoneInfoNotFoundError

import orjson
from sqlalchemy import Connection

from townsfolk.memory.records import SHELVES, Record, Records
from townsfolk.world.answers import SaveView
from townsfolk.world.engine.clock import END_OF_TIME
from townsfolk.world.engine.roster import Roster
from townsfolk.world.engine.saves import save_view, space_of
from townsfolk.world.engine.state import Progress, Setup, progress_in
from townsfolk.world.errors import Invalid, NotFound
from townsfolk.world.store import rows
from townsfolk.world.store.world_store import WorldStore

FORMAT = "townsfolk-save"
VERSION = 1
LARGEST_FILE = 256 * 2**20
LARGEST_UNPACKED = 2 * 2**30
LONGEST_LINE = 64 * 2**20
COMPRESSION = 3
_CURE = "Send the bytes of GET /saves/{slot}/file unchanged."

Owned = list[tuple[str, Record]]


def pack(store: WorldStore, connection: Connection, slot: str) -> bytes:
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=COMPRESSION, mtime=0) as file:
        file.write(orjson.dumps({"format": FORMAT, "version": VERSION}) + b"\n")
        for owner, shelf, body in rows.bodies_in(connection, space_of(store, connection, slot)):
            file.write(
                orjson.dumps({"owner": owner, "shelf": shelf, "record": orjson.Fragment(body)}) + b"\n"
            )
    return packed.getvalue()


def unpack(content: bytes) -> Owned:
    """Every record is checked, so that a slot never holds something that cannot be loaded."""
    owned: Owned = []
    lines = _lines(content)
    try:
        _check_header(orjson.loads(next(lines, b"{}")))
        for line in lines:
            row = orjson.loads(line)
            owned.append((str(row["owner"]), rows.decode(SHELVES[row["shelf"]], orjson.dumps(row["record"]))))
    except (OSError, EOFError, zlib.error) as error:
        raise Invalid(f"This is not a whole save file ({error}). {_CURE}") from None
    except (ValueError, KeyError, TypeError):
        raise Invalid(f"The save file is damaged after {len(owned)} records. {_CURE}") from None
    _check_world(owned)
    return owned


def put_in_slot(store: WorldStore, connection: Connection, slot: str, owned: Owned) -> SaveView:
    space = store.space_for(connection, slot)
    rows.clear_space(connection, space)
    rows.write_records(connection, space, owned)
    return save_view(connection, slot, space)


def _lines(content: bytes) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
        while line := file.readline(LONGEST_LINE):
            if file.tell() > LARGEST_UNPACKED:
                raise Invalid(
                    f"This save unpacks to over {LARGEST_UNPACKED // 2**30} GiB, which is the limit."
                )
            yield line


def _check_header(header: object) -> None:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise Invalid(f"This is not a Townsfolk save file. {_CURE}")
    if header["version"] > VERSION:
        raise Invalid(
            f"This save has format version {header['version']}, from a newer Townsfolk. Upgrade Townsfolk."
        )


def _check_world(owned: Owned) -> None:
    records = Records()
    for owner, record in owned:
        if owner == rows.WORLD:
            records.put(record)
    if not (records.get(Setup, "") and records.get(Progress, "")) or progress_in(records).now > END_OF_TIME:
        raise Invalid(f"The save file lacks the world's settings or a usable clock. {_CURE}")
    try:
        roster = Roster(records)
        roster.calendar.iso(progress_in(records).now)
        for npc in roster.npc_ids():
            roster.profile(npc)
    except (ValueError, OverflowError, ZoneInfoNotFoundError, NotFound):
        raise Invalid(f"The save file's settings or definitions are damaged. {_CURE}") from None
