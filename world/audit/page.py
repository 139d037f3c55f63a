"""The audit as one HTML file that needs nothing else: its charts are plain HTML and SVG."""

from functools import partial
from math import log1p

from townsfolk.world.api.audit_models import AuditReport
from townsfolk.world.audit.wording import estimate_text, say
from townsfolk.world.core.pages import template_in


def to_html(report: AuditReport) -> str:
    largest = max(1, sum(stratum.size for stratum in report.strata.values()))
    return template_in(__package__, "page.html").render(
        report=report,
        say=partial(say, report.language),
        estimate=partial(estimate_text, report.language),
        # A log scale, or the one rescue would vanish beside the greetings.
        percent=lambda count: round(100 * log1p(count) / log1p(largest), 1),
    )
