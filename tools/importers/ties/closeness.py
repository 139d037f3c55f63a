"""Turning a file's weights and labels into closeness, and saying how."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log
from statistics import median_low
from typing import Literal

from townsfolk.actors.model.definition import TieSpec
from townsfolk.memory.base.words import has_phrase
from townsfolk.tools.importers.ties.network import WORDS, TieInFile, TieNetwork
from townsfolk.world.api.errors import Invalid

WEAKEST, STRONGEST = 0.1, 0.95
"""A tie that is listed at all passes something on, and none passes everything."""
USUAL = TieSpec().closeness
RATINGS_UP_TO = 10
RATING_TOPS = (5, 10, 100)
LEAST_RANGE = 20
DOUBTED = 0.2
"""For a label such as "former friend"."""
LABELS_SHOWN = 12

Scale = Literal["auto", "as-is", "linear", "log"]


@dataclass(frozen=True, slots=True)
class Mapped:
    closeness: list[float]
    """For each link, in order."""
    notes: list[str]


def mapped(network: TieNetwork, scale: Scale) -> Mapped:
    weighted = [link for link in network.links if link.weight is not None]
    convert, notes = _converter(weighted, scale, network.gives_closeness) if weighted else (float, [])
    labels = {link.label: _by_label(link.label) for link in network.links if link.weight is None}
    if labels:
        shown = [f"{label or 'no label'} → {value:g}" for label, value in labels.items()]
        rest = f", and {len(shown) - LABELS_SHOWN} more" * (len(shown) > LABELS_SHOWN)
        count = len(network.links) - len(weighted)
        notes.append(
            f"Ties without a weight ({count:,}) take their closeness from the label: "
            f"{', '.join(shown[:LABELS_SHOWN])}{rest}."
        )
    values = (labels[link.label] if link.weight is None else convert(link.weight) for link in network.links)
    return Mapped([round(value, 3) for value in values], notes)


def is_mutual(label: str) -> bool:
    return any(has_phrase(label, word) for word in WORDS["mutual"]["labels"])


def is_a_known_label(label: str) -> bool:
    return any(has_phrase(label, word) for words in WORDS["closeness"].values() for word in words)


def _by_label(label: str | None) -> float:
    found = {
        word: float(value)
        for value, words in WORDS["closeness"].items()
        for word in words
        if has_phrase(label or "", word)
    }
    # "best friend" holds "friend" too.
    whole = (value for word, value in found.items() if not any(f" {word}" in other for other in found))
    is_doubted = any(has_phrase(label or "", word) for word in WORDS["doubting"]["words"])
    return min(*whole, DOUBTED, USUAL) if is_doubted else min(whole, default=USUAL)


def _converter(
    links: list[TieInFile], scale: Scale, is_closeness: bool
) -> tuple[Callable[[float], float], list[str]]:
    weights = sorted(link.weight for link in links if link.weight is not None)
    positive = [weight for weight in weights if weight > 0]
    notes = []
    if unfriendly := len(weights) - len(positive):
        notes.append(f"Weights of 0 or less ({unfriendly:,}) give closeness 0, along which nothing is told.")
    low, high = (positive[0], positive[-1]) if positive else (0.0, 0.0)
    if scale == "auto" and set(weights) == {1} and not is_closeness:
        return lambda _: USUAL, [
            f"Every weight is 1, as when a tool has none to give, so every tie gets closeness {USUAL}. "
            "To take them as closeness 1, add --scale as-is."
        ]
    if scale == "as-is" or (scale == "auto" and high <= 1):
        if too_high := next((link for link in links if (link.weight or 0) > 1), None):
            raise Invalid(f"{too_high.where}: {too_high.weight:g} is over 1. Use --scale linear or log.")
        return lambda weight: max(0.0, weight), ["Weights are taken as closeness, unchanged.", *notes]
    if low == high and scale == "auto" and not is_closeness:
        return lambda weight: USUAL * (weight > 0), [
            f"Every weight is {low:g}, which gives closeness {USUAL}.",
            *notes,
        ]
    if scale == "auto":
        scale = "linear" if high <= RATINGS_UP_TO or is_closeness else "log"
    # Both scales start well below the file's weakest tie if that is near its strongest: 8 of 10 is close.
    top = next((each for each in RATING_TOPS if high <= each), high)
    bottom = min(low, high / LEAST_RANGE)

    def convert(weight: float) -> float:
        if weight <= 0 or scale == "linear":
            return max(0.0, weight / top)
        return WEAKEST + (STRONGEST - WEAKEST) * log(weight / bottom) / log(high / bottom)

    points = ", ".join(
        f"{each:g} → {convert(each):.2f}" for each in sorted({low, median_low(positive), high})
    )
    name = "logarithmic" if scale == "log" else "linear"
    return convert, [
        f"Weights are mapped to closeness on a {name} scale: {points}. --scale changes that.",
        *notes,
    ]
