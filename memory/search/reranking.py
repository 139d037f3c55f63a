"""Blending a cross-encoder's opinion of the best matches with the search's own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from townsfolk.memory.search.column import Figures
from townsfolk.memory.search.ranking import SCORE_DIGITS, Match


def reranked(matches: Sequence[Match], opinions: Figures, share: float) -> list[Match]:
    """The first matches have an opinion each. Their scores keep their range, and so stay ahead."""
    read = matches[: len(opinions)]
    scores = np.array([match.score for match in read])
    if len(read) < 2 or not np.ptp(opinions):
        return list(matches)
    as_scores = scores.min() + np.ptp(scores) * (opinions - opinions.min()) / np.ptp(opinions)
    blended = np.round((1 - share) * scores + share * as_scores, SCORE_DIGITS)
    rescored = (replace(match, score=float(score)) for match, score in zip(read, blended, strict=True))
    return [*sorted(rescored, key=lambda match: -match.score), *matches[len(read) :]]
