"""A whole scenario, with the files that it includes laid under it."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.fields import Id, Name, OrOne, Text
from townsfolk.memory.base.units import Model
from townsfolk.scenarios.format.steps import MOST_STEPS, Step, size_of
from townsfolk.world.api.requests import (
    MOST_EXAMPLES,
    EntitySpec,
    ExampleSpec,
    LoreSpec,
    PlayerSpec,
    WorldSpec,
)


class Template(NpcSpec):
    name: Name | None = None  # type: ignore[assignment]


class CastNpc(NpcSpec):
    template: Id | None = None
    """What is given here is laid over it, at any depth. A list replaces the template's."""


class Cast(Model):
    templates: dict[Id, Template] = Field(default={})
    npcs: dict[Id, CastNpc] = Field(default={})
    players: dict[Id, PlayerSpec] = Field(default={})
    entities: dict[Id, EntitySpec] = Field(default={})


class Includes(Model):
    include: Annotated[tuple[Text, ...], OrOne()] = ()
    """Files whose `world`, `cast` and `lore` this one builds on. Paths start from this file's folder."""


class Scenario(Includes):
    name: Name | None = None
    world: WorldSpec = WorldSpec()
    cast: Cast = Cast()
    lore: dict[Id, LoreSpec] = Field(default={})
    examples: Annotated[tuple[ExampleSpec, ...], Field(max_length=MOST_EXAMPLES)] = ()
    """The world's own examples of speech."""
    steps: tuple[Step, ...] = ()

    @property
    def size(self) -> int:
        return size_of(self.steps)

    @model_validator(mode="after")
    def _is_finite(self) -> Self:
        if self.size > MOST_STEPS:
            raise ValueError(
                f"With its repeats and waits this has {self.size:,} steps. The limit is {MOST_STEPS:,}."
            )
        return self
