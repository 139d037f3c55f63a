"""What an audit is asked, and what it reports."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool, model_validator

from townsfolk.actors.model.fields import Id, Language
from townsfolk.memory.base.engine_json import WHOLE
from townsfolk.memory.base.units import Model
from townsfolk.memory.lifecycle.audit import Estimate, Stratum
from townsfolk.memory.model.memories import How, Scores
from townsfolk.world.api.requests import FIRST_YEAR, LAST_YEAR, Write, parse_time

MOST_NPCS = 200
LARGEST_SAMPLE = 5000

FlagCode = Literal[
    "trivia_kept", "weighty_missed", "no_roles", "no_source", "contradiction", "overdue_promise", "unreadable"
]


def _parse_month(text: object) -> str:
    try:
        first = date.fromisoformat(f"{text}-01")
    except ValueError:
        first = None
    if first is None or not FIRST_YEAR <= first.year <= LAST_YEAR or "W" in str(text):
        raise ValueError("This is not a month. Write it like 2026-03.")
    return str(text)


Month = Annotated[str, BeforeValidator(_parse_month)]
Day = Annotated[date, BeforeValidator(lambda value: parse_time(value).date())]


class AuditSpec(Model):
    """With no period, the seed chooses a month in which something happened."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    month: Month | None = None
    first_day: Day | None = Field(default=None, alias="from")
    last_day: Day | None = Field(default=None, alias="to")
    """This day is included."""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63, strict=True), WHOLE] = 0
    sample: Annotated[int, Field(ge=3, le=LARGEST_SAMPLE, strict=True), WHOLE] = 60
    """Rows for QA to mark."""
    npcs: Annotated[tuple[Id, ...], Field(max_length=MOST_NPCS)] = ()
    npc_count: Annotated[int, Field(ge=1, le=MOST_NPCS, strict=True), WHOLE] = 10
    """How many NPCs the seed chooses when none are named."""

    @model_validator(mode="after")
    def _has_one_period(self) -> Self:
        if (self.first_day is None) != (self.last_day is None) or (self.month and self.first_day):
            raise ValueError("Give a `month`, or both `from` and `to`.")
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError("`to` is before `from`. Swap them.")
        return self


class AuditRow(Model):
    """One perception, for QA to judge: was it right to keep it, or not to?"""

    row: str
    npc: str
    at: str
    event: str | None
    kind: str
    how: How
    happened: str
    kept: bool
    """Whether long-term memory holds it today."""
    kept_as: str | None
    stratum: Stratum
    stands_for: float
    """How many perceptions of its stratum this row represents."""
    importance: float
    scores: Scores
    why: str
    flags: tuple[FlagCode, ...]
    right: bool | None
    """QA's mark, if it has one."""


class AuditFlag(Model):
    code: FlagCode
    npc: str
    event: str | None
    memory: str | None
    text: str
    why: str


class StratumCount(Model):
    size: int
    sampled: int


class KindCount(Model):
    kind: str
    perceived: int
    kept: int


class AuditBand(Model):
    """A tenth of the scale of importance."""

    start: float
    kept: int
    not_kept: int


class PeriodQuality(Model):
    period: str
    precision: Estimate
    """Of what was kept, the share that deserved it."""
    recall: Estimate
    """Of what deserved keeping, the share that was kept."""


class AuditHistory(Model):
    items: tuple[PeriodQuality, ...]
    next: None = None


class AuditReport(Model):
    id: str
    world: str
    language: Language
    period: str
    seed: int
    npcs: tuple[str, ...]
    names: dict[str, str] = Field(default_factory=dict)
    """Of those, by id."""
    strata: dict[Stratum, StratumCount]
    kinds: tuple[KindCount, ...]
    importance: tuple[AuditBand, ...]
    flag_counts: dict[FlagCode, int]
    """Over everything in the period, not only the sample."""
    flags: tuple[AuditFlag, ...]
    """The first 200 of each code."""
    rows: tuple[AuditRow, ...]
    quality: PeriodQuality
    history: tuple[PeriodQuality, ...]
    notes: tuple[str, ...]


class Mark(Model):
    row: Id
    right: StrictBool | None
    """Null takes a mark back."""


class Marks(Write):
    marks: Annotated[tuple[Mark, ...], Field(max_length=LARGEST_SAMPLE)]


class Sample(Model):
    """What is stored of an audit: enough to run it again and to weigh its marks, and nobody's words."""

    spec: AuditSpec
    as_of: tuple[int, int]
    """The world's generation and last input."""
    period: str
    sizes: dict[str, dict[Stratum, int]]
    """By NPC."""
    rows: dict[str, Stratum]
    has_expired: bool = False
    """Whether some of the period's verdicts had."""
