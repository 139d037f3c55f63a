"""The scenario file: a world, a cast, and steps with expectations among them."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from townsfolk.actors.conditions import Manner, Range, Stance
from townsfolk.actors.definition import NpcSpec
from townsfolk.actors.fields import Id, Name, Text
from townsfolk.actors.speech.reading import Reading
from townsfolk.actors.views import PromiseStatus, Shading
from townsfolk.actors.wording.phrases import phrases
from townsfolk.memory.model import Clarity, How, Mode, Status, Tier
from townsfolk.memory.units import Model
from townsfolk.world.errors import suggestion
from townsfolk.world.requests import (
    LARGEST_BATCH,
    Advance,
    BondSpec,
    EntitySpec,
    EventSpec,
    LoreSpec,
    PlayerSpec,
    WorldSpec,
)

MOST_STEPS = 100_000
"""With repeats written out."""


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


Amount = Annotated[
    Range, BeforeValidator(lambda value: value if isinstance(value, dict) else {"min": value, "max": value})
]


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
            getattr(self, name) is None or (name, getattr(self, name)) == ("nothing", False)
            for name in self.checks
        ):
            raise ValueError(f"This expects nothing. Give at least one of: {', '.join(self.checks)}.")
        return self


class ExpectedReply(Expected):
    """About the latest reply: that of the last `talk`, or a late one spoken since."""

    checks = (
        "status",
        "spoken",
        "stance",
        "manner",
        "action",
        "line",
        "bubbles",
        "because",
        "not_because",
        "contains",
        "lacks",
        "recalls",
    )

    status: Literal["now", "later", "silent"] | None = None
    spoken: StrictBool | None = None
    stance: Stance | None = None
    manner: Manner | None = None
    action: Id | None = None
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


class Expectation(OneOf):
    noun = "expectation"

    reply: ExpectedReply | None = None
    bond: ExpectedBond | None = None
    memory: ExpectedMemory | None = None
    recall: ExpectedRecall | None = None
    promise: ExpectedPromise | None = None
    mind: ExpectedMind | None = None
    rumour: ExpectedRumour | None = None
    lie: ExpectedLie | None = None


class BondSelection(Model):
    npc: Id
    toward: Id


class Show(OneOf):
    noun = "show"

    memories: MemorySelection | None = None
    bond: BondSelection | None = None
    who_knows: Id | None = None
    """An event's id."""


class ScriptedEvent(EventSpec):
    id: Id = "unnamed"
    """Needed only when a later step refers to it."""


class ScriptedTalk(Model):
    npc: Id
    player: Id
    text: Text
    id: Id | None = None
    reading: Reading | None = None


class SetBond(BondSpec, BondSelection):
    pass


class Repeat(Model):
    times: Annotated[int, Field(ge=1, le=MOST_STEPS, strict=True)]
    steps: Annotated[tuple["Step", ...], Field(min_length=1)]


class Step(OneOf):
    noun = "step"

    note: Text | None = None
    event: ScriptedEvent | None = None
    events: Annotated[tuple[ScriptedEvent, ...], Field(min_length=1, max_length=LARGEST_BATCH)] | None = None
    talk: ScriptedTalk | None = None
    advance: (
        Annotated[Advance, BeforeValidator(lambda value: value if isinstance(value, dict) else {"by": value})]
        | None
    ) = None
    repeat: Repeat | None = None
    save: Id | None = None
    load: Id | None = None
    restart: Literal[True] | None = None
    bond: SetBond | None = None
    show: Show | None = None
    expect: Expectation | None = None

    @property
    def size(self) -> int:
        return self.repeat.times * sum(step.size for step in self.repeat.steps) if self.repeat else 1


class Cast(Model):
    npcs: dict[Id, NpcSpec] = Field(min_length=1)
    players: dict[Id, PlayerSpec] = Field(default={})
    entities: dict[Id, EntitySpec] = Field(default={})


class Scenario(Model):
    name: Name | None = None
    world: WorldSpec = WorldSpec()
    cast: Cast
    lore: dict[Id, LoreSpec] = Field(default={})
    steps: Annotated[tuple[Step, ...], Field(min_length=1)]

    @property
    def size(self) -> int:
        return sum(step.size for step in self.steps)

    @model_validator(mode="after")
    def _is_finite(self) -> Self:
        if self.size > MOST_STEPS:
            raise ValueError(f"With its repeats this has {self.size:,} steps. The limit is {MOST_STEPS:,}.")
        return self
