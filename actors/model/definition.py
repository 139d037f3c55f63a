"""An NPC as its designer writes it."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, StrictBool, model_validator

from townsfolk.actors.model.companion_definition import Companion, Where
from townsfolk.actors.model.conditions import Condition, Happening, Likes, Overruling, TopicManner, When
from townsfolk.actors.model.fields import Args, Id, Name, OrOne, Text, check_distinct, check_nesting
from townsfolk.actors.model.hours import Hours
from townsfolk.actors.model.plan_definition import MOST_STEPS, Plan, PlanStep, check_order
from townsfolk.memory.base.units import Duration, Model, Unit

USUAL_TALKATIVENESS = 0.5
MOST_CONCERNS = 50
MOST_EXAMPLES = 20
MOST_LINES = 1000
MOST_BIOGRAPHY = 200
MOST_LIKE_EXAMPLES = 2000
MOST_TIES = 1000
MOST_SCHEDULE_SLOTS = 96


RuleOverrides = Annotated[dict[str, JsonValue], BeforeValidator(check_nesting)]
Outcome = Literal["met", "thwarted"]


class Secret(Model):
    about: Name
    """The subject that a line must touch, such as "the night the mill burned"."""
    truth: Text
    """What the NPC says when it confides."""
    cover: Text | None = None
    """What a dishonest NPC says instead."""


class TurningPoint(Model):
    """An event that ends a want."""

    want: Name
    on: Happening
    outcome: Outcome = "met"
    then: Name | None = None
    """The want that takes its place."""


class Intent(Model):
    wants: Annotated[tuple[Name, ...], Field(max_length=MOST_CONCERNS)] = ()
    hidden_wants: Annotated[tuple[Name, ...], Field(max_length=MOST_CONCERNS)] = ()
    """Wants that it acts on like the others, and never speaks of. One may also be a `then`."""
    fears: Annotated[tuple[Name, ...], Field(max_length=MOST_CONCERNS)] = ()
    secrets: Annotated[tuple[Secret, ...], Field(max_length=MOST_CONCERNS)] = ()
    honesty: Unit = 0.7
    turning_points: Annotated[tuple[TurningPoint, ...], Field(max_length=MOST_CONCERNS)] = ()
    plans: Annotated[tuple[Plan, ...], Field(max_length=MOST_CONCERNS)] = ()

    @model_validator(mode="after")
    def _turns_on_its_own_wants(self) -> Self:
        named = (
            *(("A turning point ends", point.want) for point in self.turning_points),
            *(("A plan is for", plan.want) for plan in self.plans),
        )
        for what, want in named:
            if want not in self.possible_wants:
                raise ValueError(
                    f"{what} {want!r}, which is in no `wants` and no `then`. Word it exactly alike."
                )
        return self

    @model_validator(mode="after")
    def _has_sound_steps(self) -> Self:
        steps = [step for _, step in self.steps()]
        if len(steps) > MOST_STEPS:
            raise ValueError(f"Its plans have {len(steps)} steps. The limit is {MOST_STEPS}.")
        check_distinct((step.id for step in steps), "steps")
        check_order(steps)
        return self

    def steps(self) -> Iterator[tuple[str, PlanStep]]:
        """Each with its want."""
        return ((plan.want, step) for plan in self.plans for step in plan.steps)

    @property
    def first_wants(self) -> tuple[str, ...]:
        later = {point.then for point in self.turning_points}
        return (*self.wants, *(each for each in self.hidden_wants if each not in later))

    @property
    def possible_wants(self) -> tuple[str, ...]:
        return (*self.first_wants, *(point.then for point in self.turning_points if point.then))

    @property
    def guarded(self) -> tuple[str, ...]:
        return (*self.fears, *(secret.about for secret in self.secrets))


class Feelings(Model):
    """The first two are the quick emotion, and the rest the slower mood."""

    valence: Annotated[float, Field(ge=-1, le=1, strict=True)] = 0.0
    arousal: Unit = 0.2
    warmth: Unit = 0.5
    tension: Unit = 0.2
    fatigue: Unit = 0.2
    comfort: Unit = 0.5
    restlessness: Unit = 0.3
    alertness: Unit = 0.5
    sociability: Unit = 0.5


class Traits(Model):
    talkativeness: Unit = USUAL_TALKATIVENESS
    """How readily it passes news on. At 0 it tells nothing."""
    discretion: Unit = 0.5
    """How well it keeps what was confided."""
    forgetful: StrictBool = False
    """Whether it loses ordinary memories."""
    distortion: StrictBool = False
    """Whether its mood colours how it tells a fuzzy memory."""


class Limited(Model):
    once: StrictBool = False
    """Each player gets it only once."""
    cooldown: Duration | None = None
    """Time before the same player gets it again."""


class DesignedLine(Limited):
    id: Id
    """Given with the line in a reply, for voice-over."""
    text: Text
    """May hold {name} for the player, {me} for the NPC, {it} for what the talk is about, and {it.KEY}
    for one of that thing's facts."""
    when: When = When()
    romantic: StrictBool | None = None
    """True keeps it from minors, and false lets them hear it. Left out, word patterns decide."""


