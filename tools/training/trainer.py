"""From examples to a reader: fit it without some of them, calibrate it on those, and fit it again on all."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from townsfolk.actors.dialogue.understanding.weights import Calibration, Network, ReaderModel, WordModel, unit
from townsfolk.actors.model.reading import OUTPUTS
from townsfolk.memory.search.embedder import Encoder, Encoding, Vector
from townsfolk.tools.training.examples import TrainingExample, variants_of
from townsfolk.tools.training.network import EPOCHS, fit_network
from townsfolk.tools.training.targets import SEED, Targets, targets_of
from townsfolk.tools.training.words import fit_words

TEXTS_IN_A_CALL = 64

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Shows the progress of a named stage toward its total."""


def train_reader(examples: Sequence[TrainingExample], encoder: Encoder, progress: Progress) -> ReaderModel:
    variants = list(variants_of(examples, Random(SEED)))
    encodings = encoded({each.text for each in (*examples, *variants)}, encoder, progress)

    def fit(stage: str, some: Sequence[TrainingExample]) -> tuple[WordModel, Network]:
        some = [*some, *variants]
        with progress(f"{stage}: words", len(OUTPUTS)) as advance:
            words = fit_words([each.text for each in some], targets_of(some), advance)
        with progress(f"{stage}: network", EPOCHS) as advance:
            return words, fit_network([encodings[each.text] for each in some], targets_of(some), advance)

    held_back = [each for each in examples if each.is_held_back]
    words, network = fit("Trial", [each for each in examples if not each.is_held_back])
    by_words = np.stack([words.scores(each.text) for each in held_back])
    by_network = np.stack([network.scores(encodings[each.text]) for each in held_back])
    targets = targets_of(held_back)
    calibration = Calibration(_calibrated(targets, by_words), _calibrated(targets, by_words, by_network))
    plain = np.stack([encodings[each.text].vector for each in examples if not each.labels])
    return ReaderModel(*fit("Final", examples), calibration, unit(plain.mean(axis=0)))


def encoded(texts: set[str], encoder: Encoder, progress: Progress) -> dict[str, Encoding]:
    ordered, encodings = sorted(texts, key=lambda text: (len(text.encode()), text)), {}
    with progress("Embedding", len(ordered)) as advance:
        for start in range(0, len(ordered), TEXTS_IN_A_CALL):
            some = ordered[start : start + TEXTS_IN_A_CALL]
            for text, (vector, states) in zip(some, encoder.encode(some), strict=True):
                # Half the precision halves some gigabytes.
                encodings[text] = Encoding(vector, states.astype(np.float16))
            advance(len(some))
    return encodings


def _calibrated(targets: Targets, *scores: Vector) -> Vector:
    """For each output: the first slope, the offset, and any further slope."""
    columns = []
    for output, (holds, judged) in enumerate(zip(targets.holds.T, targets.judged.T, strict=True)):
        given = np.stack([each[judged, output] for each in scores], axis=1)
        fitted = LogisticRegression().fit(given, holds[judged])
        columns.append(np.insert(fitted.coef_[0], 1, fitted.intercept_[0]))
    return np.stack(columns, axis=1).astype(np.float32)
