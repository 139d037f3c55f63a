"""How likely each label is for a line: by its words, its encoding and a world's own examples."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from townsfolk.actors.dialogue.understanding.lessons import Lessons
from townsfolk.actors.dialogue.understanding.weights import ReaderModel, Scores, shipped_model
from townsfolk.actors.model.reading import OUTPUTS
from townsfolk.memory.base.sentences import pieces_of
from townsfolk.memory.base.values import immutable
from townsfolk.memory.search.embedder import Vector

Chances = Mapping[str, float]
"""For each of OUTPUTS."""
Sketch = NDArray[np.float16]
"""A short vector for each token, by which "robbers" is found to be like "bandits"."""


class Sense(NamedTuple):
    """What an embedder made of a text."""

    vector: Vector
    scores: tuple[Scores, ...] = ()
    """The network's, for each piece of it. An embedder with no trained reader gives none."""
    purport: Scores | None = None
    """The purport model's, likewise."""
    sketch: Sketch | None = None


@immutable
class Classifier:
    model: ReaderModel | None = None
    """The one that was trained for the embedder, if any was."""
    lessons: Lessons | None = None

    def chances(self, text: str, sense: Sense | None = None) -> Chances:
        """A long text has whatever any of its pieces has."""
        model, pieces = self.model or shipped_model(), pieces_of(text)
        by_network = sense.scores if sense and sense.scores and self.model else [None] * len(pieces)
        scores = np.max(
            [
                model.calibration.scores(model.words.scores(piece), each)
                for piece, each in zip(pieces, by_network, strict=True)
            ],
            axis=0,
        )
        if self.lessons:
            scores = self.lessons.applied(scores, text, sense.vector if sense else None)
        return dict(zip(OUTPUTS, expit(scores).tolist(), strict=True))


WORDS_ALONE = Classifier()
