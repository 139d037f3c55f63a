"""A keepsake as one HTML file that needs nothing else, and is laid out for paper."""

from datetime import date, datetime
from functools import partial

from townsfolk.actors.model.companion_views import BondPoint, KeepsakeView
from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.rules import FULL_BOND
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.world.core.pages import template_in

CHART_WIDTH, CHART_HEIGHT = 600, 120


def to_html(keepsake: KeepsakeView, language: Language) -> str:
    points = keepsake.bond_over_time
    return template_in(__package__, "keepsake.html").render(
        keepsake=keepsake,
        language=language,
        say=partial(phrase, language),
        counted=partial(counted, language),
        day=partial(_day, language),
        curves={name: _curve(points, name) for name in ("trust", "affection")} if len(points) > 1 else {},
        width=CHART_WIDTH,
        height=CHART_HEIGHT,
    )


def _day(language: Language, written: str | None) -> str:
    if written is None:
        return phrase(language, "keepsake.undated")
    day = date.fromisoformat(written.partition("T")[0])
    month = phrase(language, f"month.{day.month}")
    return phrase(language, "keepsake.date", year=day.year, month=month, day=day.day)


def _curve(points: tuple[BondPoint, ...], name: str) -> str:
    times = [datetime.fromisoformat(point.at).timestamp() for point in points]
    across = (CHART_WIDTH * (time - times[0]) / max(1.0, times[-1] - times[0]) for time in times)
    down = (CHART_HEIGHT * (1 - getattr(point, name) / FULL_BOND) for point in points)
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))
