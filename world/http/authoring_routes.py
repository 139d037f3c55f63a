"""The routes that help a designer, and QA."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from townsfolk.world.api.answers import Page
from townsfolk.world.api.authoring_models import (
    CareItem,
    Rehearsal,
    RehearsedLine,
    ScenarioQuery,
    UnansweredQuestion,
)
from townsfolk.world.http.context import WORLD_PATH, Paging, TheWorld

YAML = "application/yaml"
_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {YAML: {"schema": {"type": "object"}}}}}

router = APIRouter(prefix=WORLD_PATH, tags=["authoring"])


@router.post("/npcs/{npc}/rehearse")
async def rehearse(world: TheWorld, npc: str, line: RehearsedLine) -> Rehearsal:
    """How a line would be read and answered, if the NPC were free. Nothing is stored."""
    return await world.authoring.rehearse(npc, line)


@router.get("/unanswered")
async def list_unanswered(world: TheWorld, paging: Paging) -> Page[UnansweredQuestion]:
    """What players asked and no NPC could answer, grouped by meaning, the most often asked first."""
    return await world.authoring.unanswered(paging)


@router.get("/care")
async def list_care(world: TheWorld, paging: Paging) -> Page[CareItem]:
    """The lines of players who may be in danger, newest first."""
    return await world.authoring.care(paging)


@router.get("/npcs/{npc}/scenario", response_class=Response, responses=_FILE)
async def get_scenario(world: TheWorld, npc: str, query: Annotated[ScenarioQuery, Query()]) -> Response:
    """A scenario file that plays one player's dealings with the NPC again, under today's definitions."""
    return Response(await world.authoring.scenario(npc, query.player), media_type=YAML)
