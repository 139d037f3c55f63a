"""Tallies as one HTML file that needs nothing else."""

from collections.abc import Mapping, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from townsfolk.scenarios.reports.outcome import Tally
from townsfolk.scenarios.reports.text import seeds_of, summary_of


def to_html(tallies: Sequence[Tally], stories: Mapping[str, Sequence[str]]) -> str:
    """`stories` holds the lines of each file's first run."""
    pages = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    return pages.get_template("report.html").render(
        tallies=tallies, stories=stories, seeds_of=seeds_of, summary_of=summary_of
    )
