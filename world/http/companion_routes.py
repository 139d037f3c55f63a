"""The routes of companions."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from townsfolk.actors.model.companion_views import (
    AllowanceView,
    ArcView,
    BeliefView,
    DiaryRunView,
    KeepsakeView,
)
from townsfolk.memory.base.units import Model
from townsfolk.world.api import companion_models
from townsfolk.world.api.answers import Page
from townsfolk.world.api.requests import LONGEST_WAIT, OrderedPaging, Paging, Write
from townsfolk.world.core.lookups import page_from
from townsfolk.world.http.context import WORLD_PATH, Generation, TheWorld, also_as_text

router = APIRouter(prefix=WORLD_PATH + "/npcs/{npc}", tags=["companions"])

_KEEPSAKE_FORMATS = also_as_text(KeepsakeView, "text/html", "text/plain")


class KeepsakeQuery(Model):
    format: Literal["json", "html", "text"] = "json"
    """`html` is the page to print, and `text` the whole transcript."""


class StoryQuery(Model):
    wait: Annotated[float, Field(ge=0, le=LONGEST_WAIT)] = 0
    """Seconds to wait for it to be ready."""


@router.get("/allowances/{player}")
async def get_allowance(world: TheWorld, npc: str, player: str) -> AllowanceView:
    """What is left of a minor's weekly messages from this NPC."""
    return await world.companions.allowance(npc, player)


@router.get("/diary")
async def get_diary(
    world: TheWorld, npc: str, wanted: Annotated[companion_models.DiaryFilter, Query()]
) -> companion_models.DiaryPage:
    """Give `player` for whatever a player will see."""
    return await world.companions.diary(npc, wanted)


@router.get("/diary/runs")
async def list_diary_runs(
    world: TheWorld, npc: str, paging: Annotated[OrderedPaging, Query()]
) -> Page[DiaryRunView]:
    """What became of each day that it looked at."""
    return await world.companions.diary_runs(npc, paging)


@router.get("/beliefs/{player}")
async def list_beliefs(
    world: TheWorld, npc: str, player: str, paging: Annotated[Paging, Query()]
) -> Page[BeliefView]:
    """For designers. No other route shows a hidden belief."""
    return page_from(await world.companions.beliefs(npc, player), paging)


@router.get("/arcs/{player}")
async def list_arcs(
    world: TheWorld, npc: str, player: str, paging: Annotated[Paging, Query()]
) -> Page[ArcView]:
    return page_from(await world.companions.arcs(npc, player), paging)


@router.put("/arcs/{player}/{arc}")
async def put_stage(
    world: TheWorld, npc: str, player: str, arc: str, spec: companion_models.StageSpec
) -> ArcView:
    """Move an arc, or confirm or decline its pending step."""
    return await world.companions.set_stage(npc, player, arc, spec)


@router.put("/sketch")
async def sketch_npc(world: TheWorld, npc: str, sketch: companion_models.Sketch) -> companion_models.Sketched:
    """Make a new NPC from a name, a form of address, a line and a pasted chat. It is safe to send again."""
    return await world.companions.sketch(npc, sketch)


@router.get("/keepsakes/{player}", responses=_KEEPSAKE_FORMATS)
async def get_keepsake(
    world: TheWorld, npc: str, player: str, wanted: Annotated[KeepsakeQuery, Query()]
) -> Response:
    if wanted.format == "html":
        return Response(await world.companions.keepsake_page(npc, player), media_type="text/html")
    if wanted.format == "text":
        return Response(await world.companions.keepsake_transcript(npc, player), media_type="text/plain")
    return Response(
        (await world.companions.keepsake(npc, player)).model_dump_json(), media_type="application/json"
    )


@router.post("/stories", status_code=202)
async def start_story(
    world: TheWorld, npc: str, spec: companion_models.StorySpec
) -> companion_models.StorySummary:
    """It is written in the background. The feed tells when it is ready."""
    return await world.companions.start_story(npc, spec)


@router.get("/stories")
async def list_stories(
    world: TheWorld, npc: str, wanted: Annotated[companion_models.StoryFilter, Query()]
) -> Page[companion_models.StorySummary]:
    return await world.companions.stories(npc, wanted)


@router.get("/stories/{story}")
async def get_story(
    world: TheWorld, npc: str, story: str, query: Annotated[StoryQuery, Query()]
) -> companion_models.StoryView:
    """Its progress, and its scenes once it is ready."""
    return await world.companions.story(npc, story, query.wait)


@router.delete("/stories/{story}", status_code=204)
async def delete_story(world: TheWorld, npc: str, story: str, write: Generation) -> None:
    await world.companions.drop_story(npc, story, Write(generation=write.generation))
