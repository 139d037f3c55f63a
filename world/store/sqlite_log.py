"""Copying an SQLite file's write-ahead log into it behind a large commit, while the world goes on.

A commit is safe once it is in the log. Left to itself, SQLite does the copying before it answers one.
"""

import threading
from collections.abc import Callable
from typing import TypeVar

import trio
from sqlalchemy import Connection, Engine

ROWS_OF_A_LARGE_COMMIT = 1000
PAGES_BEFORE_COPYING = 1000
"""SQLite's own, for a small commit."""
MOST_PAGES = 32_000
"""Then a large commit does the copying too, and so meets whatever has kept it from being done."""

T = TypeVar("T")


class LogCopier:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._is_due = False
        self._copying = threading.Lock()

    def watching(self, work: Callable[[Connection], T], connection: Connection) -> T:
        before = connection.connection.total_changes
        result = work(connection)
        self._is_due = connection.connection.total_changes - before >= ROWS_OF_A_LARGE_COMMIT
        pages = MOST_PAGES if self._is_due else PAGES_BEFORE_COPYING
        connection.exec_driver_sql(f"PRAGMA wal_autocheckpoint={pages}").all()
        return result

    def copy_if_due(self) -> None:
        if self._is_due and self._copying.acquire(blocking=False):
            trio.lowlevel.start_thread_soon(self._copy, lambda _: self._copying.release())

    def wait(self) -> None:
        with self._copying:
            pass

    def _copy(self) -> None:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
