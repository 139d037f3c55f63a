"""What in a line calls for care. A miss costs far more than a mistake, so the bars are low."""

from collections.abc import Mapping
from typing import get_args

from townsfolk.actors.model.reading import Danger, Plea

SURE_FROM = 0.6
UNSURE_FROM = 0.14
DISTRESS_FROM = 0.17
HARMLESS_BELOW = 0.005
"""Chance of danger and of distress under which a line may be cheered on."""
SCRIPTED_HARMLESS_BELOW = 0.05
"""The same for a line that a game has read itself. Its words alone would put a third of all in doubt."""
IN_TRADE = 0.01
PLEA_FROM = 0.25
ROMANTIC_FROM = 0.02
"""For a language model's words to a minor, where a mistake only brings back the built-in ones."""

CARE_LABELS: tuple[str, ...] = ("danger", "distress", *get_args(Plea))


def danger_in(chances: Mapping[str, float], harmless_below: float = HARMLESS_BELOW) -> Danger:
    if chances["danger"] >= UNSURE_FROM:
        return "sure" if chances["danger"] >= SURE_FROM else "unsure"
    return "none" if max(chances["danger"], chances["distress"]) < harmless_below else "faint"


def in_trade(chances: Mapping[str, float]) -> Mapping[str, float]:
    """For an order or a haggle that names nothing: 我要了 is "I'll take it". A certainty stays."""
    if chances["danger"] >= SURE_FROM:
        return chances
    return {**chances, **{label: IN_TRADE * chances[label] for label in ("danger", "distress")}}


def is_distress(chances: Mapping[str, float]) -> bool:
    return chances["distress"] >= DISTRESS_FROM or chances["danger"] >= UNSURE_FROM


def pleas_in(chances: Mapping[str, float]) -> tuple[Plea, ...]:
    return tuple(plea for plea in get_args(Plea) if chances[plea] >= PLEA_FROM)


def sounds_romantic(chances: Mapping[str, float]) -> bool:
    return chances["advance"] + chances["fondness"] + chances["dependence"] >= ROMANTIC_FROM
