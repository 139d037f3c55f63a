"""Text to vectors."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from townsfolk.memory.search.default_model import DEFAULT_MODEL, is_default
from townsfolk.memory.search.model_process import ModelProcess

Vector = NDArray[np.float32]


class Encoding(NamedTuple):
    vector: Vector
    states: Vector
    """A row for each token, from the model's middle layers."""


def encodings(vectors: Vector, states: Vector, mask: NDArray[np.int64]) -> list[Encoding]:
    """Of a batch, without its padding."""
    rows = zip(vectors, states, mask.astype(np.bool_), strict=True)
    return [Encoding(vector, tokens[is_real]) for vector, tokens, is_real in rows]


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with every vector, so that the vectors of two models never mix."""

    @property
    def standard(self) -> bool:
        """Whether the rules' similarity thresholds fit it as they are. If not, its scale is measured."""

    def embed(self, texts: Sequence[str]) -> Vector:
        """One row of length 1 for each text. Blocks, is called from a thread, and may raise ModelError."""

    def close(self) -> None:
        """Free the model and end any call under way. A later call loads it again."""


@runtime_checkable
class Encoder(Protocol):
    """An embedder that a reader of speech can be trained on."""

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        """Like `embed`, for the same work."""


@runtime_checkable
class Asker(Protocol):
    """An embedder that may put a question otherwise than the passages among which it is to search."""

    def is_asymmetric(self) -> bool: ...

    def embed_questions(self, texts: Sequence[str]) -> Vector: ...


class SentenceEmbedder(ModelProcess):
    """A sentence-transformers model, by name or folder."""

    def __init__(self, name: str = DEFAULT_MODEL, threads: int = 1) -> None:
        super().__init__("embedder", name, threads)
        self.standard = is_default(name)

    def embed(self, texts: Sequence[str]) -> Vector:
        return self.run(texts)

    def is_asymmetric(self) -> bool:
        return bool(self.call("is_asymmetric", ()))

    def embed_questions(self, texts: Sequence[str]) -> Vector:
        return np.asarray(self.call("ask", texts), dtype=np.float32)

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        encoded: list[Encoding] = self.call("encode", texts)
        return encoded
