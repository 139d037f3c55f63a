"""What a line's vector shows, against the examples in examples.toml."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files

import numpy as np

from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.scale import Scales
from townsfolk.memory.units import clamp

NEIGHBOURS = 2
GRAVE_LIKENESS = 0.55
"""Likeness to the nearest weighty examples at which a line is as grave as can be."""
PLAIN_LIKENESS = 0.25
"""The same at which it is not grave at all."""
CLEAR_LEAD = 0.15
"""Lead of the weighty examples over the everyday ones from which that likeness counts in full."""

_EXAMPLES = tomllib.loads(files(__package__).joinpath("examples.toml").read_text("utf-8"))
EXAMPLE_TEXTS: tuple[str, ...] = (*_EXAMPLES["everyday"], *_EXAMPLES["weighty"])


class Meanings:
    def __init__(self, vectors: Mapping[str, Vector], *, standard: bool = True) -> None:
        """`vectors` holds those of EXAMPLE_TEXTS, and of PROBE_TEXTS unless the model's scale is standard."""
        everyday, weighty = (
            np.stack([vectors[text] for text in _EXAMPLES[name]]) for name in ("everyday", "weighty")
        )
        average = everyday.mean(axis=0)
        self._common = average / np.linalg.norm(average)
        self._everyday, self._weighty = self._distinctive(everyday), self._distinctive(weighty)
        self.scales = (
            Scales() if standard else Scales.measured(lambda text: self._distinctive(vectors[text]), "speech")
        )

    def likeness(self, text: str, vector: Vector, other: Vector) -> float:
        return self.scales.of(text).standard(float(self._distinctive(vector) @ self._distinctive(other)))

    def gravity(self, text: str, vector: Vector) -> float:
        line, scale = self._distinctive(vector), self.scales.of(text)
        weighty, everyday = (
            scale.standard(float(np.sort(each @ line)[-NEIGHBOURS:].mean()))
            for each in (self._weighty, self._everyday)
        )
        near = clamp((weighty - PLAIN_LIKENESS) / (GRAVE_LIKENESS - PLAIN_LIKENESS))
        return near * clamp((weighty - everyday) / CLEAR_LEAD)

    def _distinctive(self, vectors: Vector) -> Vector:
        """Without what all short lines share, which alone makes "Hello" somewhat like "fire"."""
        rest = vectors - np.multiply.outer(vectors @ self._common, self._common)
        length = np.linalg.norm(rest, axis=-1, keepdims=True)
        return np.asarray(rest / np.maximum(length, np.finfo(np.float32).eps), dtype=np.float32)
