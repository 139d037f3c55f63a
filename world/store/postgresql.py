"""The store in a PostgreSQL database, which any number of servers share."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

import trio
from sqlalchemy import URL, Connection, Engine, create_engine, func, select

from townsfolk.world.store.database import FAILURES, READERS, Database, StoreError, store_errors, transact
from townsfolk.world.store.leases import new_server_id
from townsfolk.world.store.versions import check_version, migrate

WRITERS = 4
MIGRATION_LOCK = int.from_bytes(b"townsfo")
# A database that has gone silent must not hold a server for the minutes that TCP would wait.
_PATIENCE = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 5, "keepalives_interval": 2}

T = TypeVar("T")


class PostgresqlDatabase(Database):
    def __init__(
        self, server: str, writing: Engine, reading: Engine, plain: Engine, instant: Connection
    ) -> None:
        super().__init__(writing, reading, instant, WRITERS, server)
        self._plain = plain
        self._for_leases = trio.CapacityLimiter(1)

    async def for_leases(self, work: Callable[[Connection], T]) -> T:
        """Each statement stands alone, so a server that freezes holds no lock."""
        return await transact(self._plain, work, self._for_leases)

    def mend(self) -> None:
        """`instant` is in no pool, so nothing else renews it."""
        try:
            self.instant.connection.cursor().execute("SELECT 1")
        except FAILURES:
            self.instant.invalidate()
            self.instant.rollback()


@contextmanager
def open_postgresql(url: URL) -> Iterator[PostgresqlDatabase]:
    # Its connections bear it as their application name.
    server = new_server_id()
    with ExitStack() as stack:

        def engine(isolation: str, size: int, *options: str) -> Engine:
            settings = (*url.normalized_query.get("options", ()), *(f"-c {option}" for option in options))
            made = create_engine(
                url.set(drivername="postgresql+psycopg"),
                isolation_level=isolation,
                pool_size=size,
                pool_pre_ping=True,
                connect_args={name: value for name, value in _PATIENCE.items() if name not in url.query}
                | {"application_name": server, "client_encoding": "utf8", "options": " ".join(settings)},
            )
            stack.callback(made.dispose)
            return made

        # Every query has an index, but a plan that was made while the tables were small would not use it.
        by_index = "enable_seqscan=off", "jit=off"
        try:
            with store_errors():
                writing = engine("READ COMMITTED", WRITERS, *by_index)
                reading, plain = (
                    engine("REPEATABLE READ", READERS, *by_index),
                    engine("AUTOCOMMIT", 2, *by_index),
                )
                with writing.begin() as connection:
                    _prepare(connection)
                instant = stack.enter_context(plain.connect())
        except StoreError as error:
            shown = url.set(query={}).render_as_string(hide_password=True)
            raise StoreError(f"{shown} cannot be opened, and was left as it is. {error}") from None
        database = PostgresqlDatabase(server, writing, reading, plain, instant)
        stack.callback(database.mend)
        yield database


def _prepare(connection: Connection) -> None:
    if (encoding := connection.scalar(select(func.current_setting("server_encoding")))) != "UTF8":
        raise StoreError(f"Its encoding is {encoding}. Create it with --encoding UTF8.")
    if connection.scalar(select(func.current_setting("synchronous_commit"))) == "off":
        raise StoreError("With synchronous_commit off, a crash would lose acknowledged events. Turn it on.")
    connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    check_version(connection)
    migrate(connection)
