"""Tallies as one HTML file that needs nothing else."""

from collections.abc import Mapping, Sequence

from townsfolk.scenarios.reports.outcome import SeedTally
from townsfolk.scenarios.reports.text import seeds_of, summary_of
from townsfolk.world.core.pages import template_in


def to_html(tallies: Sequence[SeedTally], stories: Mapping[str, Sequence[str]]) -> str:
    """`stories` holds the lines of each file's first run."""
    return template_in(__package__, "report.html").render(
        tallies=tallies, stories=stories, seeds_of=seeds_of, summary_of=summary_of
    )
