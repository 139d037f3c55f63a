"""The audit as one HTML file that needs nothing else: its charts are plain HTML and SVG."""

from functools import cache, partial
from importlib.resources import files
from math import log1p

from jinja2 import Environment, StrictUndefined, Template

from townsfolk.world.engine.audit.models import Report
from townsfolk.world.engine.audit.wording import estimate_text, say


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))


def to_html(report: Report) -> str:
    largest = max(1, sum(stratum.size for stratum in report.strata.values()))
    return _template().render(
        report=report,
        say=partial(say, report.language),
        estimate=partial(estimate_text, report.language),
        # A log scale, or the one rescue would vanish beside the greetings.
        percent=lambda count: round(100 * log1p(count) / log1p(largest), 1),
    )
