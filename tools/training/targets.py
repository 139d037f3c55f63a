"""Examples as the matrices that the models are fitted to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from townsfolk.actors.model.reading import OUTPUTS
from townsfolk.memory.search.column import Mask
from townsfolk.tools.training.examples import TrainingExample

SEED = 1


class Targets(NamedTuple):
    """A row for each example, and a column for each output."""

    holds: Mask
    judged: Mask


def targets_of(examples: Sequence[TrainingExample]) -> Targets:
    return Targets(
        np.array([[output in each.labels for output in OUTPUTS] for each in examples]),
        np.array([[output in each.judged for output in OUTPUTS] for each in examples]),
    )
