"""How near a line is in meaning to a hearer's want, fear or secret."""

from collections.abc import Mapping

import numpy as np

from townsfolk.actors.dialogue.understanding.weights import unit
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.scale import Scales


class Likeness:
    def __init__(self, common: Vector | None, probes: Mapping[str, Vector] | None = None) -> None:
        """`probes` are for an embedder whose scale must be measured. They also show what its lines share."""
        if common is None and probes:
            common = unit(np.mean(list(probes.values()), axis=0))
        self._common = common
        self.scales = (
            Scales.measured(lambda text: self._distinctive(probes[text]), "speech") if probes else Scales()
        )

    def of(self, text: str, vector: Vector, other: Vector) -> float:
        return self.scales.of(text).standard(float(self._distinctive(vector) @ self._distinctive(other)))

    def _distinctive(self, vector: Vector) -> Vector:
        """Without what all short lines share, which alone makes "Hello" somewhat like "fire"."""
        return vector if self._common is None else unit(vector - (vector @ self._common) * self._common)
