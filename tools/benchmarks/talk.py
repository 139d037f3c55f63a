"""Made-up talk in bulk, and an embedder that makes its vectors up."""

import time
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, product
from random import Random
from zlib import crc32

import numpy as np

from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import terms
from townsfolk.memory.search.embedder import Embedder, Vector

DIMENSIONS = 384
"""As the default model's."""
COMMON_SHARE = 0.1
"""How alike any two made-up vectors are. The default model's are about as much."""

_TALK = table_in(__package__, "talk.toml")


class Talker:
    """Its words follow Zipf's law, so that some are in many lines and most in few."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        invented = ["".join(parts) for parts in product(_TALK["syllables"], repeat=3)]
        self._words = [*_TALK["words"], *self._random.sample(invented, len(invented))]
        self._weights = list(accumulate(1 / rank for rank in range(10, len(self._words) + 10)))

    def line(self) -> str:
        return self._filled(self._random.choice(_TALK["lines"]))

    def word(self) -> str:
        return self._filled("{}")

    def query(self) -> str:
        return self._filled(self._random.choice(_TALK["queries"]))

    def _filled(self, template: str) -> str:
        return template.format(
            *self._random.choices(self._words, cum_weights=self._weights, k=template.count("{}"))
        )


class MadeUpEmbedder:
    """Texts are alike as far as they share words."""

    name = "made-up"
    standard = True

    def embed(self, texts: Sequence[str]) -> Vector:
        own = np.stack(
            [_unit(np.sum([_direction(term) for term in terms(text) or [text]], axis=0)) for text in texts]
        )
        return _unit(own * (1 - COMMON_SHARE) ** 0.5 + _direction("") * COMMON_SHARE**0.5)

    def close(self) -> None:
        _direction.cache_clear()


class TimedEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self.name, self.standard, self.close = embedder.name, embedder.standard, embedder.close
        self.seconds = 0.0
        self._embedder = embedder

    def embed(self, texts: Sequence[str]) -> Vector:
        start = time.perf_counter()
        vectors = self._embedder.embed(texts)
        self.seconds += time.perf_counter() - start
        return vectors


@cache
def _direction(term: str) -> Vector:
    return _unit(np.random.default_rng(crc32(term.encode())).standard_normal(DIMENSIONS, dtype=np.float32))


def _unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)
