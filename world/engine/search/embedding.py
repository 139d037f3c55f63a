"""Sharing one embedder among all worlds: live talk first, then bulk speech, then the backlog."""

import heapq
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from enum import IntEnum
from itertools import count
from math import inf
from typing import Literal

import trio

from townsfolk.actors.speech.meaning import EXAMPLE_TEXTS, Meanings
from townsfolk.memory.search.embedder import Embedder, Vector
from townsfolk.memory.search.scale import PROBE_TEXTS, Scales
from townsfolk.world.answers import EmbedderHealth
from townsfolk.world.engine.search.calls import call_model
from townsfolk.world.errors import Busy, Unavailable
from townsfolk.world.settings import Settings

CHUNK = 16
"""Texts in one call. Live talk waits for at most one such call."""
QUIET_AFTER_SECONDS = 5
"""For this long after live talk the backlog goes one text at a time, so the next line hardly waits."""
QUERIES_KEPT = 1000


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
        self._scales: Scales | None = Scales() if embedder.standard else None
        self._queries: dict[str, Vector] = {}
        self._learning = trio.Lock()
        self._retired = False
        self._has_worked = False
        self._last_live = -inf

    @property
    def has_broken_down(self) -> bool:
        """Unlike a model that never loaded, which is a fault of the settings."""
        return self._has_worked and self._status == "failed"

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
            while len(vectors) < len(ordered):
                async with self._turn(lane):
                    chunk = ordered[len(vectors) : len(vectors) + self._next_chunk(lane)]
                    vectors.update(zip(chunk, await self._call(chunk), strict=True))
        finally:
            self._waiting[lane] -= len(ordered)
            if self._retired:
                self.retire()
        return vectors

    async def embed_queries(self, texts: Sequence[str]) -> list[Vector]:
        """Queries are not stored, but the latest are kept at hand: a brief repeats the line of a talk."""
        known = {text: self._queries[text] for text in texts if text in self._queries}
        known |= await self.embed([text for text in texts if text not in known])
        if len(self._queries) > QUERIES_KEPT:
            self._queries.clear()
        self._queries |= known
        return [known[text] for text in texts]

    async def meanings(self) -> Meanings:
        """The examples that speech is read against, embedded once."""
        async with self._learning:
            if self._meanings is None:
                standard = self._embedder.standard
                vectors = await self.embed(EXAMPLE_TEXTS, Lane.LIVE) | (
                    {} if standard else await self.probes()
                )
                self._meanings = Meanings(vectors, standard=standard)
            return self._meanings

    async def scales(self) -> Scales:
        """How its similarities compare with the default model's, measured once."""
        if self._scales is None:
            self._scales = Scales.measured((await self.probes()).__getitem__, "recall")
        return self._scales

    async def probes(self) -> dict[str, Vector]:
        return dict(zip(PROBE_TEXTS, await self.embed_queries(PROBE_TEXTS), strict=True))

    def retire(self) -> None:
        """Free the model once the calls under way are done. A later call loads it again."""
        self._retired = any(self._waiting.values())
        if not self._retired:
            self._embedder.close()
            self._status, self._error = "idle", None

    def _next_chunk(self, lane: Lane) -> int:
        if lane is Lane.LIVE:
            self._last_live = trio.current_time()
        is_busy = trio.current_time() - self._last_live < QUIET_AFTER_SECONDS
        return 1 if lane is Lane.BACKGROUND and is_busy else CHUNK

    async def _call(self, texts: list[str]) -> Vector:
        if self._status == "idle":
            self._status = "loading"
        embedder, seconds = self._embedder, self._settings.embedder_timeout_seconds
        try:
            vectors = await call_model(
                "embedder", lambda: embedder.embed(texts), embedder.close, self._thread, seconds
            )
        except Unavailable as error:
            self._status, self._error = "failed", str(error)
            raise Unavailable(
                f"{error} Check the model's name or folder. "
                "Structured events, and speech with a `reading`, work without it."
            ) from None
        self._status, self._error, self._has_worked = "ready", None, True
        return vectors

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
