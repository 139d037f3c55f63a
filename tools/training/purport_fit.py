"""Fitting the model of what a line is after and what it is about."""

import csv
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from townsfolk.actors.dialogue.understanding.purport import COLUMNS, PurportModel
from townsfolk.actors.model.purport import MARKS, MOVES
from townsfolk.memory.search.embedder import Encoder, Vector
from townsfolk.memory.search.layers import DEPTHS
from townsfolk.tools.training.targets import Targets
from townsfolk.tools.training.trainer import Progress, encoded
from townsfolk.tools.training.words import fit_words

LOOSENESS = 0.02
"""The inverse of the penalty on large weights."""
MOST_STEPS = 300
SKETCHED = 128

Labelled = tuple[str, frozenset[str]]


def shipped(kind: str, known: Sequence[str]) -> list[Labelled]:
    """Of the files whose names begin with `moves`, or with `themes`."""
    examples = []
    for file in sorted(files(__package__).joinpath("purport").iterdir(), key=lambda each: each.name):
        lines = file.read_text("utf-8").splitlines() if file.name.startswith(kind) else []
        for number, row in enumerate(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE), 2):
            if not (labels := frozenset(row["labels"].split())) <= set(known):
                raise ValueError(f"{file.name}, line {number}: this has a label that is not known.")
            examples.append((row["text"], labels))
    return examples


def train_purport(
    moves: Sequence[Labelled], marks: Sequence[Labelled], encoder: Encoder, progress: Progress
) -> PurportModel:
    texts = [text for text, _ in (*moves, *marks)]
    is_move, of_moves = np.arange(len(texts)) < len(moves), np.arange(len(COLUMNS)) < len(MOVES)
    holds = np.array([[label in labels for label in COLUMNS] for _, labels in (*moves, *marks)])
    encodings = encoded(set(texts), encoder, progress)
    scaler = StandardScaler()
    states = scaler.fit_transform([encodings[text].states.mean(axis=0, dtype=np.float32) for text in texts])

    def fit(rows: np.ndarray, labels: np.ndarray) -> LogisticRegression:
        return LogisticRegression(C=LOOSENESS, max_iter=MOST_STEPS).fit(states[rows], labels[rows])

    with progress("Moves and themes", len(COLUMNS) + len(MARKS)) as advance:
        words = fit_words(texts, Targets(holds, np.equal.outer(is_move, of_moves)), advance)
        fitted = [fit(is_move, holds[:, of_moves].argmax(axis=1))]
        for column in holds[:, ~of_moves].T:
            fitted.append(fit(~is_move, column))
            advance(1)
    weights = np.concatenate([each.coef_ for each in fitted]) / scaler.scale_
    bias = np.concatenate([each.intercept_ for each in fitted]) - weights @ scaler.mean_
    tokens = np.concatenate([encodings[text].states[1:-1] for text, _ in marks], dtype=np.float32)
    return PurportModel(words, weights.T.astype(np.float32), bias.astype(np.float32), *_sketching(tokens))


def _sketching(tokens: Vector) -> tuple[Vector, Vector]:
    """Of the layers that an encoding holds, the last knows best which words are alike."""
    is_last = np.arange(tokens.shape[1]) >= tokens.shape[1] * (len(DEPTHS) - 1) // len(DEPTHS)
    scaler = StandardScaler()
    directions = PCA(SKETCHED, svd_solver="full").fit(scaler.fit_transform(tokens[:, is_last])).components_
    weights = np.zeros((tokens.shape[1], SKETCHED), np.float32)
    weights[is_last] = (directions / scaler.scale_).T
    return weights, -scaler.mean_ @ weights[is_last]
