"""What a scenario can do."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from townsfolk.actors.model.definition import RuleOverrides, TieSpec
from townsfolk.actors.model.fields import Id, Name, Text
from townsfolk.actors.model.reading import Reading
from townsfolk.memory.base.engine_json import WHOLE
from townsfolk.memory.base.units import HOUR, Duration, Model, Period
from townsfolk.memory.model.memories import SPEECH
from townsfolk.scenarios.format.expectation import Expectation
from townsfolk.scenarios.format.expectations import Between, MemorySelection, OneOf
from townsfolk.world.api.companion_models import Sketch, StageSpec, StorySpec
from townsfolk.world.api.requests import LARGEST_BATCH, Advance, BondSpec, EventSpec

MOST_STEPS = 100_000
"""With repeats written out, and each look of a wait counted."""
USUAL_NOISE = {"greet": 3.0, "trade": 1.0}

Steps = Annotated[tuple["Step", ...], Field(min_length=1)]
AllOf = Annotated[
    tuple[Expectation, ...],
    Field(min_length=1),
    BeforeValidator(
        lambda value: [value] if isinstance(value, dict) else value,
        json_schema_input_type=list[Expectation] | Expectation,
    ),
]
Share = Annotated[float, Field(gt=0, le=LARGEST_BATCH, strict=True)]


def _named(field: str, model: type[Model]) -> BeforeValidator:
    """Lets a duration stand for the mapping that holds only it."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict) else {field: value},
        json_schema_input_type=model | Duration,
    )


def _in_equal_shares(kinds: object) -> object:
    if isinstance(kinds, list) and all(isinstance(each, str) for each in kinds):
        return dict.fromkeys(kinds, 1)
    return kinds


class BondSelection(Model):
    npc: Id
    toward: Id


class Show(OneOf):
    noun = "show"

    memories: MemorySelection | None = None
    bond: BondSelection | None = None
    who_knows: Id | None = None
    """An event's id."""
    diary: Id | None = None
    """An NPC's id."""


class ScriptedEvent(EventSpec):
    id: Id = "unnamed"
    """Needed only when a later step refers to it."""


class _Line(Model):
    player: Id
    text: Text
    id: Id | None = None
    reading: Reading | None = None


class ScriptedTalk(_Line):
    npc: Id


class ScriptedGroupTalk(_Line):
    place: Name | None = None
    npcs: tuple[Id, ...] = ()


class Move(Model):
    player: Id
    place: Name | None


class Allow(Model):
    npc: Id
    step: Id


class Refuse(Allow):
    retry_in: Period | None = None


class SetBond(BondSpec, BondSelection):
    pass


class SetTie(TieSpec):
    npc: Id
    to: Id


class ScriptedStage(StageSpec, Between):
    arc: Id


class ScriptedSketch(Sketch):
    npc: Id
    """The new character's id."""


class ScriptedStory(StorySpec):
    npc: Id


class Repeat(Model):
    times: Annotated[int, Field(ge=1, le=MOST_STEPS, strict=True), WHOLE]
    steps: Steps


class Wait(Model):
    """Lets time pass until an expectation holds. It fails if that takes longer than `within`."""

    within: Duration
    until: Expectation | None = None
    every: Period = HOUR
    """How often to look."""

    @property
    def looks(self) -> int:
        return 1 + self.within // self.every if self.until else 1


class Noise(Model):
    """Routine events, drawn by the seed, that go on whenever time passes from here on."""

    per_day: Annotated[int, Field(ge=0, le=LARGEST_BATCH, strict=True), WHOLE]
    """0 ends the noise."""
    kinds: Annotated[
        dict[Id, Share], BeforeValidator(_in_equal_shares, json_schema_input_type=dict[Id, Share] | list[Id])
    ] = Field(default={})
    """A list, or each with its share. By default greet and trade, and say if there are `lines`."""
    actors: tuple[Id, ...] = ()
    """By default the cast's players, or its NPCs if it has none."""
    targets: tuple[Id, ...] = ()
    """By default every NPC."""
    lines: tuple[Text, ...] = ()
    """What is said in a `say`."""

    @model_validator(mode="after")
    def _has_words_to_say(self) -> Self:
        if (SPEECH in self.shares) != bool(self.lines):
            raise ValueError("The kind `say` and `lines` go together. Give both, or neither.")
        return self

    @property
    def shares(self) -> dict[str, float]:
        return self.kinds or USUAL_NOISE | ({SPEECH: USUAL_NOISE["greet"]} if self.lines else {})


class Step(OneOf):
    noun = "step"

    note: Text | None = None
    """A heading for the story."""
    event: ScriptedEvent | None = None
    events: Annotated[tuple[ScriptedEvent, ...], Field(min_length=1, max_length=LARGEST_BATCH)] | None = None
    talk: ScriptedTalk | None = None
    talk_to_group: ScriptedGroupTalk | None = None
    advance: Annotated[Advance, _named("by", Advance)] | None = None
    wait: Annotated[Wait, _named("within", Wait)] | None = None
    noise: Noise | None = None
    repeat: Repeat | None = None
    branches: Annotated[dict[Name, Steps], Field(min_length=1)] | None = None
    """Each starts from the world as it is here, and so does the step after them."""
    save: Id | None = None
    load: Id | None = None
    restart: Literal[True] | None = None
    """The world drops all that it holds in memory, and goes on from its store."""
    bond: SetBond | None = None
    tie: SetTie | None = None
    stage: ScriptedStage | None = None
    sketch: ScriptedSketch | None = None
    story: ScriptedStory | None = None
    """The step ends when it is ready."""
    move: Move | None = None
    allow: Allow | None = None
    refuse: Refuse | None = None
    endings: Annotated[dict[Name, AllOf], Field(min_length=1)] | None = None
    """The run has the first whose expectations all hold. It fails if it has none."""
    rules: RuleOverrides | None = None
    """Laid over the world's from here on."""
    show: Show | None = None
    expect: Expectation | None = None

    @property
    def size(self) -> int:
        if self.repeat:
            return self.repeat.times * size_of(self.repeat.steps)
        if self.branches:
            return sum(map(size_of, self.branches.values()))
        return self.wait.looks if self.wait else 1


def size_of(steps: tuple[Step, ...]) -> int:
    return sum(step.size for step in steps)
