"""An NPC as its designer writes it."""

from typing import Annotated, Self

from pydantic import Field, JsonValue, StrictBool, model_validator

from townsfolk.actors.fields import Id, Name, Text
from townsfolk.memory.units import Model, TimeOfDay, Unit

MOST_CONCERNS = 50
MOST_EXAMPLES = 20
MOST_TIES = 1000
MOST_SCHEDULE_SLOTS = 96

RuleOverrides = dict[str, JsonValue]


class Secret(Model):
    about: Name
    """The subject that a line must touch, such as "the night the mill burned"."""
    truth: Text
    """What the NPC says when it confides."""
    cover: Text | None = None
    """What a dishonest NPC says instead."""


class Intent(Model):
    wants: Annotated[tuple[Name, ...], Field(max_length=MOST_CONCERNS)] = ()
    fears: Annotated[tuple[Name, ...], Field(max_length=MOST_CONCERNS)] = ()
    secrets: Annotated[tuple[Secret, ...], Field(max_length=MOST_CONCERNS)] = ()
    honesty: Unit = 0.7

    @property
    def concerns(self) -> tuple[str, ...]:
        return (*self.wants, *self.fears, *(secret.about for secret in self.secrets))


class Traits(Model):
    talkativeness: Unit = 0.5
    """How readily it passes news on. At 0 it tells nothing."""
    discretion: Unit = 0.5
    """How well it keeps what was confided."""
    forgetful: StrictBool = False
    """Whether it loses ordinary memories."""
    distortion: StrictBool = False
    """Whether its mood colours how it tells a fuzzy memory."""


class Voice(Model):
    style: Text | None = None
    """How it speaks, for a language model: "Short sentences. Calls everyone lad or lass"."""
    examples: Annotated[tuple[Text, ...], Field(max_length=MOST_EXAMPLES)] = ()
    """Things that it might say."""


class TieSpec(Model):
    closeness: Unit = 0.5
    label: Name | None = None


class Slot(Model):
    """A part of every day, in local time. It may run past midnight."""

    start: TimeOfDay
    end: TimeOfDay
    place: Name | None = None
    activity: Name | None = None
    """Reads on from "I was": "working the forge"."""
    busy: bool = False
    """A busy NPC answers when it is free again."""

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.start == self.end:
            raise ValueError("This slot ends when it starts. Give it another end.")
        return self


class NpcSpec(Model):
    name: Name
    persona: Text | None = None
    intent: Intent = Intent()
    traits: Traits = Traits()
    voice: Voice = Voice()
    ties: dict[Id, TieSpec] = Field(default={}, max_length=MOST_TIES)
    faction: Name | None = None
    place: Name | None = None
    """Where it is when its schedule names no other place."""
    schedule: Annotated[tuple[Slot, ...], Field(max_length=MOST_SCHEDULE_SLOTS)] = ()
    rules: RuleOverrides = Field(default={})
    """Overrides the world's rules for this NPC."""

    def definition(self) -> "NpcSpec":
        """Without whatever a request adds to it."""
        return NpcSpec.model_construct(**{name: getattr(self, name) for name in NpcSpec.model_fields})
