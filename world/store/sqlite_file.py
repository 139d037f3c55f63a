"""One SQLite file of a store."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import NoneType
from typing import TypeVar

import trio
from sqlalchemy import URL, Connection, Engine, create_engine, event

from townsfolk.world.store.database import READERS, Database, StoreError, store_errors
from townsfolk.world.store.sqlite_log import LogCopier
from townsfolk.world.store.versions import check_version, create_tables

CHECKPOINT_TRIES = 6
"""Each waits up to five seconds for those who read."""
CACHE_KIB = 32_000
LOG_BYTES_KEPT = 16 * 2**20
"""Otherwise the write-ahead log stays as large as the largest transaction ever made it."""
CONNECTIONS_KEPT = 2
PAGES_FREED_AT_ONCE = 1000
_OPENING = "opens_with"
_LOCKING = "BEGIN IMMEDIATE"
"""It takes the lock at once: a transaction that has read cannot wait for another process's."""
_SCRATCH_IN_MEMORY = "PRAGMA temp_store=MEMORY"
"""SQLite notes how to undo each statement of many rows. No write may handle a whole world in one, then."""
_SCRATCH_ON_DISK = "PRAGMA temp_store=FILE"

T = TypeVar("T")

# Half of a row's values are NULL, and without an adapter the driver searches for one each time.
sqlite3.register_adapter(NoneType, dict[None, None]().get)


class SqliteFile(Database):
    def __init__(self, path: Path, server: str | None = None) -> None:
        self._engine = engine_for(path)
        instant = self._engine.connect()
        instant.exec_driver_sql("PRAGMA journal_mode=WAL").all()
        reading = _opening_with(self._engine, _SCRATCH_ON_DISK, "BEGIN")
        writing = _opening_with(self._engine, _SCRATCH_IN_MEMORY, _LOCKING)
        super().__init__(writing, reading, instant, 1, server)
        self._log = LogCopier(self._engine)

    async def write(self, work: Callable[[Connection], T]) -> T:
        result = await super().write(partial(self._log.watching, work))
        self._log.copy_if_due()
        return result

    def close(self) -> None:
        self._log.wait()
        self.instant.close()
        self._engine.dispose()

        @event.listens_for(self._engine, "do_connect")
        def refuse(*_: object) -> None:
            # A read that comes late would otherwise create the file of a deleted world anew.
            raise StoreError("The world has been closed. Send the request again.")

    async def purge(self) -> None:
        """Rewrite the file and empty its log.

        `secure_delete` is not enough: a page that was split or merged keeps copies of rows that moved away.
        """

        def rewrite() -> None:
            self._log.wait()
            with store_errors(), self._engine.connect() as connection:
                connection.exec_driver_sql(_SCRATCH_ON_DISK)
                connection.exec_driver_sql("VACUUM")
                for _ in range(CHECKPOINT_TRIES):
                    if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                        return
            raise StoreError("A long read keeps the store's log from being emptied. Send the request again.")

        await trio.to_thread.run_sync(rewrite, limiter=self._writers)

    async def shrink(self) -> None:
        def free_some() -> bool:
            self._log.wait()
            with store_errors(), self._engine.connect() as connection:
                before = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
                # As a script, since the driver would otherwise stop after one page.
                connection.connection.executescript(f"PRAGMA incremental_vacuum({PAGES_FREED_AT_ONCE})")
                # The file is cut only when the log is copied into it.
                connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
                return bool(0 < connection.exec_driver_sql("PRAGMA freelist_count").scalar_one() < before)

        while await trio.to_thread.run_sync(free_some, limiter=self._writers):
            pass


def engine_for(path: Path) -> Engine:
    """Each of its statements stands alone."""
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, pool_size=CONNECTIONS_KEPT, max_overflow=2 * READERS, pool_use_lifo=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # The driver would begin a transaction only before a write, leaving out reads and migrations.
        connection.isolation_level = None
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute(f"PRAGMA cache_size=-{CACHE_KIB}")
        connection.execute(f"PRAGMA journal_size_limit={LOG_BYTES_KEPT}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        for statement in connection.get_execution_options().get(_OPENING, ()):
            connection.exec_driver_sql(statement)

    return engine


def for_writing(engine: Engine) -> Engine:
    return _opening_with(engine, _LOCKING)


def _opening_with(engine: Engine, *statements: str) -> Engine:
    return engine.execution_options(**{_OPENING: statements})


@contextmanager
def filling(path: Path, attached: Path | None = None) -> Iterator[Connection]:
    """A new file, in one transaction. It replaces what an earlier try has left."""
    for leftover in (path, path.with_name(f"{path.name}-journal")):
        leftover.unlink(missing_ok=True)
    engine = engine_for(path)
    try:
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA auto_vacuum=INCREMENTAL")
            if attached:
                connection.exec_driver_sql("ATTACH DATABASE ? AS attached", (str(attached),))
            connection.exec_driver_sql("BEGIN")
            create_tables(connection)
            yield connection
            connection.commit()
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    finally:
        engine.dispose()


@contextmanager
def read_only(path: Path) -> Iterator[Connection]:
    """So that a file which is damaged, or is not ours to change, stays as it was."""
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))
    try:
        with engine.connect() as connection:
            yield connection
    finally:
        engine.dispose()


def check(connection: Connection, *, thoroughly: bool) -> bool:
    """Whether its schema is up to date."""
    is_current = check_version(connection)
    if thoroughly and (found := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
        raise StoreError(f"It is damaged ({' '.join(str(found).split())}). Restore a backup.")
    return is_current
