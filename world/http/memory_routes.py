"""The routes for looking into memory, and for changing it by hand."""

from typing import Annotated

from fastapi import APIRouter, Query

from townsfolk.actors.dialogue.prompts.shape import Brief
from townsfolk.actors.model.views import FactView, MemoryDetail, MemoryView
from townsfolk.world.api import answers, requests
from townsfolk.world.http.context import WORLD_PATH, Generation, Paging, TheWorld

router = APIRouter(prefix=WORLD_PATH, tags=["memory"])


@router.get("/npcs/{npc}/memories")
async def list_memories(
    world: TheWorld, npc: str, wanted: Annotated[requests.MemoryFilter, Query()]
) -> answers.Page[MemoryView]:
    """The true records."""
    return await world.minds.memories(npc, wanted)


@router.post("/npcs/{npc}/recall")
async def recall(world: TheWorld, npc: str, request: requests.Recall) -> answers.Recalled:
    """Memories and transcript lines, best first. Recall changes nothing."""
    return await world.minds.recall(npc, request)


@router.post("/npcs/{npc}/brief")
async def brief(world: TheWorld, npc: str, request: requests.BriefRequest) -> Brief:
    """What a language model needs to speak as this NPC to one player. It changes nothing."""
    return await world.minds.brief(npc, request)


@router.get("/npcs/{npc}/memories/{memory}")
async def get_memory(world: TheWorld, npc: str, memory: str) -> MemoryDetail:
    """The true record, with its chain of causes. The id of a line from recall works too."""
    return await world.minds.memory(npc, memory)


@router.patch("/npcs/{npc}/memories/{memory}")
async def edit_memory(world: TheWorld, npc: str, memory: str, edit: requests.MemoryEdit) -> MemoryDetail:
    """Lock, unlock or correct a memory."""
    return await world.minds.edit_memory(npc, memory, edit)


@router.delete("/npcs/{npc}/memories/{memory}", status_code=204)
async def forget_memory(world: TheWorld, npc: str, memory: str, write: Generation) -> None:
    """Forget a memory, with its line, its facts and the NPC's own lines that repeated it."""
    await world.minds.forget_memory(npc, memory, requests.Write(generation=write.generation))


@router.post("/npcs/{npc}/rederive")
async def rederive(
    world: TheWorld, npc: str, request: requests.Rederivation | None = None
) -> answers.Rederived:
    """Derive the memories of speech afresh from the transcript. Without a `token`, this is a preview."""
    return await world.minds.rederive(npc, request or requests.Rederivation())


@router.get("/npcs/{npc}/facts")
async def list_facts(
    world: TheWorld, npc: str, wanted: Annotated[requests.FactFilter, Query()]
) -> answers.Page[FactView]:
    return await world.minds.facts(npc, wanted)


@router.put("/npcs/{npc}/facts/{about}/{key}")
async def put_fact(world: TheWorld, npc: str, about: str, key: str, spec: requests.FactSpec) -> FactView:
    return await world.minds.set_fact(npc, about, key, spec)


@router.get("/lore")
async def list_lore(world: TheWorld, paging: Paging) -> answers.Page[answers.LoreView]:
    return await world.minds.lore(paging)


@router.put("/lore/{lore}")
async def put_lore(world: TheWorld, lore: str, spec: requests.LoreSpec) -> answers.LoreView:
    return await world.minds.put_lore(lore, spec)


@router.delete("/lore/{lore}", status_code=204)
async def delete_lore(world: TheWorld, lore: str, write: Generation) -> None:
    await world.minds.drop_lore(lore, requests.Write(generation=write.generation))
