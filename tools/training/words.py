"""Fitting the part of the reader that needs no embedder."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from townsfolk.actors.dialogue.understanding.weights import WordModel, grams_of
from townsfolk.tools.training.targets import SEED, Targets

FEWEST_USES = 2
LOOSENESS = 100.0
"""The inverse of the penalty on large weights."""
STEPS = 31
"""Weights are rounded to so many steps either way, which reads as well and makes the file small."""


def fit_words(texts: Sequence[str], targets: Targets, advance: Callable[[int], None]) -> WordModel:
    """Advances by one for each output."""
    counter = TfidfVectorizer(analyzer=lambda text: sorted(grams_of(text)), min_df=FEWEST_USES, binary=True)
    grams = counter.fit_transform(texts)
    fitted = []
    for holds, judged in zip(targets.holds.T, targets.judged.T, strict=True):
        regression = LogisticRegression(C=LOOSENESS, solver="liblinear", random_state=SEED)
        fitted.append(regression.fit(grams[judged], holds[judged]))
        advance(1)
    weights = np.stack([each.coef_[0] for each in fitted], axis=1)
    step = np.abs(weights).max(axis=0) / STEPS
    return WordModel(
        grams=np.frombuffer("\n".join(counter.get_feature_names_out()).encode(), np.uint8),
        rarity=counter.idf_.astype(np.float32),
        weights=np.round(weights / step).astype(np.int8),
        step=step.astype(np.float32),
        bias=np.array([each.intercept_[0] for each in fitted], np.float32),
    )
