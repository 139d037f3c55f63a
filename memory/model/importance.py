"""From five scores to one verdict."""

from townsfolk.memory.model.memories import Scores
from townsfolk.memory.model.settings import ImportanceRules


def importance(scores: Scores, rules: ImportanceRules) -> float:
    """Only the highest scores count: a death need not touch a want, but one score alone admits nothing."""
    values = (scores.emotion, scores.relevance, scores.novelty, scores.consequence, scores.relationship)
    ranked = zip(rules.shares, sorted(values, reverse=True), strict=False)
    return round(min(1.0, sum(share * value for share, value in ranked)), 3)
