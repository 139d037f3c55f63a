"""A want's plan, as its designer writes it."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from townsfolk.actors.model.conditions import MOST_NAMED, AnyOf, Standing
from townsfolk.actors.model.fields import Args, Id, Name, Points, Text
from townsfolk.actors.model.hours import Hours, Weekdays
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.reading import MOST_FACTS, ShownFact
from townsfolk.memory.base.engine_json import WHOLE
from townsfolk.memory.base.units import DAY, Duration, Model, Period, Unit
from townsfolk.memory.model.memories import Privacy

MOST_STEPS = 50
MOST_TIMES = 1000
WHO, WHOM = "{who}", "{whom}"
"""These stand for the actor and the target of the memory that a step's `remembers` finds."""


class Occasion(Standing):
    """A condition on a step. Its bond is the one with the deed's target, or with the player of a quest."""

    beside: AnyOf[Id] = Field(default=(), alias="with")
    """All of these are there."""
    without: AnyOf[Id] = ()
    """None of these is there."""
    alone: StrictBool = False
    """Nobody else is there, unless it is the deed's target."""
    hours: Hours | None = None
    days: Weekdays = ()
    unless: "Occasion | None" = Field(default=None, alias="not")
    any: "tuple[Occasion, ...]" = Field(default=(), max_length=MOST_NAMED)

    @property
    def needs_company(self) -> bool:
        return bool(self.beside or self.without or self.alone)

    @property
    def is_personal(self) -> bool:
        """Whether it is about the deed's target, or the player of a quest."""
        is_of_a_bond = self.trust or self.affection or self.familiarity
        return bool(
            is_of_a_bond
            or (self.fact and not self.fact.about)
            or (self.remembers and self.remembers.player_is)
        )

    @property
    def is_of_the_moment(self) -> bool:
        """Whether time alone can change it."""
        return self.needs_company or bool(self.place or self.hours or self.days)


class Deed(Model):
    """An event without its actor."""

    kind: Id
    target: Id | None = None
    """An id; or {who} or {whom}, of the memory that the step's `remembers` finds. In a quest, by default the
    NPC."""
    object: Name | None = None
    text: Text | None = None
    place: Name | None = None
    """By default where the NPC is."""
    intensity: Unit = USUAL_INTENSITY
    privacy: Privacy | None = None
    facts: Annotated[tuple[ShownFact, ...], Field(max_length=MOST_FACTS)] = ()
    unnoticed: StrictBool = False
    """The same as on its step."""


class Reward(Model):
    name: Id
    """An action for the game, such as `give_gold`."""
    args: Args = Field(default={})


class Quest(Model):
    ask: Text | None = None
    """The NPC's words. They may hold {name} and {me}."""
    trust: Points | None = None
    """The least that it asks at. By default the rules' `plans.quest_trust`."""
    within: Period | None = None
    """The time that the player has, unless they name a day. By default the rules' `plans.quest_within`."""
    thanks: Text | None = None
    reward: Reward | None = None


class PlanStep(Model):
    id: Id
    do: Deed
    when: Occasion = Occasion()
    after: AnyOf[Id] = ()
    """Steps of this NPC's that must have been done."""
    delay: Duration = 0
    """Time for which it waits, once all that it needs to know holds."""
    chance: Unit = 1.0
    """That it goes ahead on a day when it could."""
    times: Annotated[int, Field(ge=1, le=MOST_TIMES, strict=True), WHOLE] = 1
    every: Period = DAY
    """The least time between two of those."""
    unnoticed: StrictBool = False
    """The target does not perceive it."""
    meets_want: StrictBool = False
    """Its last time meets the plan's want."""
    confirm: StrictBool = False
    """It waits for the game to allow or refuse it."""
    bold: StrictBool = False
    """Neither fear nor honesty holds it back."""
    quest: Quest | None = None
    """The NPC asks a player to do it."""

    @model_validator(mode="after")
    def _can_be_done(self) -> Self:
        roles = {WHO, WHOM}.intersection(self.people)
        if roles and not any(each.remembers for each in self.when.required()):
            raise ValueError(f"{min(roles)} is taken from a memory. Give this step a `when.remembers`.")
        has_a_person = self.do.target or self.quest
        for _, part in () if has_a_person else self.when.nested():
            if part.is_personal:
                raise ValueError("Its `when` is about the deed's target, and it has none. Give `do.target`.")
        if self.is_unnoticed and not self.do.target:
            raise ValueError("Only a target can fail to notice. Give `do.target`, or remove `unnoticed`.")
        needs_company = any(part.needs_company for _, part in self.when.nested())
        if self.quest and (needs_company or self.confirm or self.delay or self.chance < 1):
            raise ValueError(
                "A quest is asked in talk. It takes no `confirm`, `delay`, `chance`, `with`, `without` "
                "or `alone`."
            )
        return self

    @property
    def is_unnoticed(self) -> bool:
        return self.unnoticed or self.do.unnoticed

    @property
    def people(self) -> tuple[str, ...]:
        """Those whose presence matters, as they are written."""
        named = (who for _, part in self.when.nested() for who in (*part.beside, *part.without))
        return tuple(dict.fromkeys((*filter(None, [self.do.target]), *named)))

    @property
    def named(self) -> set[str]:
        """Every id of a person in it."""
        parts = [part for _, part in self.when.nested()]
        remembered = (
            who for each in parts if each.remembers for who in (each.remembers.actor, each.remembers.target)
        )
        return set(filter(None, (*self.people, *remembered))) - {WHO, WHOM}


class Plan(Model):
    want: Name
    steps: Annotated[tuple[PlanStep, ...], Field(max_length=MOST_STEPS)]


def check_order(steps: list[PlanStep]) -> None:
    """Each step can come up: what it follows is there, and does not follow it in turn."""
    ids = [step.id for step in steps]
    for step in steps:
        if unknown := [each for each in step.after if each not in ids]:
            raise ValueError(f"The step {step.id!r} follows {unknown[0]!r}. Use one of: {', '.join(ids)}.")
    try:
        TopologicalSorter({step.id: step.after for step in steps}).prepare()
    except CycleError as error:
        raise ValueError(
            f"These steps wait for each other: {', '.join(error.args[1])}. Cut one `after`."
        ) from None


def without_steps_for(plans: tuple[Plan, ...], player: str) -> tuple[Plan, ...]:
    """Without the steps that name a player, nor those that could then never follow."""
    steps = {step.id: step for plan in plans for step in plan.steps}
    gone: set[str] = set()
    for name in TopologicalSorter({name: step.after for name, step in steps.items()}).static_order():
        step = steps[name]
        held = (part.fact.about for _, part in step.when.nested() if part.fact)
        named = (*step.named, *held, *(fact.about for fact in step.do.facts))
        if player in named or not gone.isdisjoint(step.after):
            gone.add(name)
    kept = ((plan, tuple(step for step in plan.steps if step.id not in gone)) for plan in plans)
    return tuple(plan.model_copy(update={"steps": left}) for plan, left in kept if left)
