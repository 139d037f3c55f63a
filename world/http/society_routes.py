"""The routes for ties, the graph and the spread of news."""

from typing import Annotated, Literal

import trio
from fastapi import APIRouter, Query, Response

from townsfolk.actors.model.definition import TieSpec
from townsfolk.memory.base.units import Model
from townsfolk.world.api import answers, requests
from townsfolk.world.api.history_models import Graph, Trace
from townsfolk.world.cast.ties import to_graphml
from townsfolk.world.http.context import WORLD_PATH, Generation, Paging, TheWorld, also_as_text

GRAPHML = "application/graphml+xml"
_FORMATS = also_as_text(Graph, GRAPHML)

router = APIRouter(prefix=WORLD_PATH, tags=["society"])


class GraphQuery(Model):
    format: Literal["json", "graphml"] = "json"
    players: bool = False
    """Add each bond with a player, as an edge of closeness 0."""


@router.get("/events/{event}/trace")
async def trace_event(world: TheWorld, event: str, paging: Paging) -> Trace:
    """Who knows of an event, from whom, since when, in what version and how surely; and the lies told."""
    return await world.trace(event, paging)


@router.get("/graph", responses=_FORMATS)
async def get_graph(world: TheWorld, query: Annotated[GraphQuery, Query()]) -> Response:
    """Every NPC and its ties as they are today, with its trust and affection along each."""
    graph = await world.cast.graph(with_players=query.players)
    if query.format == "graphml":
        return Response(await trio.to_thread.run_sync(to_graphml, graph), media_type=GRAPHML)
    return Response(graph.model_dump_json(), media_type="application/json")


@router.post("/ties")
async def put_ties(world: TheWorld, batch: requests.TieBatch) -> answers.TieCounts:
    """Add ties, all or none. The rest of each definition stays as it is."""
    return await world.cast.put_ties(batch)


@router.put("/npcs/{npc}/ties/{who}")
async def put_tie(world: TheWorld, npc: str, who: str, spec: requests.PutTie) -> TieSpec:
    """Set one tie, whatever life has made of it. Closeness 0 cuts it off."""
    return await world.cast.put_tie(npc, who, spec)


@router.delete("/npcs/{npc}/ties/{who}", status_code=204)
async def delete_tie(world: TheWorld, npc: str, who: str, write: Generation) -> None:
    """Its opinion of the other stays. Unlike a tie that is cut, one may grow between them again."""
    await world.cast.drop_tie(npc, who, requests.Write(generation=write.generation))
