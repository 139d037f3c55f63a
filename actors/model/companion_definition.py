"""The `companion` part of an NPC's definition, and the built-in farewell arc."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from townsfolk.actors.model.conditions import (
    MOST_NAMED,
    Condition,
    Overruling,
    Range,
    Tone,
    TopicManner,
    Trigger,
    When,
)
from townsfolk.actors.model.fields import Id, Language, Name, OrOne, Text, check_distinct
from townsfolk.actors.model.kinds import Change
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.units import Model, Size

FULL_BELIEF = 100.0
MOST_PARTS = 50
"""Pieces of evidence, stages, responses, chapters and excluded kinds."""
MOST_CHOICES = 6
FAREWELL = "farewell"
THE_END = "end"

Paper = Literal["lined", "plain", "grid", "parchment", "night"]
Texts = Annotated[tuple[Text, ...], Field(min_length=1, max_length=MOST_PARTS), OrOne()]
Where = tuple[str | int, ...]


def _switch(part: type[Model]) -> BeforeValidator:
    """`true` stands for the part with its defaults, and `false` for none."""
    return BeforeValidator(
        lambda value: {} if value is True else None if value is False else value,
        json_schema_input_type=part | bool | None,
    )


class Diary(Model):
    title: Name | None = None
    """By default, such as "Bram's diary"."""
    paper: Paper = "lined"
    exclude: Annotated[tuple[Id, ...], Field(max_length=MOST_PARTS), OrOne()] = ()
    """Kinds of event that it never writes of."""


class Keepsake(Model):
    title: Name | None = None
    """May hold {name} and {me}. By default, the two names."""
    dedication: Text | None = None
    """The page's last words, which may hold the same."""


class Evidence(Model):
    when: Trigger
    change: Change
    times: Size | None = None
    """How often it counts at most. Left out, it counts each time."""

    @model_validator(mode="after")
    def _is_no_passing_of_time(self) -> Self:
        if self.when.after is not None or not self.when.needs_an_event:
            raise ValueError(
                "Only what is said or done is evidence, never time. "
                "Give `happens`, `says`, `about` or `acts` in `when`, and no `after`."
            )
        return self


class Attitude(Range):
    manner: Literal[Tone, TopicManner]


class Belief(Model):
    start: Annotated[float, Field(ge=0, le=FULL_BELIEF, strict=True)] = FULL_BELIEF / 2
    evidence: Annotated[tuple[Evidence, ...], Field(min_length=1, max_length=MOST_PARTS)]
    attitudes: Annotated[tuple[Attitude, ...], Field(max_length=MOST_PARTS)] = ()
    """The first whose range holds the belief sets the NPC's manner."""
    romantic: StrictBool = False
    """Toward a minor it then stays at its start, and shows in nothing."""


class Response(Model):
    when: When = When()
    stance: Overruling | None = None
    say: Texts
    """One of these takes the place of its answer. They may hold {name} and {me}."""


class StageParts(Model):
    when: Trigger | None = None
    """What leads here from the stage before. Without it, only the game does."""
    ask: Text | None = None
    """What the NPC says when a one-way stage awaits confirmation."""
    opening: Text | None = None
    """What it says on arriving."""
    manner: Literal[Tone, TopicManner] | None = None
    responses: Annotated[tuple[Response, ...], Field(max_length=MOST_PARTS)] = ()
    """The first that fits a line answers it."""


class Stage(StageParts):
    id: Id
    back_when: Trigger | None = None
    """What leads from here to the stage before."""
    one_way: StrictBool = False
    """The game must confirm the step here, and nothing takes it back."""
    romantic: StrictBool = False
    """No minor reaches it."""
    silent: StrictBool = False
    """After its opening, the NPC says no more to this player."""

    @model_validator(mode="after")
    def _keeps_its_way(self) -> Self:
        if self.one_way and self.back_when:
            raise ValueError("Nothing leads back from a one-way stage. Remove `back_when` or `one_way`.")
        if self.ask and not self.one_way:
            raise ValueError("Only a one-way stage awaits confirmation. Remove `ask`, or add `one_way`.")
        return self


class Arc(Model):
    stages: Annotated[tuple[Stage, ...], Field(min_length=2, max_length=MOST_PARTS)]
    """In order. Every player starts at the first."""

    @model_validator(mode="after")
    def _starts_plainly(self) -> Self:
        check_distinct((stage.id for stage in self.stages), "stages")
        for field in ("when", "back_when", "one_way", "romantic", "opening"):
            if getattr(self.stages[0], field):
                raise ValueError(
                    f"Every player starts at the first stage, so it takes no `{field}`. Put one before it."
                )
        return self

    def place_of(self, stage: str) -> int | None:
        return next((place for place, each in enumerate(self.stages) if each.id == stage), None)


class Farewell(Model):
    """What is given here is laid over the built-in arc's stages. Your responses come before its own."""

    told: StageParts = StageParts()
    evasive: StageParts = StageParts()
    leaving: StageParts = StageParts()
    gone: StageParts = StageParts()


