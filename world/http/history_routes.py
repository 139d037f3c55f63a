"""The routes for looking back: events, transcripts, replies, bonds and a memory's curve."""

from typing import Annotated

from fastapi import APIRouter, Query

from townsfolk.actors.model.views import Speech
from townsfolk.world.api.answers import Page
from townsfolk.world.api.history_models import BondChangeView, BondSummary, EventView, LineView, MemoryCurve
from townsfolk.world.api.requests import EventFilter, OrderedPaging, TranscriptFilter
from townsfolk.world.http.context import WORLD_PATH, Paging, TheWorld

router = APIRouter(prefix=WORLD_PATH)


@router.get("/events", tags=["events"])
async def list_events(world: TheWorld, wanted: Annotated[EventFilter, Query()]) -> Page[EventView]:
    """Those that the game sent, in the order in which they arrived."""
    return await world.histories.events(wanted)


@router.get("/npcs/{npc}/transcript", tags=["events"])
async def list_transcript(
    world: TheWorld, npc: str, wanted: Annotated[TranscriptFilter, Query()]
) -> Page[LineView]:
    """What the NPC has said and heard, word for word."""
    return await world.histories.transcript(npc, wanted)


@router.get("/npcs/{npc}/replies/{event}", tags=["events"])
async def get_reply(world: TheWorld, npc: str, event: str) -> Speech:
    """What it answered to a line, and why. It has no stance if nothing has been spoken."""
    return await world.histories.reply(npc, event)


@router.get("/npcs/{npc}/bonds", tags=["bonds"])
async def list_bonds(world: TheWorld, npc: str, paging: Paging) -> Page[BondSummary]:
    """Everyone of whom it has an opinion, by id."""
    return await world.histories.bonds(npc, paging)


@router.get("/npcs/{npc}/bonds/{who}/history", tags=["bonds"])
async def list_bond_changes(
    world: TheWorld, npc: str, who: str, paging: Annotated[OrderedPaging, Query()]
) -> Page[BondChangeView]:
    return await world.histories.bond_changes(npc, who, paging)


@router.get("/npcs/{npc}/memories/{memory}/curve", tags=["memory"])
async def get_curve(world: TheWorld, npc: str, memory: str) -> MemoryCurve:
    """How its weight and clarity fade."""
    return await world.histories.curve(npc, memory)
