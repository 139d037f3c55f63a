"""`townsfolk bench society`: what a month of deeds and gossip costs, on a cast from a file of ties."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from townsfolk.tools.connection import WorldClient, in_process
from townsfolk.tools.importers.ties.ties_file import Options, read_society
from townsfolk.tools.importers.ties.upload import TiesPlan, carry_out, plan_for
from townsfolk.tools.scratch import scratch_town
from townsfolk.tools.terminal import print_table, progress_bar, run_command
from townsfolk.world import World
from townsfolk.world.api.answers import ClockView, EventResults
from townsfolk.world.api.requests import LARGEST_BATCH, Advance, EventBatch, EventSpec, WorldSpec

START = datetime(2026, 1, 5, 8)
WEIGHTY = ("steal", "attack", "rescue")
DEEDS = (*WEIGHTY, "betray", "threaten", "insult", "help", "gift", "trade")
PLAYERS = 20
A_DAY = Advance.model_validate({"by": "1d"})

TiesFile = Annotated[Path, typer.Argument(help="Ties, as for `townsfolk import ties`.")]
Seed = Annotated[int, typer.Option(min=0, max=2**63 - 1)]


@asynccontextmanager
async def staged(
    file: Path, seed: int, copies: int = 1
) -> AsyncIterator[tuple[World, WorldClient, TiesPlan]]:
    """A scratch world with the file's cast. Further copies of it stand beside that one, unconnected."""
    society = read_society(file, Options())
    async with scratch_town() as town, in_process(town) as http:
        await town.put_world("bench", WorldSpec(seed=seed, start=START))
        client = WorldClient(http, "bench")
        plan = await plan_for(client, society)
        with progress_bar("Casting", plan.size * copies, log=copies > 1) as advance:
            for copy in range(copies):
                await carry_out(client, _copy_of(plan, copy), advance, replace=False)
        yield town.world("bench"), client, plan


def _copy_of(plan: TiesPlan, copy: int) -> TiesPlan:
    mark = f"{copy}:" * bool(copy)
    npcs = [npc.model_copy(update={"id": mark + npc.id}) for npc in plan.npcs]
    ties = [tie.model_copy(update={"npc": mark + tie.npc, "to": mark + tie.to}) for tie in plan.ties]
    return TiesPlan(npcs, 0, ties, 0)


def society(
    file: TiesFile,
    days: Annotated[int, typer.Option(min=1, max=3650)] = 30,
    deeds: Annotated[int, typer.Option(min=1, max=LARGEST_BATCH, help="Deeds a day.")] = 100,
    weighty: Annotated[bool, typer.Option("--weighty", help="Only thefts, attacks and rescues.")] = False,
    witnesses: Annotated[
        int, typer.Option(min=0, max=100, help="For each deed, drawn from the whole cast.")
    ] = 1,
    copies: Annotated[int, typer.Option(min=1, help="Make the graph this many times as large.")] = 1,
    seed: Seed = 1,
) -> None:
    """Time days of deeds with all their gossip, through the HTTP routes but without a socket."""

    async def work() -> list[str]:
        async with staged(file, seed, copies) as (world, client, plan):
            cast, dice, started = [npc.id for npc in plan.npcs], Random(seed), time.perf_counter()
            with progress_bar("Days", days, log=True) as advance:
                for day in range(days):
                    events = tuple(
                        deed(
                            f"{day}-{number}",
                            dice.choice(WEIGHTY if weighty else DEEDS),
                            cast,
                            witnesses,
                            dice,
                        )
                        for number in range(deeds)
                    )
                    await client.call("POST", "events", body=EventBatch(events=events), answer=EventResults)
                    await client.call("POST", "clock", "advance", body=A_DAY, answer=ClockView)
                    advance(1)
            seconds, handled = time.perf_counter() - started, world.messages_handled
        steps = handled["Perceive"] + handled["Hear"]
        counts = (
            len(cast) * copies,
            len(plan.ties) * copies,
            days * deeds,
            handled["Perceive"],
            handled["Hear"],
        )
        return [*(f"{count:,}" for count in counts), f"{seconds:.1f}", f"{1000 * seconds / steps:.2f}"]

    headings = ("NPCs", "Ties", "Deeds", "Perceptions", "Tellings", "Seconds", "ms each")
    print_table(headings, [run_command(work)])


def deed(id: str, kind: str, cast: list[str], witnesses: int, dice: Random) -> EventSpec:
    target, *others = dice.sample(cast, min(len(cast), 1 + witnesses))
    actor = f"player:{dice.randrange(PLAYERS)}"
    return EventSpec(id=id, kind=kind, actor=actor, target=target, witnesses=tuple(others))
