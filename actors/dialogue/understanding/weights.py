"""The reader's trained weights. `townsfolk train` makes them, and only numpy is needed to use them."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files
from typing import IO, Any, Self

import numpy as np
import regex
from numpy.typing import NDArray

from townsfolk.actors.model.reading import OUTPUTS
from townsfolk.memory.base.words import normalise
from townsfolk.memory.search.embedder import Encoding, Vector

LETTER_RUNS = (3, 4, 5)
"""Lengths of the parts of a word, by which a misspelt or inflected one is still known."""


_TOKEN = regex.compile(r"\p{Han}|[^\W\p{Han}]+|[?!,.;:\"“”§]")
_REPEATED = regex.compile(r"(.)\1{2,}")
_DIGITS = regex.compile(r"\d+")
SHIPPED = "reader.npz"
Scores = Vector
"""Log-odds, one for each of OUTPUTS."""


def grams_of(text: str) -> set[str]:
    plain = _DIGITS.sub("0", _REPEATED.sub(r"\1\1", normalise(text).replace("'", "").replace("。", ".")))
    tokens = _TOKEN.findall(plain)
    # Whether a line has a full stop says more of its writer than of what it does.
    while tokens and tokens[-1] in ".!":
        tokens.pop()
    row = ["^", *tokens, "$"]
    grams = set(tokens)
    for length in (2, 3):
        grams.update(" ".join(row[start : start + length]) for start in range(len(row) - length + 1))
    grams.update(f"{first} _ {second}" for first, second in zip(row, row[2:], strict=False))
    for word in (f"<{token}>" for token in tokens if len(token) > 2):
        for length in LETTER_RUNS:
            grams.update(f"#{word[start : start + length]}" for start in range(len(word) - length + 1))
    return grams


@dataclass(frozen=True)
class WordModel:
    """Logistic regressions over a line's grams. It needs no embedder."""

    grams: NDArray[np.uint8]
    """In UTF-8, one on each line."""
    rarity: Vector
    weights: NDArray[np.int8]
    step: Vector
    """What one unit of `weights` is worth, for each output."""
    bias: Vector

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {gram: row for row, gram in enumerate(self.grams.tobytes().decode().split("\n"))}

    def scores(self, text: str) -> Scores:
        rows = sorted(self._rows[gram] for gram in grams_of(text) if gram in self._rows)
        return np.asarray(unit(self.rarity[rows]) @ self.weights[rows] * self.step + self.bias, np.float32)

    def rarities(self, text: str) -> dict[str, float]:
        """A gram that no example held is the rarest of all."""
        return {
            gram: float(self.rarity[self._rows[gram]]) if gram in self._rows else self._rarest
            for gram in grams_of(text)
        }

    @cached_property
    def _rarest(self) -> float:
        return float(self.rarity.max())


@dataclass(frozen=True)
class Network:
    """Looks for what matters in each token of one embedder's encoding, and weighs that with the vector."""

    tokens: Vector
    tokens_bias: Vector
    vector: Vector
    vector_bias: Vector
    hidden: Vector
    hidden_bias: Vector
    output: Vector
    output_bias: Vector

    def scores(self, encoding: Encoding) -> Scores:
        found = np.maximum(standardised(encoding.states) @ self.tokens + self.tokens_bias, 0)
        gist = np.maximum(standardised(encoding.vector) @ self.vector + self.vector_bias, 0)
        pooled = np.concatenate((found.max(axis=0), found.mean(axis=0), gist))
        hidden = np.maximum(pooled @ self.hidden + self.hidden_bias, 0)
        return np.asarray(hidden @ self.output + self.output_bias, np.float32)


@dataclass(frozen=True)
class Calibration:
    """Fitted on examples that were held back, so that a chance of 0.3 is right three times in ten."""

    words_alone: Vector
    """A row of slopes and one of offsets."""
    together: Vector
    """The same with a third row, the slopes of the network."""

    def scores(self, by_words: Scores, by_network: Scores | None) -> Scores:
        if by_network is None:
            return np.asarray(by_words * self.words_alone[0] + self.words_alone[1])
        return np.asarray(by_words * self.together[0] + self.together[1] + by_network * self.together[2])


@dataclass(frozen=True)
class ReaderModel:
    words: WordModel
    network: Network
    calibration: Calibration
    common: Vector
    """The direction that the vectors of all plain lines share."""

    def save(self, file: IO[bytes]) -> None:
        arrays = {"common": self.common}
        for part in (self.words, self.network, self.calibration):
            arrays |= {
                f"{type(part).__name__}.{each.name}": getattr(part, each.name) for each in fields(part)
            }
        save_arrays(file, OUTPUTS, arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> Self:
        arrays = arrays_in(file, OUTPUTS)

        def of(part: type) -> list[Any]:
            return [arrays[f"{part.__name__}.{each.name}"] for each in fields(part)]

        parts = WordModel(*of(WordModel)), Network(*of(Network)), Calibration(*of(Calibration))
        return cls(*parts, arrays["common"])


def save_arrays(file: IO[bytes], outputs: tuple[str, ...], arrays: dict[str, NDArray[Any]]) -> None:
    halved = {
        name: each.astype(np.float16) if each.dtype.kind == "f" else each for name, each in arrays.items()
    }
    np.savez_compressed(file, allow_pickle=False, outputs=np.array(outputs), **halved)


def arrays_in(file: IO[bytes], outputs: tuple[str, ...]) -> dict[str, NDArray[Any]]:
    """Raises ValueError for a model that another version trained for other labels."""
    with np.load(file) as stored:
        arrays = {
            name: each.astype(np.float32) if each.dtype.kind == "f" else each for name, each in stored.items()
        }
    if tuple(arrays["outputs"]) != outputs:
        raise ValueError("it was trained for other labels")
    return arrays


@cache
def shipped_model() -> ReaderModel:
    """Its network fits the default embedder alone."""
    with files(__package__).joinpath(SHIPPED).open("rb") as file:
        return ReaderModel.load(file)


def unit(vector: Vector) -> Vector:
    return np.asarray(vector / (np.linalg.norm(vector) or 1.0), np.float32)


def standardised(rows: Vector) -> Vector:
    centred = rows - rows.mean(axis=-1, keepdims=True, dtype=np.float32)
    return np.asarray(centred / centred.std(axis=-1, keepdims=True), np.float32)