class Topic(Model):
    about: Name
    manner: TopicManner


class Action(Limited):
    name: Id
    """For the game to act on, such as `call_guard`."""
    when: When
    stance: Overruling | None = None
    """Overrules the stance that the NPC would have taken."""
    args: Args = Field(default={})
    """They come back with the reply."""


class Mannerisms(Model):
    """How it writes the built-in lines."""

    lower_case: StrictBool = False
    full_stops: StrictBool = True
    """Whether a bubble ends on one."""
    openers: Annotated[tuple[Name, ...], Field(max_length=MOST_EXAMPLES)] = ()
    """Such as "oh" or 哎呀."""
    endings: Annotated[tuple[Name, ...], Field(max_length=MOST_EXAMPLES)] = ()
    """Such as "haha", 啦, "~" or an emoji."""
    share: Unit = 0.5
    """Of the bubbles that get an ending. Half as many replies get an opener."""


class Voice(Model):
    style: Text | None = None
    """How it speaks, for a language model: "Short sentences. Calls everyone lad or lass"."""
    examples: Annotated[tuple[Text, ...], Field(max_length=MOST_EXAMPLES)] = ()
    """Things that it might say."""
    lines: Annotated[tuple[DesignedLine, ...], Field(max_length=MOST_LINES)] = ()
    topics: Annotated[tuple[Topic, ...], Field(max_length=MOST_CONCERNS)] = ()
    """Subjects that change its manner."""
    mannerisms: Mannerisms | None = None

    @model_validator(mode="after")
    def _has_distinct_lines(self) -> Self:
        check_distinct((line.id for line in self.lines), "lines")
        return self


class TieSpec(Model):
    closeness: Unit = 0.5
    label: Name | None = None


class Slot(Hours):
    """A part of the day, in local time. It may run past midnight."""

    place: Name | None = None
    activity: Name | None = None
    """Reads on from "I was": "working the forge"."""
    busy: bool = False
    """A busy NPC answers when it is free again."""


class NpcSpec(Model):
    name: Name
    persona: Text | None = None
    biography: Annotated[tuple[Text, ...], Field(max_length=MOST_BIOGRAPHY), OrOne()] = ()
    """Its own life in its own words, to answer from: "I was born in Oakford."."""
    intent: Intent = Intent()
    traits: Traits = Traits()
    temperament: Feelings = Feelings()
    """The baseline that each feeling returns to."""
    voice: Voice = Voice()
    actions: Annotated[tuple[Action, ...], Field(max_length=MOST_CONCERNS)] = ()
    """A reply carries the first that fits."""
    ties: dict[Id, TieSpec] = Field(default={}, max_length=MOST_TIES)
    faction: Name | None = None
    place: Name | None = None
    """Where it is when its schedule names no other place."""
    schedule: Annotated[tuple[Slot, ...], Field(max_length=MOST_SCHEDULE_SLOTS)] = ()
    rules: RuleOverrides = Field(default={})
    """Overrides the world's rules for this NPC."""
    companion: Companion = Companion()

    @model_validator(mode="after")
    def _has_few_examples(self) -> Self:
        if len({each for examples in self.likes for each in examples}) > MOST_LIKE_EXAMPLES:
            raise ValueError(f"Its `like`s hold over {MOST_LIKE_EXAMPLES} examples. Five for each will do.")
        return self

    def conditions(self) -> Iterator[tuple[Where, Condition]]:
        """Each with its place in the definition, those within `not` and `any` too."""
        whole: list[tuple[Where, Condition]] = [
            *((("voice", "lines", place, "when"), each.when) for place, each in enumerate(self.voice.lines)),
            *((("actions", place, "when"), each.when) for place, each in enumerate(self.actions)),
            *((("companion", *where), each) for where, each in self.companion.conditions()),
        ]
        return (((*here, *where), each) for here, outer in whole for where, each in outer.nested())

    @property
    def likes(self) -> Likes:
        return tuple(sorted({tuple(sorted(when.like)) for _, when in self.conditions() if when.like}))

    @property
    def subjects(self) -> tuple[str, ...]:
        """All that a line could touch."""
        named = (
            *(topic.about for topic in self.voice.topics),
            *(when.about for _, when in self.conditions() if when.about),
        )
        return tuple(dict.fromkeys((*self.intent.possible_wants, *self.intent.guarded, *named)))

    def definition(self) -> "NpcSpec":
        """Without whatever a request adds to it."""
        return NpcSpec.model_construct(**{name: getattr(self, name) for name in NpcSpec.model_fields})
