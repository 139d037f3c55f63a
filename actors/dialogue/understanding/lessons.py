"""A world's own examples. They need no training: each pulls the lines that are like it toward its labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import hypot
from typing import ClassVar, get_args

import numpy as np
from scipy.special import logit

from townsfolk.actors.dialogue.understanding.danger import SURE_FROM
from townsfolk.actors.dialogue.understanding.weights import Scores, shipped_model
from townsfolk.actors.model.reading import OUTPUTS, Act, Label
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable
from townsfolk.memory.search.embedder import Vector

PULLS_FROM, DECIDES_FROM = 0.25, 0.7
"""Likeness to an example from which it counts at all, and from which it counts in full."""
SHARE_OF_WORDS = 0.6
"""Of the likeness. The rest is by meaning."""
NEIGHBOURS = 5
CERTAIN = 7.0
"""The log-odds of an example's own labels."""

_ALWAYS_JUDGED = np.isin(OUTPUTS, [*get_args(Act), "danger"])
_OF_CARE = np.isin(OUTPUTS, ["danger", "distress"])


@immutable
class Example(Record):
    """An act, or danger, that it does not list is absent. Of other labels, it only adds its own."""

    shelf: ClassVar[str] = "example"

    id: str
    text: str
    labels: tuple[Label, ...]

    def filing(self) -> Filing:
        return Filing(self.id)


class Lessons:
    def __init__(self, examples: Sequence[Example], vectors: Mapping[str, Vector]) -> None:
        self._vectors = np.stack([vectors[each.text] for each in examples])
        self._listed = np.array([np.isin(OUTPUTS, each.labels) for each in examples])
        holding: dict[str, dict[int, float]] = defaultdict(dict)
        for row, example in enumerate(examples):
            for gram, weight in _weighed(example.text).items():
                holding[gram][row] = weight
        self._holding = {
            gram: (np.array([*rows]), np.array([*rows.values()])) for gram, rows in holding.items()
        }

    def applied(self, scores: Scores, text: str, vector: Vector | None) -> Scores:
        likeness = self._likeness(text, vector)
        taught = scores
        # The nearest has the last word.
        for row in np.argsort(likeness, kind="stable")[-NEIGHBOURS:]:
            pull = np.clip((likeness[row] - PULLS_FROM) / (DECIDES_FROM - PULLS_FROM), 0, 1)
            listed = self._listed[row]
            taught = taught + pull * (listed | _ALWAYS_JUDGED) * (
                np.where(listed, CERTAIN, -CERTAIN) - taught
            )
        # A world may teach away a doubt about danger, and never a certainty.
        is_sure = scores[OUTPUTS.index("danger")] >= logit(SURE_FROM)
        return np.where(_OF_CARE & is_sure, np.maximum(scores, taught), taught)

    def _likeness(self, text: str, vector: Vector | None) -> Vector:
        by_words = np.zeros(len(self._listed), np.float32)
        for gram, weight in _weighed(text).items():
            if gram in self._holding:
                rows, weights = self._holding[gram]
                by_words[rows] += weight * weights
        if vector is None:
            return by_words
        # Cubed, as lines on one subject are near in meaning whatever they do.
        by_meaning = np.maximum(self._vectors @ vector, 0) ** 3
        return np.asarray(SHARE_OF_WORDS * by_words + (1 - SHARE_OF_WORDS) * by_meaning, np.float32)


def _weighed(text: str) -> dict[str, float]:
    """Squared, so that a word of the world's own counts for more than the common ones around it."""
    weights = {gram: rarity**2 for gram, rarity in shipped_model().words.rarities(text).items()}
    length = hypot(*weights.values())
    return {gram: weight / length for gram, weight in weights.items()}
