"""A save as one file: gzipped JSON Lines, with a header and then one record a line. It holds no vectors."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from zoneinfo import ZoneInfoNotFoundError

import orjson

from townsfolk.memory.base.records import SHELVES, Record, Records
from townsfolk.memory.base.values import astuple
from townsfolk.world.api.answers import SaveView
from townsfolk.world.api.errors import Invalid, NotFound
from townsfolk.world.core.clock import END_OF_TIME
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Progress, Setup, progress_in
from townsfolk.world.saves.slots import save_in, save_view
from townsfolk.world.store import record_json, row_changes, rows, spaces
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore

FORMAT = "townsfolk-save"
VERSION = 1
LARGEST_FILE = 256 * 2**20
LARGEST_UNPACKED = 2 * 2**30
LONGEST_LINE = 64 * 2**20
COMPRESSION = 3
_CURE = "Send the bytes of GET /saves/{slot}/file unchanged."

Owned = list[tuple[str, Record]]


def pack(store: WorldStore, connection: Transaction, slot: str) -> bytes:
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=COMPRESSION, mtime=0) as file:
        file.write(orjson.dumps({"format": FORMAT, "version": VERSION}) + b"\n")
        for owner, shelf, body in spaces.bodies_in(connection, save_in(store, connection, slot), store.live):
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
            owned.append(owned_record(row))
    except (OSError, EOFError, zlib.error) as error:
        raise Invalid(f"This is not a whole save file ({error}). {_CURE}") from None
    except (ValueError, KeyError, TypeError):
        raise Invalid(f"The save file is damaged after {len(owned)} records. {_CURE}") from None
    if not is_whole_world(record for owner, record in owned if owner == rows.WORLD):
        raise Invalid(f"The save file lacks the world's settings or clock, or they are damaged. {_CURE}")
    return owned


def owned_record(row: Mapping[str, Any]) -> tuple[str, Record]:
    """Raises ValueError, KeyError or TypeError if it is damaged."""
    record = record_json.checked(SHELVES[row["shelf"]], orjson.dumps(row["record"]))
    # The store's integers have 64 bits, as orjson's have.
    orjson.dumps(astuple(record.filing()), option=orjson.OPT_STRICT_INTEGER)
    return str(row["owner"]), record


def put_in_slot(store: WorldStore, connection: Transaction, slot: str, owned: Owned) -> SaveView:
    row_changes.write_records(connection, spaces.create(connection, store.id, slot), owned)
    return save_view(store, connection, slot)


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


def is_whole_world(owned_by_world: Iterable[Record]) -> bool:
    records = Records()
    for record in owned_by_world:
        records.put(record)
    records.keep()
    if not (records.get(Setup, "") and records.get(Progress, "")) or progress_in(records).now > END_OF_TIME:
        return False
    try:
        roster = Roster(records)
        roster.calendar.iso(progress_in(records).now)
        for npc in roster.npc_ids():
            roster.profile(npc)
    except (ValueError, OverflowError, OSError, ZoneInfoNotFoundError, NotFound):
        return False
    return True
