"""The routes that a game server uses. Each only hands its request to the engine."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from townsfolk.actors.rules import Rules
from townsfolk.actors.views import BondView, MindView, PromiseView, Reply
from townsfolk.world import answers, requests
from townsfolk.world.engine.save_file import LARGEST_FILE
from townsfolk.world.http.context import WORLD_PATH, Generation, Paging, TheTown, TheWorld

SAVE_MEDIA_TYPE = "application/gzip"
_SAVE_CONTENT = {"content": {SAVE_MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}


router = APIRouter(prefix=WORLD_PATH)


@router.put("", tags=["worlds"])
async def put_world(world: str, town: TheTown, spec: requests.WorldSpec | None = None) -> answers.WorldView:
    """Create a world, or change its settings."""
    return await town.put_world(world, spec or requests.WorldSpec())


@router.get("", tags=["worlds"])
async def get_world(world: TheWorld) -> answers.WorldView:
    return await world.view()


@router.get("/rules", tags=["worlds"])
async def get_rules(world: TheWorld) -> Rules:
    """The rules in force: the defaults, with the world's overrides."""
    return await world.rules()


@router.get("/clock", tags=["clock"])
async def get_clock(world: TheWorld) -> answers.ClockView:
    return await world.clock()


@router.put("/clock", tags=["clock"])
async def set_clock(world: TheWorld, spec: requests.ClockSpec) -> answers.ClockView:
    return await world.set_clock(spec)


@router.post("/clock/advance", tags=["clock"])
async def advance_clock(world: TheWorld, request: requests.Advance) -> answers.ClockView:
    """Answers once all that fell due is done and stored."""
    return await world.advance(request)


@router.post("/npcs", tags=["cast"])
async def put_npcs(world: TheWorld, batch: requests.NpcBatch) -> answers.Count:
    return await world.put_npcs(batch)


@router.get("/npcs", tags=["cast"])
async def list_npcs(world: TheWorld, paging: Paging) -> answers.Page[answers.NpcView]:
    return await world.npcs(paging)


@router.put("/npcs/{npc}", tags=["cast"])
async def put_npc(world: TheWorld, npc: str, spec: requests.PutNpc) -> answers.NpcView:
    """On an existing NPC this replaces the definition and keeps the life; `ties` only adds missing ones."""
    return await world.put_npc(npc, spec)


@router.get("/npcs/{npc}", tags=["cast"])
async def get_npc(world: TheWorld, npc: str) -> answers.NpcView:
    return await world.npc(npc)


@router.put("/players/{player}", tags=["cast"])
async def put_player(
    world: TheWorld, player: str, spec: requests.PlayerSpec | None = None
) -> answers.PlayerView:
    return await world.put_player(player, spec or requests.PlayerSpec())


@router.get("/players", tags=["cast"])
async def list_players(world: TheWorld, paging: Paging) -> answers.Page[answers.PlayerView]:
    return await world.players(paging)


@router.get("/players/{player}", tags=["cast"])
async def get_player(world: TheWorld, player: str) -> answers.PlayerView:
    return await world.player(player)


@router.put("/entities/{entity}", tags=["cast"])
async def put_entity(
    world: TheWorld, entity: str, spec: requests.EntitySpec | None = None
) -> answers.EntityView:
    return await world.put_entity(entity, spec or requests.EntitySpec())


@router.get("/entities", tags=["cast"])
async def list_entities(world: TheWorld, paging: Paging) -> answers.Page[answers.EntityView]:
    return await world.entities(paging)


@router.get("/entities/{entity}", tags=["cast"])
async def get_entity(world: TheWorld, entity: str) -> answers.EntityView:
    return await world.entity(entity)


@router.post("/events", tags=["events"])
async def send_events(world: TheWorld, batch: requests.EventBatch) -> answers.EventResults:
    """In order, all or none. An id that was sent before changes nothing."""
    return await world.send(batch)


@router.post("/npcs/{npc}/talk", tags=["events"])
async def talk(world: TheWorld, npc: str, line: requests.Talk) -> Reply:
    """Record a `say` and ask for a reply. A repeated id gets the stored reply."""
    return await world.talk(npc, line)


@router.get("/outputs", tags=["events"])
async def read_outputs(world: TheWorld, query: Annotated[requests.FeedQuery, Query()]) -> answers.Feed:
    return await world.outputs(query)


@router.get("/npcs/{npc}/bonds/{who}", tags=["bonds"])
async def get_bond(world: TheWorld, npc: str, who: str) -> BondView:
    return await world.bond(npc, who)


@router.put("/npcs/{npc}/bonds/{who}", tags=["bonds"])
async def set_bond(world: TheWorld, npc: str, who: str, spec: requests.BondSpec) -> BondView:
    return await world.set_bond(npc, who, spec)


@router.get("/npcs/{npc}/mind", tags=["bonds"])
async def get_mind(world: TheWorld, npc: str, query: Annotated[requests.MindQuery, Query()]) -> MindView:
    """Its feelings with their reasons, its wants and how they changed, where it is, and its agenda."""
    return await world.mind(npc, query)


@router.get("/npcs/{npc}/promises", tags=["bonds"])
async def list_promises(world: TheWorld, npc: str, paging: Paging) -> answers.Page[PromiseView]:
    return await world.promises(npc, paging)


@router.put("/saves/{slot}", tags=["saves"])
async def save(world: TheWorld, slot: str, request: requests.Write | None = None) -> answers.SaveView:
    return await world.save(slot, request or requests.Write())


@router.post("/saves/{slot}/load", tags=["saves"])
async def load(world: TheWorld, slot: str, request: requests.Load | None = None) -> answers.Loaded:
    return await world.load(slot, request or requests.Load())


@router.get("/saves/{slot}/file", tags=["saves"], response_class=Response, responses={200: _SAVE_CONTENT})
async def get_save_file(world: TheWorld, slot: str) -> Response:
    return Response(await world.save_file(slot), media_type=SAVE_MEDIA_TYPE)


@router.put(
    "/saves/{slot}/file",
    tags=["saves"],
    max_body_size=LARGEST_FILE,
    openapi_extra={"requestBody": _SAVE_CONTENT},
)
async def put_save_file(world: TheWorld, slot: str, request: Request, write: Generation) -> answers.SaveView:
    """Fill a slot from a file. The world changes only when the slot is loaded."""
    return await world.put_save_file(slot, await request.body(), requests.Write(generation=write.generation))
