"""Measures taken past the product: bare mailboxes with a bare commit, the bare embedder, a store's size."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import orjson
import psycopg
import trio

from townsfolk.tools.benchmarks.targets.figures import seconds_for
from townsfolk.tools.benchmarks.targets.workload import Json
from townsfolk.tools.scratch import configured_embedder
from townsfolk.world.api.requests import LARGEST_BATCH

MAILBOX_SIZE = 64
LINES_ALONE = 30
_TABLES = """
PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;
CREATE TABLE events (id TEXT PRIMARY KEY, body BLOB);
CREATE TABLE memories (npc TEXT, event TEXT, body BLOB, PRIMARY KEY (npc, event));
"""


def bare_event_rate(events: Sequence[Json], npcs: int, folder: Path) -> float:
    """Each batch is parsed, delivered to a task for each NPC, and stored as two rows an event."""
    batches = [
        orjson.dumps(events[start : start + LARGEST_BATCH]) for start in range(0, len(events), LARGEST_BATCH)
    ]
    with closing(sqlite3.connect(folder / "floor.db")) as store:
        store.executescript(_TABLES)
        return len(events) / trio.run(_deliver_and_store, batches, npcs, store)


async def _deliver_and_store(batches: list[bytes], npcs: int, store: sqlite3.Connection) -> float:
    perceived: list[tuple[object, object, bytes]] = []

    async def actor(mailbox: trio.MemoryReceiveChannel[Json]) -> None:
        async for event in mailbox:
            perceived.append((event["target"], event["id"], orjson.dumps(event)))

    async with trio.open_nursery() as nursery:
        slots = {}
        for npc in range(npcs):
            slots[f"n{npc}"], mailbox = trio.open_memory_channel[Json](MAILBOX_SIZE)
            nursery.start_soon(actor, mailbox)
        await trio.lowlevel.checkpoint()
        start = trio.current_time()
        for events in map(orjson.loads, batches):
            for event in events:
                try:
                    slots[event["target"]].send_nowait(event)
                except trio.WouldBlock:
                    await slots[event["target"]].send(event)
            while len(perceived) < len(events):
                await trio.lowlevel.checkpoint()
            with store:
                store.executemany("INSERT INTO events VALUES (?, ?)", (row[1:] for row in perceived))
                store.executemany("INSERT INTO memories VALUES (?, ?, ?)", perceived)
            perceived.clear()
        seconds = trio.current_time() - start
        nursery.cancel_scope.cancel()
    return seconds


def size_of_store(database: str | None, folder: Path) -> int:
    if database:
        with psycopg.connect(database.replace("+psycopg", "")) as connection:
            ((size,),) = connection.execute("SELECT pg_database_size(current_database())")
            return int(size)
    return sum(map(_size_of_file, folder.rglob("*.db")))


def _size_of_file(file: Path) -> int:
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as store:
        ((size,),) = store.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return int(size)


@dataclass(frozen=True, slots=True)
class EmbedderFloor:
    lines_a_second: float
    """In one call."""
    seconds_for_one: float


def bare_embedder(lines: Sequence[str]) -> EmbedderFloor:
    with closing(configured_embedder()) as embedder:

        def seconds(texts: Sequence[str]) -> float:
            return seconds_for(lambda: embedder.embed(texts))

        seconds(lines[:LINES_ALONE])
        return EmbedderFloor(
            len(lines) / seconds(lines), median(seconds([line]) for line in lines[:LINES_ALONE])
        )
