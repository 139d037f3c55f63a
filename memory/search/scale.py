"""Putting any model's similarities on the default model's scale, on which all thresholds are written."""

from collections.abc import Callable
from typing import Literal, Self, TypeVar

import numpy as np

from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import is_chinese
from townsfolk.memory.search.column import Figures
from townsfolk.memory.search.embedder import Vector

KNOWS_FROM = 0.5
"""Share of a language's probes that a model must find. Otherwise that language goes by words alone."""

_PROBES = table_in(__package__, "probes.toml")
LANGUAGES: tuple[Literal["en", "zh"], ...] = ("en", "zh")
PROBE_TEXTS: tuple[str, ...] = tuple(text for each in LANGUAGES for pair in _PROBES[each] for text in pair)
PROBE_QUESTIONS = PROBE_TEXTS[::2]

Similarity = TypeVar("Similarity", float, Figures)


@immutable
class Scale:
    gain: float = 1.0
    offset: float = 0.0

    def standard(self, similarity: Similarity) -> Similarity:
        return similarity * self.gain + self.offset

    def own(self, threshold: float) -> float:
        return (threshold - self.offset) / self.gain if self.gain else 1.0


@immutable
class Scales:
    """One for each language, as a model may know one better than the other."""

    en: Scale = Scale()
    zh: Scale = Scale()

    @classmethod
    def measured(cls, vector_of: Callable[[str], Vector], reference: str) -> Self:
        """Lines up the model's related and unrelated probes with the default model's."""
        scales = {}
        for language in LANGUAGES:
            if probes_found(vector_of, language) < KNOWS_FROM:
                scales[language] = Scale(gain=0.0)
                continue
            unrelated, related = levels(vector_of, language)
            usual_unrelated, usual_related = _PROBES[reference][language]
            gain = (usual_related - usual_unrelated) / (related - unrelated)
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
