"""`townsfolk bench recall`: how long a recall takes beyond embedding its query."""

import time
from contextlib import closing
from datetime import datetime, timedelta
from typing import Annotated

import httpx
import typer

from townsfolk.memory.model.memories import SPEECH
from townsfolk.tools.benchmarks.talk import MadeUpEmbedder, Talker, TimedEmbedder
from townsfolk.tools.benchmarks.targets.figures import percentile
from townsfolk.tools.connection import in_process
from townsfolk.tools.scratch import configured_embedder, scratch_town
from townsfolk.tools.terminal import print_table, progress_bar, run_command
from townsfolk.world import World
from townsfolk.world.api.requests import EventBatch, EventSpec, PlayerSpec, PutNpc, WorldSpec

START = datetime(2026, 1, 5, 8)
LINES_IN_A_VISIT = 50
LINES_IN_A_REQUEST = 500
VISITS_APART = timedelta(hours=4)
WARM_UP = 10
ASKERS: dict[str, dict[str, object]] = {
    "human mode, for a player": {"player": "ann", "mode": "human"},
    "verbatim, for a designer": {"all": True, "mode": "verbatim"},
}


def recall(
    lines: Annotated[int, typer.Option(min=1, help="Lines in the NPC's transcript.")] = 10_000,
    queries: Annotated[int, typer.Option(min=2, help="Distinct queries for each mode.")] = 300,
    made_up: Annotated[
        bool, typer.Option("--made-up", help="Make the vectors up, which spares the wait.")
    ] = False,
) -> None:
    """Time recall over one NPC, through the HTTP routes but without a socket."""

    async def work() -> list[list[str]]:
        talker = Talker(seed=0)
        with closing(TimedEmbedder(MadeUpEmbedder() if made_up else configured_embedder())) as embedder:
            async with scratch_town(embedder, reranker="") as town, in_process(town) as http:
                await town.put_world("bench", WorldSpec(start=START))
                await _fill(town.world("bench"), talker, lines)
                return [await _time(http, embedder, talker, asker, queries) for asker in ASKERS]

    rows = run_command(work)
    typer.echo(f"Milliseconds for a recall of 10 among {lines} lines, over {queries} distinct queries")
    print_table(("", "Embedding, median", "The rest, median", "The rest, 95th percentile"), rows)


async def _fill(world: World, talker: Talker, lines: int) -> None:
    await world.cast.put_npc("bram", PutNpc(name="Bram"))
    await world.cast.put_player("ann", PlayerSpec(name="Ann"))

    def said(number: int) -> EventSpec:
        visit, place = divmod(number, LINES_IN_A_VISIT)
        actor, target = ("bram", "ann") if place % 2 else ("ann", "bram")
        at = START + visit * VISITS_APART + timedelta(minutes=place)
        return EventSpec(id=str(number), kind=SPEECH, actor=actor, target=target, text=talker.line(), at=at)

    with progress_bar("Talking", lines, log=True) as advance:
        for start in range(0, lines, LINES_IN_A_REQUEST):
            events = tuple(map(said, range(start, min(lines, start + LINES_IN_A_REQUEST))))
            await world.send(EventBatch(events=events))
            advance(len(events))


async def _time(
    http: httpx.AsyncClient, embedder: TimedEmbedder, talker: Talker, asker: str, count: int
) -> list[str]:
    queries: dict[str, None] = {}
    while len(queries) < count + WARM_UP:
        queries[talker.query()] = None
    embedding, rest = [], []
    for query in queries:
        embedder.seconds, start = 0.0, time.perf_counter()
        answer = await http.post(
            "/v1/worlds/bench/npcs/bram/recall", json={"query": query, "k": 10, **ASKERS[asker]}
        )
        rest.append(time.perf_counter() - start - embedder.seconds)
        embedding.append(embedder.seconds)
        answer.raise_for_status()
    figures = (
        percentile(embedding[WARM_UP:], 50),
        percentile(rest[WARM_UP:], 50),
        percentile(rest[WARM_UP:], 95),
    )
    return [asker, *(f"{1000 * seconds:.1f}" for seconds in figures)]
