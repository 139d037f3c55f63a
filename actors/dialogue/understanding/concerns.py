"""How a line bears on a hearer's want, fear, secret or friend: how near it is, and which side it takes."""

from collections.abc import Callable, Mapping

import numpy as np

from townsfolk.actors.dialogue.understanding.chances import Chances
from townsfolk.actors.dialogue.understanding.weights import unit
from townsfolk.actors.model.patterns.cues import clauses_of, own_words
from townsfolk.actors.model.reading import Act, Side, Subject
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.scale import Scales

TAKEN_FROM = 0.5


def side_in(chances: Chances, acts: tuple[Act, ...], subject: Subject) -> Side:
    # Acts are learned from many more examples than sides are.
    if subject == "want" and ("discouragement" in acts or "offer" in acts):
        return "against" if "discouragement" in acts else "for"
    # Bad news of someone is no slight on them.
    if subject == "person" and chances["tragedy"] >= TAKEN_FROM:
        return "neutral"
    backs, opposes = chances[f"for {subject}"], chances[f"against {subject}"]
    return "neutral" if max(backs, opposes) < TAKEN_FROM else "for" if backs > opposes else "against"


def clause_naming(text: str, is_named_in: Callable[[str], bool]) -> str | None:
    return next(
        filter(is_named_in, (each for sentence in own_words(text) for each in clauses_of(sentence))), None
    )


class Likeness:
    def __init__(self, common: Vector | None, probes: Mapping[str, Vector] | None = None) -> None:
        """`probes` are for an embedder whose scale must be measured. They also show what its lines share."""
        if common is None and probes:
            common = unit(np.mean(list(probes.values()), axis=0))
        self._common = common
        self.scales = (
            Scales.measured(lambda text: self.distinctive(probes[text]), "speech") if probes else Scales()
        )

    def of(self, text: str, vector: Vector, other: Vector) -> float:
        return self.scales.of(text).standard(float(self.distinctive(vector) @ self.distinctive(other)))

    def distinctive(self, vector: Vector) -> Vector:
        """Without what all short lines share, which alone makes "Hello" somewhat like "fire"."""
        return vector if self._common is None else unit(vector - (vector @ self._common) * self._common)
