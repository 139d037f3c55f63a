"""Copying an SQLite file's write-ahead log into it, while the world goes on.

A commit is safe once it is in the log. Left to itself, SQLite would do the copying before it answers one.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from sqlalchemy import Connection, Engine

ROWS_BETWEEN_COPIES = 2000
MOST_PAGES_IN_THE_LOG = 8000
"""At this size a commit does the copying after all, and meets whatever has kept it from being done."""

_copiers = ThreadPoolExecutor(thread_name_prefix="log copier")


class LogCopier:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rows = 0
        self._copying: Future[None] | None = None

    @contextmanager
    def counting(self, connection: Connection) -> Iterator[None]:
        before = connection.connection.total_changes
        yield
        self._rows += connection.connection.total_changes - before

    def copy_if_due(self) -> None:
        if self._rows >= ROWS_BETWEEN_COPIES and (self._copying is None or self._copying.done()):
            self._rows, self._copying = 0, _copiers.submit(self._copy)

    def wait(self) -> None:
        if self._copying:
            wait([self._copying])

    def _copy(self) -> None:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
