"""What a line's vector shows, against the examples in examples.toml."""

from collections.abc import Mapping
from functools import partial
from itertools import chain
from typing import TypeVar, get_args

import numpy as np

from townsfolk.actors.speech.reading import Act, Emotion
from townsfolk.memory.data_files import table_in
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
NEAREST_TWO = (0.3, 0.7)
"""What the second nearest example of a kind counts, and the nearest."""
ALIKE = 0.4
"""Likeness to the nearest examples of an act or an emotion from which a line may have it."""
LEAD = 0.05
"""How much nearer they must be than those of any other."""
COSTLY = ("insult", "threat", "identity", "entitlement", "dodge")
COSTLY_MARGIN = 0.05
"""What both figures rise by for an act that costs the speaker trust."""

ROMANTIC_FROM = 0.25
"""Likeness to the romantic examples from which a line counts as one, if no others are nearer."""

T = TypeVar("T", bound=str)

_EXAMPLES = table_in(__package__, "examples.toml")
_CLASSES = {
    name: texts for table in ("acts", "emotions", "screen") for name, texts in _EXAMPLES[table].items()
}
EXAMPLE_TEXTS: tuple[str, ...] = (*_EXAMPLES["everyday"], *_EXAMPLES["weighty"], *chain(*_CLASSES.values()))


class Meanings:
    def __init__(self, vectors: Mapping[str, Vector], *, standard: bool = True) -> None:
        """`vectors` holds those of EXAMPLE_TEXTS, and of PROBE_TEXTS unless the model's scale is standard."""
        everyday, weighty = (
            np.stack([vectors[text] for text in _EXAMPLES[name]]) for name in ("everyday", "weighty")
        )
        average = everyday.mean(axis=0)
        self._common = average / np.linalg.norm(average)
        self._everyday, self._weighty = self._distinctive(everyday), self._distinctive(weighty)
        self._classes = {
            name: self._distinctive(np.stack([vectors[text] for text in texts]))
            for name, texts in _CLASSES.items()
        } | {"everyday": self._everyday}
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

    def act(self, text: str, vector: Vector) -> Act | None:
        act: Act | None = self._nearest(text, vector, get_args(Act))
        return act

    def emotion(self, text: str, vector: Vector) -> Emotion | None:
        emotion: Emotion | None = self._nearest(text, vector, get_args(Emotion))
        return emotion

    def is_romantic(self, text: str, vector: Vector) -> bool:
        likeness = partial(self._likeness_to, text, self._distinctive(vector))
        return likeness("romantic") >= max(ROMANTIC_FROM, *map(likeness, ("kindly", "plain", "everyday")))

    def _likeness_to(self, text: str, line: Vector, name: str) -> float:
        nearest = np.sort(self._classes[name] @ line)[-2:]
        return self.scales.of(text).standard(float(np.dot(nearest, NEAREST_TWO)))

    def _nearest(self, text: str, vector: Vector, names: tuple[T, ...]) -> T | None:
        likeness = partial(self._likeness_to, text, self._distinctive(vector))
        *others, (best, name) = sorted((likeness(name), name) for name in names if name in self._classes)
        rival = max(others[-1][0], likeness("plain"), likeness("everyday"))
        best -= COSTLY_MARGIN * (name in COSTLY)
        return name if best >= ALIKE and best - rival >= LEAD else None

    def _distinctive(self, vectors: Vector) -> Vector:
        """Without what all short lines share, which alone makes "Hello" somewhat like "fire"."""
        rest = vectors - np.multiply.outer(vectors @ self._common, self._common)
        length = np.linalg.norm(rest, axis=-1, keepdims=True)
        return np.asarray(rest / np.maximum(length, np.finfo(np.float32).eps), dtype=np.float32)
