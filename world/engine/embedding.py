"""Sharing one embedder among all worlds: live talk first, then bulk speech, then the backlog."""

import heapq
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from enum import IntEnum
from itertools import count
from typing import Literal

import trio

from townsfolk.actors.speech.meaning import EXAMPLE_TEXTS, Meanings
from townsfolk.memory.search.embedder import Embedder, EmbedderError, Vector
from townsfolk.world.answers import EmbedderHealth
from townsfolk.world.errors import Busy, Unavailable
from townsfolk.world.settings import Settings

CHUNK = 16
"""Texts in one call. Live talk waits for at most one such call."""


class Lane(IntEnum):
    LIVE = 0
    BULK = 1
    BACKGROUND = 2


class Embedding:
    def __init__(self, embedder: Embedder, settings: Settings) -> None:
        self.name = embedder.name
        self._embedder = embedder
        self._settings = settings
        self._thread = trio.CapacityLimiter(1)
        self._queue: list[tuple[Lane, int, trio.Event]] = []
        self._tickets = count()
        self._in_use = False
        self._waiting = dict.fromkeys(Lane, 0)
        self._status: Literal["idle", "loading", "ready", "failed"] = "idle"
        self._error: str | None = None
        self._meanings: Meanings | None = None
        self._learning = trio.Lock()

    def health(self) -> EmbedderHealth:
        return EmbedderHealth(model=self.name, status=self._status, error=self._error)

    async def embed(self, texts: Collection[str], lane: Lane | None = None) -> dict[str, Vector]:
        # Texts of like length share a call, which spares padding.
        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        if lane is None:
            lane = Lane.LIVE if len(ordered) <= CHUNK else Lane.BULK
        if self._waiting[lane] and self._waiting[lane] + len(ordered) > self._settings.reading_queue_size:
            raise Busy(f"{self._waiting[lane]} lines are waiting to be read. Try again shortly.")
        vectors: dict[str, Vector] = {}
        self._waiting[lane] += len(ordered)
        try:
            for start in range(0, len(ordered), CHUNK):
                chunk = ordered[start : start + CHUNK]
                async with self._turn(lane):
                    vectors.update(zip(chunk, await self._call(chunk), strict=True))
        finally:
            self._waiting[lane] -= len(ordered)
        return vectors

    async def meanings(self) -> Meanings:
        """The examples that speech is read against, embedded once."""
        async with self._learning:
            if self._meanings is None:
                self._meanings = Meanings(await self.embed(EXAMPLE_TEXTS, Lane.LIVE))
            return self._meanings

    async def _call(self, texts: list[str]) -> Vector:
        if self._status == "idle":
            self._status = "loading"
        try:
            with trio.move_on_after(self._settings.embedder_timeout):
                vectors = await trio.to_thread.run_sync(
                    self._embedder.embed, texts, limiter=self._thread, abandon_on_cancel=True
                )
                self._status, self._error = "ready", None
                return vectors
            self._embedder.close()
            raise EmbedderError(
                f"The embedder gave no answer in {self._settings.embedder_timeout:g} seconds."
            )
        except EmbedderError as error:
            self._status, self._error = "failed", str(error)
            raise Unavailable(
                f"{error} Check TOWNSFOLK_EMBEDDER. "
                "Structured events, and speech with a `reading`, work without it."
            ) from None

    @asynccontextmanager
    async def _turn(self, lane: Lane) -> AsyncIterator[None]:
        ticket = (lane, next(self._tickets), trio.Event())
        heapq.heappush(self._queue, ticket)
        self._call_next()
        try:
            await ticket[2].wait()
            yield
        finally:
            if ticket[2].is_set():
                self._in_use = False
            else:
                self._queue.remove(ticket)
                heapq.heapify(self._queue)
            self._call_next()

    def _call_next(self) -> None:
        if self._queue and not self._in_use:
            self._in_use = True
            heapq.heappop(self._queue)[2].set()
