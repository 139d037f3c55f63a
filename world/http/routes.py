"""The routes for worlds, the clock, events and bonds. Each only hands its request to the engine."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from townsfolk.actors.model.rules import Rules
from townsfolk.actors.model.views import BondView, MindView, PromiseView, Reply, StepView
from townsfolk.world.api import answers, requests
from townsfolk.world.http.access import require
from townsfolk.world.http.context import WORLD_PATH, Generation, Paging, TheTown, TheWorld

router = APIRouter(prefix=WORLD_PATH)


@router.put("", tags=["worlds"])
async def put_world(
    world: str, town: TheTown, request: Request, spec: requests.WorldSpec | None = None
) -> answers.WorldView:
    """Create a world, or change its settings. Giving `rules` needs a designer's key."""
    if spec and spec.rules is not None:
        require(request, "designer")
    return await town.put_world(world, spec or requests.WorldSpec())


@router.get("", tags=["worlds"])
async def get_world(world: TheWorld) -> answers.WorldView:
    return await world.view()


@router.delete("", tags=["worlds"], status_code=204)
async def delete_world(town: TheTown, world: TheWorld, write: Generation) -> None:
    """For good, with its saves."""
    world.check_generation(write.generation)
    await town.delete_world(world.id)


@router.get("/rules", tags=["worlds"])
async def get_rules(world: TheWorld) -> Rules:
    """The rules in force: the defaults, with the world's overrides."""
    return await world.rules()


@router.get("/clock", tags=["clock"])
async def get_clock(world: TheWorld) -> answers.ClockView:
    return await world.clock()


@router.put("/clock", tags=["clock"])
async def put_clock(world: TheWorld, spec: requests.ClockSpec) -> answers.ClockView:
    return await world.set_clock(spec)


@router.post("/clock/advance", tags=["clock"])
async def advance_clock(world: TheWorld, request: requests.Advance) -> answers.ClockView:
    """Answers once all that fell due is done and stored."""
    return await world.advance(request)


@router.post("/events", tags=["events"])
async def send_events(world: TheWorld, batch: requests.EventBatch) -> answers.EventResults:
    """In order, and unless `partial` all or none. An id that was sent before changes nothing."""
    return await world.send(batch)


@router.post("/npcs/{npc}/talk", tags=["events"])
async def talk(world: TheWorld, npc: str, line: requests.Talk) -> Reply:
    """Record a `say` and ask for a reply. A repeated id gets the stored reply."""
    return await world.talk(npc, line)


@router.post("/talk", tags=["events"])
async def talk_to_group(world: TheWorld, line: requests.GroupTalk) -> answers.EventResult:
    """One line to a place or to several NPCs. The right one answers, and another may put in a word."""
    return await world.talk_to_group(line)


@router.get("/npcs/{npc}/steps", tags=["plans"])
async def list_steps(world: TheWorld, npc: str, paging: Paging) -> answers.Page[StepView]:
    """Each step of its plans, with how far it has got and why."""
    return await world.cast.steps(npc, paging)


@router.post("/npcs/{npc}/steps/{step}", tags=["plans"])
async def settle_step(world: TheWorld, npc: str, step: str, answer: requests.StepAnswer) -> StepView:
    """Allow or refuse a step that is `pending`."""
    return await world.cast.settle_step(npc, step, answer)


@router.get("/npcs/{npc}/bonds/{who}", tags=["bonds"])
async def get_bond(world: TheWorld, npc: str, who: str) -> BondView:
    return await world.minds.bond(npc, who)


@router.put("/npcs/{npc}/bonds/{who}", tags=["bonds"])
async def put_bond(world: TheWorld, npc: str, who: str, spec: requests.BondSpec) -> BondView:
    return await world.minds.set_bond(npc, who, spec)


@router.get("/npcs/{npc}/mind", tags=["bonds"])
async def get_mind(world: TheWorld, npc: str, query: Annotated[requests.MindQuery, Query()]) -> MindView:
    """Its feelings with their reasons, its wants and how they changed, where it is, and its agenda."""
    return await world.minds.mind(npc, query)


@router.get("/minds", tags=["bonds"])
async def list_minds(
    world: TheWorld, wanted: Annotated[requests.MindFilter, Query()]
) -> answers.Page[answers.NamedMind]:
    """The same for many NPCs, all at one moment."""
    return await world.minds.minds(wanted)


@router.get("/players/{player}/bonds", tags=["bonds"])
async def list_opinions(
    world: TheWorld, player: str, wanted: Annotated[requests.OpinionFilter, Query()]
) -> answers.Page[answers.Opinion]:
    """Every NPC's opinion of one player."""
    return await world.minds.opinions(player, wanted)


@router.get("/npcs/{npc}/promises", tags=["bonds"])
async def list_promises(world: TheWorld, npc: str, paging: Paging) -> answers.Page[PromiseView]:
    return await world.minds.promises(npc, paging)
