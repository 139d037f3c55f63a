"""The game's hand on an arc."""

from townsfolk.actors.companions.arcs import one_way_between
from townsfolk.actors.model.companion_views import ArcView
from townsfolk.actors.model.messages import SetStage
from townsfolk.actors.safety.open_stages import Position, positions_of
from townsfolk.world.api.companion_models import StageSpec
from townsfolk.world.api.errors import Conflict, Fault, Invalid, NotFound
from townsfolk.world.cast.definitions import no_such
from townsfolk.world.companions.lookups import arc_view
from townsfolk.world.core.step import Step


async def set_stage(step: Step, npc: str, player: str, arc: str, spec: StageSpec) -> ArcView:
    positions = positions_of(await step.look_at(npc), step.roster.known(player, "player").id)
    if arc not in positions:
        raise NotFound(no_such("arc", arc, positions))
    if not step.roster.is_living_npc(npc):
        raise Conflict(f"{npc!r} is dead or retired. Revive it first.")
    _check(positions[arc], spec)
    owner = await step.instruct(npc, SetStage(player, arc, spec.stage, step.turn_after_events))
    step.journal("stage", spec, path=(npc, player, arc))
    return arc_view(owner, positions_of(owner, player)[arc])


def _check(position: Position, spec: StageSpec) -> None:
    place = position.arc.place_of(spec.stage)
    if place is None:
        raise Invalid(
            [Fault(("stage",), no_such("stage", spec.stage, [each.id for each in position.arc.stages]))]
        )
    if place > position.furthest or (position.is_held_back and place != position.place):
        raise Conflict(
            [Fault(("stage",), "This player is a minor, for whom the arc stops short of romance.")]
        )
    if (one_way := one_way_between(position, place)) is None:
        return
    if place < position.place:
        message = f"The stage {one_way.id!r} is one-way. Only loading an earlier save goes back on it."
        raise Conflict([Fault(("stage",), message)])
    if not spec.confirm:
        message = f"The stage {one_way.id!r} cannot be undone. Ask the player, and then send `confirm: true`."
        raise Conflict([Fault(("confirm",), message)])
