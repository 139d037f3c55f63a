"""Which of a designer's `like`s a line meets."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import hypot

import numpy as np
from numpy.typing import NDArray

from townsfolk.actors.dialogue.understanding.chances import Sense
from townsfolk.actors.dialogue.understanding.concerns import Likeness
from townsfolk.actors.dialogue.understanding.purport import Purport
from townsfolk.actors.dialogue.understanding.weights import shipped_model
from townsfolk.actors.model.conditions import Likes, like_marks
from townsfolk.actors.model.patterns.cues import clauses_of, holds, is_question
from townsfolk.actors.model.purport import MOVES, REMARKS, TRADING
from townsfolk.actors.perception.focus import points_back
from townsfolk.memory.base.words import is_chinese, normalise
from townsfolk.memory.search.embedder import Vector

BY_MEANING, BY_MOVE = 0.4, 0.05
"""Shares of the likeness of two lines. The rest is by their words."""
SMOOTHING = 0.1
MARGIN = 0.25
"""What its lead over the nearest rival adds to a `like`'s score."""
MEETS_FROM_ENGLISH, MEETS_FROM_CHINESE = 0.345, 0.51
"""Short Chinese lines are more alike, whatever they mean."""
LOOSEST = 0.3
"""Keeps a `like` whose examples have nothing in common from being met by anything."""
OTHER_MOVE = 0.5
"""What a line loses by being after something else than all the examples are: "I won't take it"."""
BY_MOVE_ALONE = 0.5
MOSTLY = 0.5

_INQUIRING = np.array([move not in REMARKS for move in MOVES])


class Resemblance:
    """A ridge regression over one NPC's examples, so that what all its `like`s share counts for none."""

    def __init__(self, likes: Likes, senses: Mapping[str, Sense], likeness: Likeness) -> None:
        """With no senses it goes by words alone."""
        self._keys, self._likeness = list(like_marks(likes).values()), likeness
        self._examples = examples = sorted(examples_in(likes))
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for row, example in enumerate(examples):
            for gram, weight in _grams(example).items():
                self._postings[gram].append((row, weight))
        self._vectors = np.stack([self._meaning(senses[each]) for each in examples]) if senses else None
        self._moves = np.stack([_moves(each, senses.get(each)) for each in examples])
        spelled = [{normalise(example) for example in each} for each in likes]
        member = np.array([[normalise(example) in each for each in spelled] for example in examples], float)
        self._are_rivals = member.T @ member == 0
        kernel = np.stack([self._likenesses(each, senses.get(each)) for each in examples])
        inverse = np.linalg.inv(kernel + SMOOTHING * np.eye(len(examples)))
        weights = inverse @ member
        # Examples that foretell each other well mark out a narrow meaning, which a line must come nearer to.
        foretold = ((member - weights / np.diag(inverse)[:, np.newaxis]) * member).sum(axis=0) / member.sum(
            axis=0
        )
        self._usual_moves = member.T @ self._moves / member.sum(axis=0)[:, np.newaxis]
        self._most_inquiring = (member.T * (self._moves**2 @ _INQUIRING)).max(axis=1)
        self._may_deny = np.array([any(map(_denies, each)) or all(map(is_question, each)) for each in likes])
        self._bare_moves = _bare_moves(likes, self._usual_moves**2)
        self._weights = weights / np.sqrt(np.maximum(foretold, 0) + LOOSEST)

    def met_by(self, text: str, sense: Sense | None) -> tuple[str, ...]:
        """Only `like`s that share an example can be met together."""
        scores = self._scores(text, sense)
        leads = scores - np.maximum((self._are_rivals * scores).max(axis=1), 0)
        least = MEETS_FROM_CHINESE if is_chinese(text) else MEETS_FROM_ENGLISH
        is_met = (leads > 0) & (scores + MARGIN * leads >= least)
        return tuple(key for key, met in zip(self._keys, is_met, strict=True) if met)

    def _scores(self, text: str, sense: Sense | None) -> Vector:
        moves = _moves(text, sense)
        agreement = (self._usual_moves**2).sum(axis=1)
        astray = np.maximum(agreement**2 - self._usual_moves @ moves, 0)
        asks_more = np.maximum((moves**2) @ _INQUIRING - self._most_inquiring, 0)
        scores = (
            self._likenesses(text, sense) @ self._weights * (1 - OTHER_MOVE * np.maximum(astray, asks_more))
        )
        scores = np.maximum(scores, self._bare_moves @ moves**2 * BY_MOVE_ALONE)
        return np.asarray(scores * (self._may_deny if _denies(text) else 1))

    def _likenesses(self, text: str, sense: Sense | None) -> Vector:
        by_words = np.zeros(len(self._examples), np.float32)
        for gram, weight in _grams(text).items():
            for row, own in self._postings.get(gram, ()):
                by_words[row] += weight * own
        by_meaning = by_words
        if self._vectors is not None and sense:
            # Squared, as lines on one subject are somewhat near whatever they say.
            by_meaning = np.maximum(self._vectors @ self._meaning(sense), 0) ** 2
        by_move = self._moves @ _moves(text, sense)
        return np.asarray(
            BY_MEANING * by_meaning + BY_MOVE * by_move + (1 - BY_MEANING - BY_MOVE) * by_words, np.float32
        )

    def _meaning(self, sense: Sense) -> Vector:
        return self._likeness.distinctive(sense.vector)


def _bare_moves(likes: Likes, chances: Vector) -> NDArray[np.bool_]:
    """For each `like`, the move of trade that its examples make: "I'll take it" stands for any order."""
    is_bare = np.zeros(chances.shape, np.bool_)
    for move in TRADING:
        column = MOVES.index(move)
        such = [row for row, each in enumerate(chances) if each[column] >= MOSTLY]
        for row in such if len(such) == 1 else ():
            is_bare[row, column] = all(points_back(example, move) for example in likes[row])
    return is_bare


@lru_cache(maxsize=64)
def by_words(likes: Likes) -> Resemblance:
    return Resemblance(likes, {}, Likeness(None))


def examples_in(likes: Likes) -> set[str]:
    return {example for each in likes for example in each}


def _denies(text: str) -> bool:
    """ "I won't tend the lamp" is near "I'll tend the lamp" in every way but what it means."""
    last_clause = clauses_of(normalise(text))[-1:]
    return not is_question(text) and any(holds("denying", each) for each in last_clause)


def _grams(text: str) -> dict[str, float]:
    weights = shipped_model().words.rarities(text)
    length = hypot(*weights.values())
    return {gram: weight / length for gram, weight in sorted(weights.items())}


def _moves(text: str, sense: Sense | None) -> Vector:
    return np.sqrt(Purport.of(text, sense.purport if sense else None).moves)
