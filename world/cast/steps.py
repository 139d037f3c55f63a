"""The steps of an NPC's plans: checking them against the world, and the game's word on one."""

from collections.abc import Iterator

from townsfolk.actors.intent.occasions import prospect_of
from townsfolk.actors.intent.step_views import step_views
from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.kinds import Kind, blanks
from townsfolk.actors.model.messages import SettleStep
from townsfolk.actors.model.plan_definition import PlanStep
from townsfolk.actors.model.state.steps import state_of
from townsfolk.actors.model.views import StepView
from townsfolk.memory.model.memories import SPEECH
from townsfolk.world.api.errors import Conflict, Fault, Location, NotFound, suggestion
from townsfolk.world.api.requests import StepAnswer
from townsfolk.world.core.company import scene_of
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Input
from townsfolk.world.core.step import Step


def step_faults(roster: Roster, npc: str, spec: NpcSpec, here: Location) -> Iterator[Fault]:
    kinds = roster.rules.kinds
    for at, step in located_steps(spec, here):
        named: list[tuple[Location, str]] = [((*at, "do", "kind"), step.do.kind)]
        for where, part in step.when.nested():
            named += [
                ((*at, "when", *where, "remembers", "kind"), each)
                for each in (part.remembers.kind if part.remembers else ())
            ]
        for location, kind in (each for each in named if each[1] not in kinds):
            cure = suggestion(kind, kinds) or " Add it to the world's rules first."
            yield Fault(location, f"There is no kind {kind!r}.{cure}")
        if step.do.kind in kinds:
            yield from (
                Fault((*at, "do", field), why) for field, why in _misfits(npc, step, kinds[step.do.kind])
            )


def located_steps(spec: NpcSpec, here: Location) -> Iterator[tuple[Location, PlanStep]]:
    for number, plan in enumerate(spec.intent.plans):
        yield from (
            ((*here, "intent", "plans", number, "steps", place), step)
            for place, step in enumerate(plan.steps)
        )


def _misfits(npc: str, step: PlanStep, kind: Kind) -> Iterator[tuple[str, str]]:
    deed = step.do
    if kind.settles_promise or (step.quest and (kind.effect == "promise" or deed.kind == SPEECH)):
        yield (
            "kind",
            f"A {deed.kind} event cannot be {'a quest' if step.quest else 'planned'}. Choose a deed.",
        )
    if not step.quest and kind.target == "required" and deed.target is None:
        yield "target", f"A {deed.kind} event needs its target. Add it."
    if not step.quest and deed.target == npc:
        yield "target", "This is the NPC itself. Name who it is done to."
    if deed.kind == SPEECH and deed.text is None:
        yield "text", "A say event needs the words spoken. Add them."
    has_target = deed.target or (step.quest and kind.target == "required")
    for blank, given in (("target", has_target), ("object", deed.object)):
        if deed.kind != SPEECH and blank in blanks(deed.text or "") and not given:
            yield "text", f"This holds {{{blank}}}, but the deed has no {blank}. Add one, or reword it."


async def settle_step(step: Step, npc: str, name: str, answer: StepAnswer) -> StepView:
    owner = await step.look_at(npc)
    if (prospect := prospect_of(owner, name)) is None:
        known = [each.id for _, each in owner.spec.intent.steps()]
        raise NotFound(f"{npc!r} has no step {name!r}.{suggestion(name, known)}")
    if not (answer.id and step.records.get(Input, Input.key_for("step", answer.id))):
        if state_of(owner, name).status != "pending" or not step.roster.is_living_npc(npc):
            raise Conflict(
                f"The step {name!r} awaits no word. Answer a `step` item whose status is `pending`."
            )
        scene = scene_of(step.roster, npc, prospect.people, prospect.step.do.place, step.now)
        owner = await step.instruct(npc, SettleStep(name, answer.allow, answer.retry_in, scene))
        step.journal("step", answer, id=answer.id, path=(npc, name))
    return next(each for each in step_views(owner) if each.id == name)
