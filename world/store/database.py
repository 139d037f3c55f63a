"""A database that is open, and running work on it in threads."""

import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager
from typing import TypeAlias, TypeVar

import psycopg
import trio
from sqlalchemy import Connection, Engine, delete, select
from sqlalchemy.exc import PendingRollbackError, SQLAlchemyError

from townsfolk.memory.base.records import ArchiveError
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.store import leases
from townsfolk.world.store.schema import metadata, records, spaces, worlds

READERS = 4

T = TypeVar("T")
Transaction: TypeAlias = Connection
"""Outside the store it is only handed on, to the store's own functions."""


class StoreError(Unavailable, ArchiveError):
    pass


FAILURES = (SQLAlchemyError, sqlite3.Error, psycopg.Error, OSError)


def store_error(error: Exception) -> StoreError:
    if isinstance(error, PendingRollbackError):
        return StoreError("The store failed: the connection to the database is lost.")
    # Only the driver's first line: the rest, and SQLAlchemy's message, quote rows of players' speech.
    cause = str(getattr(error, "orig", error)).partition("\n")[0]
    return StoreError(f"The store failed: {cause.rstrip('.')}.")


@contextmanager
def store_errors() -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise store_error(error) from None


class Database:
    """A whole store, or the part of it that holds one world."""

    def __init__(
        self, writing: Engine, reading: Engine, instant: Connection, writers: int, server: str | None = None
    ) -> None:
        self._writing = writing
        self._reading = reading
        self.instant = instant
        """For the step's own reads by key, which take less time than a hop to a thread."""
        self.server = server
        """This process's id, where it may share the store with other servers."""
        self._writers = trio.CapacityLimiter(writers)
        self._readers = trio.CapacityLimiter(READERS)

    async def write(self, work: Callable[[Connection], T]) -> T:
        """One transaction, on disk when this returns."""
        return await transact(self._writing, work, self._writers)

    async def read(self, work: Callable[[Connection], T]) -> T:
        """Everything that `work` reads is from one moment, between two commits."""
        return await transact(self._reading, work, self._readers)

    def reading(self) -> AbstractContextManager[Connection]:
        """The same, for work that is in a thread already."""
        return self._reading.begin()

    @asynccontextmanager
    async def part_for(self, world: str) -> AsyncIterator["Database"]:
        """Of a world that exists. None is kept open, since another process may delete the world."""
        yield self

    async def add_world(self, world: str, fill: Callable[[Connection], None]) -> None:
        """Whole or not at all, and held by this server. It fails if there is such a world."""

        def add(connection: Connection) -> None:
            fill(connection)
            leases.hand_over(connection, world, None, self.server)

        await self.write(add)

    async def remove_world(self, world: str) -> None:
        """Whole or not at all. This server must hold it, and have closed it."""

        def remove(connection: Connection) -> None:
            ours = delete(worlds).where(
                worlds.c.id == world, worlds.c.holder.is_not_distinct_from(self.server)
            )
            if not connection.execute(ours).rowcount:
                raise StoreError(f"The world {world!r} has gone to another server. Send the request again.")
            its_spaces = select(spaces.c.id).where(spaces.c.world == world)
            connection.execute(delete(records).where(records.c.space.in_(its_spaces)))
            for table in (each for each in metadata.sorted_tables if "world" in each.c):
                connection.execute(delete(table).where(table.c.world == world))

        await self.write(remove)

    async def for_leases(self, work: Callable[[Connection], T]) -> T:
        """It waits for no world's work."""
        return await self.write(work)

    def mend(self) -> None:
        """Renew any lost connection. Call it when the database is known to be up."""

    async def purge(self) -> None:
        """Leave no deleted text in the database's files, where those are ours to rewrite."""

    async def shrink(self) -> None:
        """Give the room of deleted rows back to the disk, where the database does not see to that."""


async def transact(engine: Engine, work: Callable[[Connection], T], limiter: trio.CapacityLimiter) -> T:
    def run() -> T:
        with store_errors(), engine.begin() as connection:
            return work(connection)

    return await trio.to_thread.run_sync(run, limiter=limiter)
