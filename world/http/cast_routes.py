"""The routes for NPCs, templates, players and entities."""

from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Depends, Header, Query, Request, Response

from townsfolk.world.api import answers, requests
from townsfolk.world.api.errors import NotFound
from townsfolk.world.api.faults import check_id
from townsfolk.world.api.player_export import Dossier
from townsfolk.world.cast.revisions import ABSENT, Expected, Revised
from townsfolk.world.http.access import require
from townsfolk.world.http.context import WORLD_PATH, Generation, Paging, TheWorld

router = APIRouter(prefix=WORLD_PATH, tags=["cast"])

V = TypeVar("V")


async def _expected_revision(
    if_match: Annotated[
        str | None, Header(description="The ETag that was read. If it has changed since: 412.")
    ] = None,
    if_none_match: Annotated[Literal["*"] | None, Header(description="If the id is taken: 412.")] = None,
) -> Expected:
    if if_none_match or not if_match:
        return if_none_match and frozenset([ABSENT])
    # A proxy that compresses an answer marks its tag as weak.
    return frozenset(tag.strip().removeprefix("W/").strip('"') for tag in if_match.split(","))


IfMatch = Annotated[Expected, Depends(_expected_revision)]


def _tagged(response: Response, revised: Revised[V]) -> V:
    response.headers["ETag"] = f'"{revised.revision}"'
    # The tag is of the definition, and the answer holds more, so no cache may go by it.
    response.headers["Cache-Control"] = "no-store"
    return revised.view


@router.post("/npcs")
async def put_npcs(world: TheWorld, batch: requests.NpcBatch) -> answers.Count:
    return await world.cast.put_npcs(batch)


@router.get("/npcs")
async def list_npcs(
    world: TheWorld, wanted: Annotated[requests.NpcFilter, Query()]
) -> answers.Page[answers.NpcView]:
    return await world.cast.npcs(wanted)


@router.put("/npcs/{npc}")
async def put_npc(
    world: TheWorld, npc: str, spec: requests.PutNpc, response: Response, revision: IfMatch
) -> answers.NpcView:
    """On an existing NPC this replaces the definition and keeps the life; `ties` only adds missing ones."""
    return _tagged(response, await world.cast.revise_npc(npc, spec, revision))


@router.get("/npcs/{npc}")
async def get_npc(world: TheWorld, npc: str, response: Response) -> answers.NpcView:
    return _tagged(response, await world.cast.revised_npc(npc))


@router.put("/players/{player}")
async def put_player(
    world: TheWorld, player: str, spec: requests.PlayerSpec | None = None
) -> answers.PlayerView:
    return await world.cast.put_player(player, spec or requests.PlayerSpec())


@router.get("/players")
async def list_players(world: TheWorld, paging: Paging) -> answers.Page[answers.PlayerView]:
    return await world.cast.players(paging)


@router.get("/players/{player}")
async def get_player(world: TheWorld, player: str) -> answers.PlayerView:
    return await world.cast.player(player)


@router.put("/entities/{entity}")
async def put_entity(
    world: TheWorld,
    entity: str,
    response: Response,
    revision: IfMatch,
    spec: requests.EntitySpec | None = None,
) -> answers.EntityView:
    return _tagged(response, await world.cast.revise_entity(entity, spec or requests.EntitySpec(), revision))


@router.get("/entities")
async def list_entities(world: TheWorld, paging: Paging) -> answers.Page[answers.EntityView]:
    return await world.cast.entities(paging)


@router.get("/entities/{entity}")
async def get_entity(world: TheWorld, entity: str, response: Response) -> answers.EntityView:
    return _tagged(response, await world.cast.revised_entity(entity))


@router.patch("/npcs/{npc}")
async def rename_npc(
    world: TheWorld, npc: str, request: requests.Rename, revision: IfMatch
) -> answers.NpcView:
    """Rename it or move it. Everyone's memories use a new name at once."""
    return await world.cast.rename(npc, request, revision)


@router.delete("/npcs/{npc}", status_code=204)
async def delete_npc(world: TheWorld, npc: str, write: Generation, revision: IfMatch) -> None:
    """Its definition and its life go for good, and its id is free. Others keep their memories of it."""
    await world.cast.remove(npc, requests.Write(generation=write.generation), revision)


@router.post("/players/{player}/recast", status_code=204)
async def recast_player(world: TheWorld, player: str, request: requests.Recast) -> None:
    """Make an NPC or an entity of an id that was taken for a player. Others keep what they know of it."""
    await world.recast(player, request)


@router.post("/npcs/{npc}/retire")
async def retire_npc(world: TheWorld, npc: str, request: requests.Write | None = None) -> answers.NpcView:
    """Take it out of play. It keeps its life, and perceives, tells and answers nothing."""
    return await world.cast.retire(npc, request or requests.Write())


@router.post("/npcs/{npc}/revive")
async def revive_npc(world: TheWorld, npc: str, request: requests.Write | None = None) -> answers.NpcView:
    """Bring back one that is retired or dead, with the life that it had."""
    return await world.cast.revive(npc, request or requests.Write())


@router.get("/templates")
async def list_templates(world: TheWorld, paging: Paging) -> answers.Page[answers.TemplateView]:
    return await world.cast.templates(paging)


@router.put("/templates/{template}")
async def put_template(world: TheWorld, template: str, spec: requests.PutNpc) -> answers.TemplateView:
    """An NPC's definition to spawn from. Those that were spawned before stay as they are."""
    return await world.cast.put_template(template, spec)


@router.get("/templates/{template}")
async def get_template(world: TheWorld, template: str) -> answers.TemplateView:
    return await world.cast.template(template)


@router.delete("/templates/{template}", status_code=204)
async def delete_template(world: TheWorld, template: str, write: Generation) -> None:
    await world.cast.drop_template(template, requests.Write(generation=write.generation))


@router.post("/templates/{template}/spawn")
async def spawn(
    world: TheWorld, template: str, batch: requests.SpawnBatch, request: Request
) -> answers.Spawned:
    """All or none. Sending it again changes nothing. Giving `rules` needs a designer's key."""
    if any(npc.rules for npc in batch.npcs):
        require(request, "designer")
    return await world.cast.spawn(template, batch)


@router.get("/players/{player}/export")
async def export_player(world: TheWorld, player: str) -> Dossier:
    """All that the world holds of a player today."""
    return await world.dossier(player)


@router.delete("/players/{player}")
async def erase_player(world: TheWorld, player: str, write: Generation) -> answers.Erased:
    """Erase a player everywhere, for good. It answers once the store's files hold nothing of them."""
    erased = await world.erase(requests.Erasure(players=(check_id(player),), generation=write.generation))
    if not erased.players:
        raise NotFound(f"There is nothing of a player {player!r} here, or they have been erased already.")
    return erased


@router.post("/erasures")
async def erase_players(world: TheWorld, request: requests.Erasure) -> answers.Erased:
    """The same for several, with the store rewritten once."""
    return await world.erase(request)