class Choice(Model):
    text: Name
    then: Text | None = None
    """What comes of it."""
    to: Id | None = None
    """A later chapter, or `end`. By default, the chapter's `next`."""
    when: Condition = Condition()
    romantic: StrictBool | None = None
    """As for a line."""


class Chapter(Model):
    """Its texts may hold {name} and {me}."""

    id: Id | None = None
    title: Name
    text: Text | None = None
    recalls: Name | None = None
    """What it should call to the NPC's mind. By default, whatever its text does, or else its title."""
    choices: Annotated[tuple[Choice, ...], Field(max_length=MOST_CHOICES)] = ()
    """Left out, the player chooses how to meet what the NPC remembers."""
    next: Id | None = None
    """A later chapter, or `end`. By default, the one below."""
    when: Condition = Condition()
    romantic: StrictBool | None = None
    """As for a line."""


class Outline(Model):
    title: Name
    chapters: Annotated[tuple[Chapter, ...], Field(min_length=1, max_length=MOST_PARTS)]

    @model_validator(mode="after")
    def _leads_onward(self) -> Self:
        ids = [chapter.id for chapter in self.chapters]
        check_distinct(filter(None, ids), "chapters")
        if THE_END in ids:
            raise ValueError(f"The id {THE_END!r} stands for the story's end. Give the chapter another.")
        for place, chapter in enumerate(self.chapters):
            for to in (chapter.next, *(choice.to for choice in chapter.choices)):
                if to not in (None, THE_END, *ids[place + 1 :]):
                    raise ValueError(
                        f"The chapter {chapter.title!r} leads to {to!r}, which is no later chapter. "
                        f"Give the `id` of one below it, or {THE_END!r}."
                    )
            if any(
                when.is_about_the_line for when in (chapter.when, *(each.when for each in chapter.choices))
            ):
                raise ValueError(
                    f"The chapter {chapter.title!r} depends on `acts`, `about` or `says`, but a story "
                    "answers no line. Use `remembers`."
                )
        return self


class Companion(Model):
    diary: Annotated[Diary | None, _switch(Diary)] = None
    keepsake: Annotated[Keepsake | None, _switch(Keepsake)] = None
    beliefs: dict[Id, Belief] = Field(default={}, max_length=MOST_NAMED)
    arcs: dict[Id, Arc] = Field(default={}, max_length=MOST_NAMED)
    farewell: Annotated[Farewell | None, _switch(Farewell)] = None
    """Adds the arc `farewell`, and implies `real_person`."""
    stories: dict[Id, Outline] = Field(default={}, max_length=MOST_NAMED)
    real_person: StrictBool = False
    """It stands for someone real, and so never forgives."""

    @model_validator(mode="after")
    def _has_one_farewell(self) -> Self:
        if self.farewell and FAREWELL in self.arcs:
            raise ValueError(f"`farewell` adds an arc {FAREWELL!r}, and `arcs` has one. Remove either.")
        return self

    def conditions(self) -> Iterator[tuple[Where, Condition]]:
        """Each with its place in the definition."""
        for name, belief in self.beliefs.items():
            for place, evidence in enumerate(belief.evidence):
                yield ("beliefs", name, "evidence", place, "when"), evidence.when
        for name, arc in self.arcs.items():
            for place, stage in enumerate(arc.stages):
                yield from _conditions_of(stage, ("arcs", name, "stages", place))
        for name, parts in self.farewell or ():
            yield from _conditions_of(parts, (FAREWELL, name))
        for name, outline in self.stories.items():
            for place, chapter in enumerate(outline.chapters):
                here = ("stories", name, "chapters", place)
                yield (*here, "when"), chapter.when
                for number, choice in enumerate(chapter.choices):
                    yield (*here, "choices", number, "when"), choice.when


def _conditions_of(stage: StageParts, here: Where) -> Iterator[tuple[Where, Condition]]:
    if stage.when:
        yield (*here, "when"), stage.when
    if isinstance(stage, Stage) and stage.back_when:
        yield (*here, "back_when"), stage.back_when
    for place, response in enumerate(stage.responses):
        yield (*here, "responses", place, "when"), response.when


def arcs_in(companion: Companion, language: Language) -> dict[str, Arc]:
    """The farewell comes first, so that no other arc talks over it."""
    if companion.farewell is None:
        return companion.arcs
    changes = dict(companion.farewell)
    stages = tuple(_changed(stage, changes.get(stage.id)) for stage in _built_in(language).stages)
    return {FAREWELL: Arc.model_construct(stages=stages)} | companion.arcs


@cache
def _built_in(language: Language) -> Arc:
    arcs = table_in(__package__, "farewell.toml")
    return Arc.model_validate(arcs[language])


def _changed(stage: Stage, parts: StageParts | None) -> Stage:
    if parts is None:
        return stage
    given = {name: value for name, value in parts if value}
    return stage.model_copy(update=given | {"responses": (*parts.responses, *stage.responses)})
