"""Putting any model's similarities on the default model's scale, on which all thresholds are written."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal, Self, TypeVar

import numpy as np

from townsfolk.memory.search.column import Figures
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.words import is_chinese

NARROWEST_GAP = 0.05
"""Keeps the scale finite for a model that cannot tell a language's texts apart."""

_PROBES = tomllib.loads(files(__package__).joinpath("probes.toml").read_text("utf-8"))
LANGUAGES: tuple[Literal["en", "zh"], ...] = ("en", "zh")
PROBE_TEXTS: tuple[str, ...] = tuple(text for each in LANGUAGES for pair in _PROBES[each] for text in pair)

Similarity = TypeVar("Similarity", float, Figures)


@dataclass(frozen=True, slots=True)
class Scale:
    gain: float = 1.0
    offset: float = 0.0

    def standard(self, similarity: Similarity) -> Similarity:
        return similarity * self.gain + self.offset

    def own(self, threshold: float) -> float:
        return (threshold - self.offset) / self.gain


@dataclass(frozen=True, slots=True)
class Scales:
    """One for each language, as a model may know one better than the other."""

    en: Scale = Scale()
    zh: Scale = Scale()

    @classmethod
    def measured(cls, vector_of: Callable[[str], Vector], reference: str) -> Self:
        """Lines up the model's related and unrelated probes with the default model's."""
        scales = {}
        for language in LANGUAGES:
            unrelated, related = levels(vector_of, language)
            usual_unrelated, usual_related = _PROBES[reference][language]
            gain = (usual_related - usual_unrelated) / max(related - unrelated, NARROWEST_GAP)
            scales[language] = Scale(round(gain, 3), round(usual_unrelated - gain * unrelated, 3))
        return cls(**scales)

    def of(self, text: str) -> Scale:
        return self.zh if is_chinese(text) else self.en


def levels(vector_of: Callable[[str], Vector], language: str) -> tuple[float, float]:
    """The mean similarity of unrelated probes, and of related ones."""
    table = _similarities(vector_of, language)
    related = np.eye(len(table), dtype=np.bool_)
    return float(table[~related].mean()), float(table[related].mean())


def probes_found(vector_of: Callable[[str], Vector], language: str) -> float:
    """The share of probe questions whose own statement is the nearest."""
    table = _similarities(vector_of, language)
    return float((table.argmax(axis=1) == np.arange(len(table))).mean())


def _similarities(vector_of: Callable[[str], Vector], language: str) -> Vector:
    questions, statements = (
        np.stack(list(map(vector_of, texts))) for texts in zip(*_PROBES[language], strict=True)
    )
    return np.asarray(questions @ statements.T)
