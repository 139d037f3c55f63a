"""`townsfolk bench saves`: what saving, loading and erasing cost after a month of life."""

import time
from collections.abc import Awaitable
from random import Random
from statistics import median
from tempfile import TemporaryFile
from typing import Annotated

import typer

from townsfolk.tools.benchmarks.society import A_DAY, DEEDS, START, Seed, deed
from townsfolk.tools.scratch import scratch_town
from townsfolk.tools.terminal import print_table, progress_bar, run_command
from townsfolk.world import World
from townsfolk.world.api.requests import LARGEST_BATCH, Erasure, EventBatch, Load, NpcBatch, WorldSpec, Write

TIES = 5
DEEDS_A_DAY = 100
QUICKSAVES = 20


def saves(
    npcs: Annotated[int, typer.Option(min=TIES + 1, max=LARGEST_BATCH)] = 200,
    days: Annotated[int, typer.Option(min=1, max=3650)] = 30,
    seed: Seed = 1,
) -> None:
    """Time quicksaves with events between them, and then a load, an export and an erasure."""

    async def work() -> tuple[int, dict[str, list[float]]]:
        dice, cast = Random(seed), [f"n{number}" for number in range(npcs)]
        async with scratch_town() as town:
            world = town.world((await town.put_world("bench", WorldSpec(seed=seed, start=START))).id)
            await _live(world, cast, days, dice)
            return await _time(world, cast, dice)

    size, timings = run_command(work)
    typer.echo(f"{npcs} NPCs after {days} days of {DEEDS_A_DAY} deeds; the export has {size / 2**20:.0f} MiB")
    rows = (
        (name, f"{1000 * median(times):.0f}", f"{1000 * max(times):.0f}") for name, times in timings.items()
    )
    print_table(("Milliseconds", "Median", "Most"), rows)


async def _live(world: World, cast: list[str], days: int, dice: Random) -> None:
    def ties(npc: str) -> dict[str, object]:
        return {
            to: {"closeness": round(dice.uniform(0.2, 0.9), 2)} for to in dice.sample(cast, TIES) if to != npc
        }

    await world.cast.put_npcs(
        NpcBatch.model_validate({"npcs": [{"id": npc, "name": npc, "ties": ties(npc)} for npc in cast]})
    )
    with progress_bar("Days", days, log=True) as advance:
        for day in range(days):
            events = (
                deed(f"{day}-{number}", dice.choice(DEEDS), cast, 1, dice) for number in range(DEEDS_A_DAY)
            )
            await world.send(EventBatch(events=tuple(events)))
            await world.advance(A_DAY)
            advance(1)


async def _time(world: World, cast: list[str], dice: Random) -> tuple[int, dict[str, list[float]]]:
    timings: dict[str, list[float]] = {}

    async def timed(name: str, work: Awaitable[object]) -> None:
        started = time.perf_counter()
        await work
        timings.setdefault(name, []).append(time.perf_counter() - started)

    for number in range(QUICKSAVES):
        await timed("A quicksave", world.slots.save("quick", Write()))
        event = deed(f"after-{number}", dice.choice(DEEDS), cast, 1, dice)
        await timed("An event while it is copied", world.send(EventBatch(events=(event,))))
    await timed("A load straight after", world.slots.load("quick", Load()))
    await timed("A second load", world.slots.load("quick", Load()))
    with TemporaryFile() as file:
        await timed("An export", world.export(file))
        size = file.tell()
    await timed("An erasure", world.erase(Erasure(players=("player:0",))))
    return size, timings
