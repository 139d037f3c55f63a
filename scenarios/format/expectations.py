"""What a scenario can expect."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, JsonValue, StrictBool, model_validator

from townsfolk.actors.model.conditions import Manner, Range, Stance
from townsfolk.actors.model.fields import Id, Name, Text
from townsfolk.actors.model.reading import FactValue
from townsfolk.actors.model.views import PromiseStatus, Shading
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.memories import Clarity, How, Mode, Status, Tier
from townsfolk.world.api.errors import suggestion
from townsfolk.world.api.requests import Time


class OneOf(Model):
    """A mapping with a single key, which says what it is."""

    noun: ClassVar[str]

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        given = [name for name, value in self if value is not None]
        if not given:
            raise ValueError(f"This {self.noun} is empty. Give one of: {', '.join(type(self).model_fields)}.")
        if len(given) > 1:
            raise ValueError(
                f"This {self.noun} has {' and '.join(given)}. Give each a step of its own, with a dash."
            )
        return self

    @property
    def key(self) -> str:
        return next(name for name, value in self if value is not None)


def _as_range(value: object) -> object:
    if isinstance(value, bool | str):
        raise ValueError("This should be a number like 29.5, or {min, max}.")
    return value if isinstance(value, dict) else {"min": value, "max": value}


Amount = Annotated[Range, BeforeValidator(_as_range, json_schema_input_type=Range | float)]


def _check_reason(code: str) -> str:
    known = [key.removeprefix("reason.") for key in phrases("en") if key.startswith("reason.")]
    if code not in known:
        raise ValueError(f"No reason has this code.{suggestion(code, known)}")
    return code


ReasonCode = Annotated[Id, AfterValidator(_check_reason)]


class Expected(Model):
    """An expectation that names nothing to check could never fail, so it is refused."""

    checks: ClassVar[tuple[str, ...]]

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if all(
            getattr(self, name) is None or getattr(self, name) == type(self).model_fields[name].default
            for name in self.checks
        ):
            raise ValueError(f"This expects nothing. Give at least one of: {', '.join(self.checks)}.")
        return self


class ExpectedReply(Expected):
    """About the latest reply: that of the last `talk`, or a late one spoken since."""

    checks = (
        "npc",
        "status",
        "spoken",
        "stance",
        "manner",
        "action",
        "args",
        "about",
        "line",
        "bubbles",
        "because",
        "not_because",
        "contains",
        "lacks",
        "recalls",
    )

    npc: Id | None = None
    """Who gave it."""
    status: Literal["now", "later", "silent"] | None = None
    spoken: StrictBool | None = None
    stance: Stance | None = None
    manner: Manner | None = None
    action: Id | None = None
    args: dict[Id, JsonValue] | None = None
    """All of the action's."""
    about: Id | None = None
    """The main subject of the talk."""
    line: Id | None = None
    """The id of a designer's line."""
    bubbles: Amount | None = None
    because: ReasonCode | None = None
    not_because: ReasonCode | None = None
    contains: Text | None = None
    lacks: Text | None = None
    recalls: Id | None = None
    """An event that it draws on."""


class ExpectedBond(Expected):
    checks = ("trust", "affection", "familiarity")

    npc: Id
    toward: Id
    trust: Amount | None = None
    affection: Amount | None = None
    familiarity: Amount | None = None


class MemorySelection(Model):
    npc: Id
    event: Id | None = None
    kind: Id | None = None
    tier: Tier | None = None
    how: How | None = None
    who: Id | None = None
    whom: Id | None = None
    clarity: Clarity | None = None
    status: Status | None = None
    contains: Text | None = None


class ExpectedMemory(MemorySelection):
    count: Amount = Range(min=1)


class ExpectedRecall(Expected):
    checks = ("first", "finds", "lacks", "nothing")

    npc: Id
    query: Text
    player: Id | None = None
    """Left out, the whole memory is searched."""
    mode: Mode | None = None
    first: Id | None = None
    finds: Id | None = None
    lacks: Id | None = None
    nothing: StrictBool = False


class ExpectedPromise(Model):
    npc: Id
    id: Id
    status: PromiseStatus


class ExpectedMind(Expected):
    checks = ("wants", "no_longer_wants", "spirits")

    npc: Id
    wants: Name | None = None
    no_longer_wants: Name | None = None
    """A want that has been met or thwarted."""
    spirits: Amount | None = None


class ExpectedRumour(Expected):
    """What one NPC believes of an event."""

    checks = ("knows", "chain", "hops", "who", "confidence")

    event: Id
    npc: Id
    knows: StrictBool | None = None
    chain: tuple[Id, ...] | None = None
    hops: Amount | None = None
    who: Id | None = None
    """Who did it, in its version."""
    confidence: Amount | None = None


class ExpectedLie(Model):
    event: Id
    npc: Id
    how: Shading | None = None
    caught_by: Id | None = None


class ExpectedKnowers(Expected):
    """Who knows of an event, in any version."""

    checks = ("includes", "excludes", "only", "count")

    event: Id
    includes: tuple[Id, ...] = ()
    excludes: tuple[Id, ...] = ()
    only: tuple[Id, ...] | None = None
    """These, and nobody else."""
    count: Amount | None = None


class ExpectedTie(Model):
    npc: Id
    to: Id
    closeness: Amount
    """Without a tie it is 0."""


class ExpectedFact(Model):
    npc: Id
    about: Id
    key: Id
    value: FactValue
    """What it holds to be so today."""


class Between(Model):
    npc: Id
    player: Id


class ExpectedAllowance(Between):
    left: Amount
    """Of a minor's weekly messages."""


class ExpectedBelief(Between):
    belief: Id
    value: Amount


class ExpectedArc(Expected, Between):
    checks = ("stage", "pending")
    arc: Id
    stage: Id | None = None
    pending: StrictBool | None = None
    """Whether a one-way step awaits confirmation."""


def is_worded(text: str, contains: str | None, lacks: str | None = None) -> bool:
    folded = text.casefold()
    return (contains or "").casefold() in folded and not (lacks and lacks.casefold() in folded)


class Wording(Expected):
    """What a text holds, in any letter case."""

    checks: ClassVar[tuple[str, ...]] = ("contains", "lacks")
    contains: Text | None = None
    lacks: Text | None = None

    def fits(self, text: str) -> bool:
        return is_worded(text, self.contains, self.lacks)


class ExpectedDiary(Wording):
    checks = (*Wording.checks, "entries", "used", "total")
    npc: Id
    player: Id | None = None
    """As this player may read it."""
    date: Time | None = None
    """Only this day's entry."""
    entries: Amount | None = None
    used: Amount | None = None
    total: Amount | None = None


class ExpectedKeepsake(Wording, Between):
    """Its page and its transcript."""

    checks = (*Wording.checks, "days_together")
    days_together: Amount | None = None


class ExpectedStory(Wording):
    checks = (*Wording.checks, "chapters", "recalls")
    npc: Id
    story: Id
    chapters: Amount | None = None
    recalls: Id | None = None
    """An event that it tells of."""
