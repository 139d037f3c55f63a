"""Opening the database, and running work on it in threads."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import trio
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from townsfolk.memory.records import ArchiveError
from townsfolk.world.errors import Conflict, Invalid, Unavailable
from townsfolk.world.settings import Settings

FILE_NAME = "townsfolk.db"
READERS = 4
CHECKPOINT_TRIES = 6
"""Each waits up to five seconds for those who read."""
CACHE_KIB = 32_000

T = TypeVar("T")


class StoreError(Unavailable, ArchiveError):
    pass


FAILURES = (SQLAlchemyError, sqlite3.Error, OSError)


def store_error(error: Exception) -> StoreError:
    # Only the driver's own words: SQLAlchemy's message quotes the rows, and with them players' speech.
    return StoreError(f"The store failed: {getattr(error, 'orig', error)}.")


@contextmanager
def store_errors() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise store_error(error) from None


class Database:
    def __init__(self, engine: Engine, writer: Connection, instant: Connection) -> None:
        self._engine = engine
        self._writer = writer
        self.instant = instant
        """For the step's own reads by key, which take less time than a hop to a thread."""
        self._one_writer = trio.CapacityLimiter(1)
        self._readers = trio.CapacityLimiter(READERS)

    async def write(self, work: Callable[[Connection], T]) -> T:
        """One transaction, on disk when this returns."""

        def transact() -> T:
            with store_errors(), self._writer.begin():
                return work(self._writer)

        return await trio.to_thread.run_sync(transact, limiter=self._one_writer)

    async def purge(self) -> None:
        """Rewrite the file and empty its log, so that no deleted text is left in either.

        `secure_delete` is not enough: a page that was split or merged keeps copies of rows that moved away.
        """

        def rewrite() -> None:
            with store_errors():
                cursor = self._writer.connection.cursor()
                cursor.execute("VACUUM")
                for _ in range(CHECKPOINT_TRIES):
                    cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                    ((is_busy, _, _),) = cursor.fetchall()
                    if not is_busy:
                        return
            raise StoreError("A long read keeps the store's log from being emptied. Send the request again.")

        await trio.to_thread.run_sync(rewrite, limiter=self._one_writer)

    async def read(self, work: Callable[[Connection], T]) -> T:
        """Everything that `work` reads is from one moment, between two commits."""

        def look() -> T:
            with store_errors(), self._engine.begin() as connection:
                return work(connection)

        return await trio.to_thread.run_sync(look, limiter=self._readers)


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    path = store_path(settings)
    with ExitStack() as stack:
        try:
            with store_errors():
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{path}.lock", blocking=False))
                if path.exists():
                    _check(path, settings)
                engine, plain = _engine(path, transactions=True), _engine(path, transactions=False)
                stack.callback(engine.dispose)
                stack.callback(plain.dispose)
                writer, instant = stack.enter_context(engine.connect()), stack.enter_context(plain.connect())
                instant.exec_driver_sql("PRAGMA journal_mode=WAL").all()
                _migrate(writer)
        except StoreError as error:
            if isinstance(error.__context__, Timeout):
                raise Conflict(
                    f"{path} is in use by another Townsfolk process. Stop that one, or reach it with --url."
                ) from None
            raise StoreError(f"{path} cannot be opened, and was left as it is. {error}") from None
        yield Database(engine, writer, instant)


def store_path(settings: Settings) -> Path:
    if settings.database is None:
        return settings.data.resolve() / FILE_NAME
    try:
        url = make_url(settings.database)
    except ArgumentError:
        raise Invalid("The database is not a URL. Write it like sqlite:///game.db.") from None
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise Invalid(
            "This version stores its worlds in an SQLite file only. Write sqlite:///game.db, or use --data."
        )
    return Path(url.database or "").resolve()


def _engine(path: Path, *, transactions: bool) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), pool_size=READERS + 1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # The driver would begin a transaction only before a write, leaving out reads and migrations.
        connection.isolation_level = None
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute(f"PRAGMA cache_size=-{CACHE_KIB}")

    if transactions:
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def _alembic() -> Config:
    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    return config


def _check(path: Path, settings: Settings) -> None:
    """Read-only, so that a store which is damaged, or is not ours to change, stays as it was."""
    if not path.stat().st_size and settings.database is None:
        raise StoreError(
            "It is empty, as after a failed copy. Restore a backup, or remove it to start afresh."
        )
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))
    try:
        with engine.connect() as connection:
            _check_version(connection)
            if (
                settings.check_store
                and (found := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok"
            ):
                raise StoreError(f"It is damaged ({' '.join(str(found).split())}). Restore a backup.")
    finally:
        engine.dispose()


def _check_version(connection: Connection) -> None:
    version = MigrationContext.configure(connection).get_current_revision()
    if version is None and inspect(connection).get_table_names():
        raise StoreError("It is some other program's database. Choose another folder.")
    known = {script.revision for script in ScriptDirectory.from_config(_alembic()).walk_revisions()}
    if version is not None and version not in known:
        raise StoreError(f"It has schema version {version}, from a newer Townsfolk. Upgrade Townsfolk.")


def _migrate(connection: Connection) -> None:
    config = _alembic()
    config.attributes["connection"] = connection
    with connection.begin():
        command.upgrade(config, "head")
