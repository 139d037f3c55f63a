"""The store as one SQLite file, which one process holds."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import trio
from filelock import FileLock, Timeout
from sqlalchemy import URL, Engine, create_engine, event

from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.settings import Settings
from townsfolk.world.store.database import READERS, Database, StoreError, store_errors
from townsfolk.world.store.versions import check_version, migrate

CHECKPOINT_TRIES = 6
"""Each waits up to five seconds for those who read."""
CACHE_KIB = 32_000
LOG_BYTES_KEPT = 16 * 2**20
"""Otherwise the write-ahead log stays as large as the largest transaction ever made it."""


class SqliteDatabase(Database):
    async def purge(self) -> None:
        """Rewrite the file and empty its log.

        `secure_delete` is not enough: a page that was split or merged keeps copies of rows that moved away.
        """

        def rewrite() -> None:
            with store_errors(), self._writing.connect() as connection:
                cursor = connection.connection.cursor()
                cursor.execute("VACUUM")
                for _ in range(CHECKPOINT_TRIES):
                    cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                    ((is_busy, _, _),) = cursor.fetchall()
                    if not is_busy:
                        return
            raise StoreError("A long read keeps the store's log from being emptied. Send the request again.")

        await trio.to_thread.run_sync(rewrite, limiter=self._writers)


@contextmanager
def open_sqlite(path: Path, settings: Settings) -> Iterator[Database]:
    with ExitStack() as stack:
        try:
            with store_errors():
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{path}.lock", blocking=False))
                if path.exists():
                    _check(path, settings)
                writing, reading = _engine(path, transactions=True), _engine(path, transactions=True)
                plain = _engine(path, transactions=False)
                for engine in (writing, reading, plain):
                    stack.callback(engine.dispose)
                instant = stack.enter_context(plain.connect())
                instant.exec_driver_sql("PRAGMA journal_mode=WAL").all()
                with writing.begin() as connection:
                    migrate(connection)
        except StoreError as error:
            if isinstance(error.__context__, Timeout):
                raise Conflict(
                    f"{path} is in use by another Townsfolk process. Stop that one, or reach it with --url."
                ) from None
            raise StoreError(f"{path} cannot be opened, and was left as it is. {error}") from None
        yield SqliteDatabase(writing, reading, instant, writers=1)


def _engine(path: Path, *, transactions: bool) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), pool_size=READERS, pool_use_lifo=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # The driver would begin a transaction only before a write, leaving out reads and migrations.
        connection.isolation_level = None
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute(f"PRAGMA cache_size=-{CACHE_KIB}")
        connection.execute(f"PRAGMA journal_size_limit={LOG_BYTES_KEPT}")

    if transactions:
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def _check(path: Path, settings: Settings) -> None:
    """Read-only, so that a store which is damaged, or is not ours to change, stays as it was."""
    if not path.stat().st_size and settings.database is None:
        raise StoreError(
            "It is empty, as after a failed copy. Restore a backup, or remove it to start afresh."
        )
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))
    try:
        with engine.connect() as connection:
            check_version(connection)
            if (
                settings.check_store
                and (found := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok"
            ):
                raise StoreError(f"It is damaged ({' '.join(str(found).split())}). Restore a backup.")
    finally:
        engine.dispose()
