"""Sharing one embedder among all worlds: live talk first, then bulk speech, then the backlog."""

import heapq
import logging
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from enum import IntEnum
from functools import lru_cache, partial
from itertools import accumulate, count
from math import inf
from pathlib import Path
from typing import IO, Literal, TypeVar, cast
from zipfile import BadZipFile

import numpy as np
import trio
from huggingface_hub import cached_assets_path

from townsfolk.actors.dialogue.understanding.chances import Sense
from townsfolk.actors.dialogue.understanding.concerns import Likeness
from townsfolk.actors.dialogue.understanding.purport import PurportModel, shipped_purport
from townsfolk.actors.dialogue.understanding.weights import Network, ReaderModel, shipped_model, unit
from townsfolk.memory.base.sentences import WIDTH_OF_CHINESE, pieces_of
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.words import is_chinese
from townsfolk.memory.search.default_model import is_default
from townsfolk.memory.search.embedder import Asker, Embedder, Encoder, Vector
from townsfolk.memory.search.scale import PROBE_QUESTIONS, PROBE_TEXTS, Scales
from townsfolk.world.api.answers import EmbedderHealth
from townsfolk.world.api.errors import Busy, Unavailable
from townsfolk.world.api.settings import Settings
from townsfolk.world.search.calls import Caller

logger = logging.getLogger(__name__)
CHUNK = 16
LETTERS_IN_A_CALL = 900
"""Texts and letters in one call. Live talk waits for at most one such call."""
LETTERS_AMID_TALK = 100
QUIET_AFTER_SECONDS = 5
"""For this long after live talk other calls are that short, so the next line hardly waits."""
QUERIES_KEPT = 1000
SENSES_KEPT = 10_000
T = TypeVar("T")
M = TypeVar("M", ReaderModel, PurportModel)


def reader_file(embedder: str, settings: Settings) -> Path:
    folder = settings.readers or cached_assets_path("townsfolk", "readers", "1")
    return folder / f"{Path(embedder).name}-{fingerprint(embedder)[:8]}.npz"


def purport_file(reader: Path) -> Path:
    return reader.with_suffix(".purport.npz")


def reader_for(embedder: str, settings: Settings) -> ReaderModel | None:
    if is_default(embedder):
        return shipped_model()
    return _trained(ReaderModel, reader_file(embedder, settings))


def purport_for(embedder: str, settings: Settings) -> PurportModel | None:
    if is_default(embedder):
        return shipped_purport()
    return _trained(PurportModel, purport_file(reader_file(embedder, settings)))


def _trained(kind: type[M], path: Path) -> M | None:
    """It looks each time, so that a running server takes up one that has just been trained."""
    return cast("M | None", _loaded(kind.load, path, path.stat().st_mtime_ns)) if path.exists() else None


@lru_cache(maxsize=8)
def _loaded(load: Callable[[IO[bytes]], object], path: Path, _changed_at: int) -> object:
    try:
        with path.open("rb") as file:
            return load(file)
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        logger.error("The reader %s cannot be used (%s). Run `townsfolk train` again.", path, error)
        return None


class Lane(IntEnum):
    LIVE = 0
    BULK = 1
    BACKGROUND = 2


