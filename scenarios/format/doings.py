"""What a scenario can expect of the things that NPCs do by themselves."""

from pydantic import StrictBool

from townsfolk.actors.model.conditions import Range
from townsfolk.actors.model.fields import Id, Text
from townsfolk.actors.model.views import PromiseStatus, QuestStatus, StepStatus
from townsfolk.memory.base.units import Model
from townsfolk.scenarios.format.expectations import Amount, Between, Expected, ReasonCode, Wording


class ExpectedDeed(Model):
    """Of those so far."""

    npc: Id
    step: Id | None = None
    kind: Id | None = None
    target: Id | None = None
    seen_by: Id | None = None
    count: Amount = Range(min=1)


class ExpectedStep(Expected):
    checks = ("status", "because")

    npc: Id
    step: Id
    status: StepStatus | None = None
    because: ReasonCode | None = None


class ExpectedQuest(Between):
    step: Id
    status: QuestStatus


class ExpectedSuspicion(Expected):
    """About the NPC's latest word on a loss."""

    checks = ("suspect", "nobody", "because")

    npc: Id
    suspect: Id | None = None
    nobody: StrictBool = False
    because: ReasonCode | None = None


class ExpectedSilence(Model):
    npc: Id
    event: Id
    """What it has promised to keep quiet."""
    status: PromiseStatus = "open"


class ExpectedMeeting(Model):
    npc: Id
    """Who sought it."""
    other: Id | None = None
    kind: Id | None = None
    count: Amount = Range(min=1)


class ExpectedExchange(Model):
    """Of those that a player has overheard so far."""

    player: Id
    event: Id | None = None
    """One that it tells of."""
    contains: Text | None = None
    count: Amount = Range(min=1)


class ExpectedWords(Wording):
    """The word put in on the latest line, or the latest message that an NPC wrote first."""

    checks = (*Wording.checks, "npc", "spoken", "because", "action")

    npc: Id | None = None
    spoken: StrictBool | None = None
    because: ReasonCode | None = None
    action: Id | None = None
