"""A database that is open, and running work on it in threads."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

import psycopg
import trio
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import PendingRollbackError, SQLAlchemyError

from townsfolk.memory.base.records import ArchiveError
from townsfolk.world.api.errors import Unavailable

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
    def __init__(self, writing: Engine, reading: Engine, instant: Connection, writers: int) -> None:
        self._writing = writing
        self._reading = reading
        self.instant = instant
        """For the step's own reads by key, which take less time than a hop to a thread."""
        self._writers = trio.CapacityLimiter(writers)
        self._readers = trio.CapacityLimiter(READERS)

    async def write(self, work: Callable[[Connection], T]) -> T:
        """One transaction, on disk when this returns."""
        return await transact(self._writing, work, self._writers)

    async def read(self, work: Callable[[Connection], T]) -> T:
        """Everything that `work` reads is from one moment, between two commits."""
        return await transact(self._reading, work, self._readers)

    async def purge(self) -> None:
        """Leave no deleted text in the database's files, where those are ours to rewrite."""


async def transact(engine: Engine, work: Callable[[Connection], T], limiter: trio.CapacityLimiter) -> T:
    def run() -> T:
        with store_errors(), engine.begin() as connection:
            return work(connection)

    return await trio.to_thread.run_sync(run, limiter=limiter)
