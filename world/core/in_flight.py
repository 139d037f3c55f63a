"""Requests under way in a world or at another server, which must not outlast it."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio

from townsfolk.world.core.signals import Signal


class InFlight:
    def __init__(self) -> None:
        self._scopes: set[trio.CancelScope] = set()
        self._left = Signal()
        self.is_closed = False
        """To new ones, while those under way come to an end."""

    @contextmanager
    def one(self) -> Iterator[trio.CancelScope]:
        with trio.CancelScope() as scope:
            self._scopes.add(scope)
            try:
                yield scope
            finally:
                self._scopes.remove(scope)
                self._left.fire()

    async def over(self) -> None:
        while self._scopes:
            await self._left.next.wait()

    def end(self) -> None:
        for scope in self._scopes:
            scope.cancel()