class Embedding:
    def __init__(self, embedder: Embedder, settings: Settings) -> None:
        self.name = embedder.name
        self._embedder = embedder
        self._settings = settings
        self._caller = Caller("embedder", embedder, settings)
        self._queue: list[tuple[Lane, int, trio.Event]] = []
        self._tickets = count()
        self._in_use = False
        self._waiting = dict.fromkeys(Lane, 0)
        self._status: Literal["idle", "loading", "ready", "failed"] = "idle"
        self._error: str | None = None
        self._scales: Scales | None = Scales() if embedder.standard else None
        self._is_asymmetric: bool | None = None
        self._queries: dict[str, Vector] = {}
        self._senses: dict[str, Sense] = {}
        self._sensed_by: ReaderModel | None = None
        self._likeness: Likeness | None = None
        self._retired = False
        self._has_worked = False
        self._last_live = -inf

    @property
    def has_broken_down(self) -> bool:
        """Unlike a model that never loaded, which is a fault of the settings."""
        return self._has_worked and self._status == "failed"

    def health(self) -> EmbedderHealth:
        return EmbedderHealth(
            model=self.name, status=self._status, error=self._error, has_reader=bool(self.reader)
        )

    @property
    def reader(self) -> ReaderModel | None:
        """The one that was trained for this embedder. Without one, speech is read by its words alone."""
        found = reader_for(self.name, self._settings) if isinstance(self._embedder, Encoder) else None
        if found is not self._sensed_by:
            self._sensed_by, self._senses, self._likeness = found, {}, None
        return found

    async def embed(self, texts: Collection[str], lane: Lane | None = None) -> dict[str, Vector]:
        """A long text gets the mean of its pieces, as a model sees only the start of what it is given."""
        pieces = await self._in_pieces(texts, lane, self._embedder.embed)
        return {text: _mean(vectors) for text, vectors in pieces.items()}

    async def sense(self, texts: Collection[str], reader: ReaderModel | None) -> dict[str, Sense]:
        """For reading speech, with the vectors that `embed` gives. Lines that come again cost no call."""
        if reader is None:
            vectors = await self.embed_queries(list(texts))
            return {text: Sense(vector) for text, vector in zip(texts, vectors, strict=True)}
        kept = self._senses if reader is self._sensed_by else {}
        known = {text: kept[text] for text in texts if text in kept}
        new = [text for text in texts if text not in known]
        for text, pieces in (await self._in_pieces(new, None, partial(self._sensed, reader.network))).items():
            scores = tuple(each.scores[0] for each in pieces)
            known[text] = pieces[-1]._replace(vector=_mean([each.vector for each in pieces]), scores=scores)
        if len(kept) > SENSES_KEPT:
            kept.clear()
        kept |= known
        return known

    def _sensed(self, network: Network, pieces: list[str]) -> list[Sense]:
        assert isinstance(self._embedder, Encoder)
        purport = purport_for(self.name, self._settings)
        return [
            Sense(
                each.vector,
                (network.scores(each),),
                *((purport.scores(each), purport.sketch(each)) if purport else ()),
            )
            for each in self._embedder.encode(pieces)
        ]

    async def _in_pieces(
        self, texts: Collection[str], lane: Lane | None, work: Callable[[list[str]], Iterable[T]]
    ) -> dict[str, list[T]]:
        pieces = {text: pieces_of(text) for text in texts}
        # Texts of like length share a call, which spares padding.
        ordered = sorted(
            {each for some in pieces.values() for each in some}, key=lambda text: (len(text), text)
        )
        if lane is None:
            lane = (
                Lane.LIVE
                if _fitting(ordered, LETTERS_IN_A_CALL) >= len(ordered) or len(pieces) == 1
                else Lane.BULK
            )
        if self._waiting[lane] and self._waiting[lane] + len(pieces) > self._settings.reading_queue_size:
            raise Busy(f"{self._waiting[lane]} lines are waiting to be read. Try again shortly.")
        done: dict[str, T] = {}
        self._waiting[lane] += len(pieces)
        try:
            while len(done) < len(ordered):
                async with self._turn(lane):
                    chunk = ordered[len(done) : len(done) + CHUNK]
                    chunk = chunk[: _fitting(chunk, self._letters_for(lane))]
                    done.update(zip(chunk, await self._call(partial(work, chunk)), strict=True))
        finally:
            self._waiting[lane] -= len(pieces)
            if self._retired:
                self.retire()
        return {text: [done[each] for each in some] for text, some in pieces.items()}

    async def embed_queries(self, texts: Sequence[str]) -> list[Vector]:
        """Queries are not stored, but the latest are kept at hand: a brief repeats the line of a talk."""
        known = {text: self._queries[text] for text in texts if text in self._queries}
        known |= await self.embed([text for text in texts if text not in known])
        if len(self._queries) > QUERIES_KEPT:
            self._queries.clear()
        self._queries |= known
        return [known[text] for text in texts]

    async def as_questions(self, texts: Collection[str]) -> dict[str, Vector]:
        """For a search. Empty unless the model has a prompt for questions: their usual vectors then do."""
        if not texts or self._embedder.standard or not isinstance(self._embedder, Asker):
            return {}
        if self._is_asymmetric is None:
            async with self._turn(Lane.LIVE):
                self._is_asymmetric = await self._call(self._embedder.is_asymmetric)
        pieces = await self._in_pieces(
            texts if self._is_asymmetric else (), None, self._embedder.embed_questions
        )
        return {text: _mean(vectors) for text, vectors in pieces.items()}

    async def likeness(self) -> Likeness:
        reader = self.reader
        if self._likeness is None:
            probes = None if self._embedder.standard else await self.probes()
            self._likeness = Likeness(reader.common if reader else None, probes)
        return self._likeness

    async def scales(self) -> Scales:
        """How its similarities in a search compare with the default model's, measured once."""
        if self._scales is None:
            probes = await self.probes() | await self.as_questions(PROBE_QUESTIONS)
            self._scales = Scales.measured(probes.__getitem__, "recall")
        return self._scales

    async def scales_between_lines(self) -> Scales:
        if self._embedder.standard:
            return Scales()
        return Scales.measured((await self.probes()).__getitem__, "recall")

    async def probes(self) -> dict[str, Vector]:
        return dict(zip(PROBE_TEXTS, await self.embed_queries(PROBE_TEXTS), strict=True))

    def retire(self) -> None:
        """Free the model once the calls under way are done. A later call loads it again."""
        self._retired = any(self._waiting.values())
        if not self._retired:
            self._embedder.close()
            self._status, self._error = "idle", None

    def _letters_for(self, lane: Lane) -> int:
        if lane is Lane.LIVE:
            self._last_live = trio.current_time()
        is_busy = trio.current_time() - self._last_live < QUIET_AFTER_SECONDS
        return (
            LETTERS_IN_A_CALL
            if lane is Lane.LIVE or not is_busy
            else 0
            if lane is Lane.BACKGROUND
            else LETTERS_AMID_TALK
        )

    async def _call(self, work: Callable[[], T]) -> T:
        if self._status == "idle":
            self._status = "loading"
        try:
            result = await self._caller.call(work)
        except Unavailable as error:
            self._status, self._error = "failed", str(error)
            cure = " It is being started again." if self._has_worked else ""
            raise Unavailable(
                f"{error}{cure} Structured events, and speech with a `reading`, work without it."
            ) from None
        self._status, self._error, self._has_worked = "ready", None, True
        return result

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


def _fitting(texts: Sequence[str], letters: int) -> int:
    """How many of the first go in one call: at least one."""
    widths = (len(text) * (WIDTH_OF_CHINESE if is_chinese(text) else 1) for text in texts[:CHUNK])
    return max(1, sum(total <= letters for total in accumulate(widths)))


def _mean(vectors: Sequence[Vector]) -> Vector:
    return vectors[0] if len(vectors) == 1 else unit(np.mean(vectors, axis=0))
