"""`townsfolk bench rumours`: how the chance of hearing, the delay and the reach depend on closeness."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import Annotated

import typer

from townsfolk.scenarios.checks.finding import whole_trace
from townsfolk.tools.benchmarks.society import WEIGHTY, Seed, TiesFile, staged
from townsfolk.tools.terminal import print_table, progress_bar, run_command
from townsfolk.world import World
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.history_models import Knower
from townsfolk.world.api.requests import Advance, EventBatch, EventSpec, NamedTie

EDGES = (0.0, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0)
FOLLOWED_FOR = Advance.model_validate({"by": "90d"})
"""Far longer than any rumour lasts, and short of the time for which a trace is whole."""
IN_BANDS, TO_ANYONE = "A weighty deed", "The same, to anyone"
SORTS = {
    IN_BANDS: WEIGHTY,
    TO_ANYONE: WEIGHTY,
    "A favour": ("help",),
    "Small talk": ("greet", "chat", "trade"),
}
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


@dataclass
class Band:
    name: str
    ties: int = 0
    hours: list[float] = field(default_factory=list)
    """The delay, for each that heard."""

    @property
    def chance(self) -> float:
        return len(self.hours) / self.ties


@dataclass
class Reach:
    hearers: list[int] = field(default_factory=list)
    hops: list[int] = field(default_factory=list)
    days: list[float] = field(default_factory=list)


def rumours(
    file: TiesFile,
    count: Annotated[int, typer.Option(min=1, max=100_000, help="Rumours of each sort.")] = 200,
    plot: Annotated[Path | None, typer.Option(help="Draw it too, as .svg or .png.")] = None,
    seed: Seed = 1,
) -> None:
    """Start seeded rumours in a cast, and follow each to its end."""

    async def work() -> tuple[list[Band], dict[str, Reach]]:
        if plot and (plot.suffix not in (".svg", ".png") or not plot.parent.is_dir()):
            raise Invalid("--plot: Name an .svg or a .png file, in a folder that exists.")
        async with staged(file, seed) as (world, _, plan):
            return await _measure(world, plan.ties, count, Random(seed))

    bands, reach = run_command(work)
    typer.echo("Which of the target's ties hear of a weighty deed")
    print_table(
        ("Closeness", "Ties", "Heard", "Hours, median"),
        (
            (
                each.name,
                f"{each.ties:,}",
                f"{each.chance:.0%}",
                f"{median(each.hours):.1f}" if each.hours else "-",
            )
            for each in bands
        ),
    )
    typer.echo(f"How far {count} rumours of each sort went in 90 days")
    print_table(
        ("", "Hearers, mean", "Hops, median", "Hops, most", "Days, most"),
        (
            (
                sort,
                f"{mean(each.hearers):.1f}",
                f"{median(each.hops):g}",
                str(max(each.hops)),
                f"{max(each.days):.1f}",
            )
            for sort, each in reach.items()
        ),
    )
    if plot:
        # Matplotlib takes a second to import, which no other command should pay.
        from townsfolk.tools.benchmarks.rumour_plot import draw

        told = [each for each in bands if each.hours]
        points = [(each.name, each.chance, median(each.hours)) for each in told]
        draw(plot, points, {sort: each.hops for sort, each in reach.items()})


async def _measure(
    world: World, ties: list[NamedTie], count: int, dice: Random
) -> tuple[list[Band], dict[str, Reach]]:
    """Targets are drawn by a tie from each band in turn, since few people have ties in the closest."""
    held, by_band = defaultdict(list), defaultdict(list)
    for tie in ties:
        held[tie.npc].append(tie)
        by_band[_band_of(tie)].append(tie.npc)
    pools = [by_band[band] for band in sorted(by_band)]
    targets = [dice.choice(pools[number % len(pools)]) for number in range(count)]
    bands = [Band(f"{low:g}–{high:g}") for low, high in pairwise(EDGES)]
    reach = {sort: Reach() for sort in SORTS}
    with progress_bar("Rumours", count, log=True) as advance:
        for number, target in enumerate(targets):
            events = tuple(
                EventSpec(
                    id=f"{sort} {number}",
                    kind=dice.choice(kinds),
                    actor=f"{sort} {number}",
                    target=dice.choice(list(held)) if sort == TO_ANYONE else target,
                )
                for sort, kinds in SORTS.items()
            )
            await world.send(EventBatch(events=events))
            await world.advance(FOLLOWED_FOR)
            for sort in SORTS:
                knowers = (await whole_trace(world, f"{sort} {number}")).items
                _add_reach(reach[sort], knowers)
                if sort == IN_BANDS:
                    _add_ties(bands, held[target], knowers)
            advance(1)
    return [band for band in bands if band.ties], reach


def _band_of(tie: NamedTie) -> int:
    return bisect(EDGES[1:-1], tie.closeness)


def _after(first: Knower, later: Knower) -> timedelta:
    return datetime.fromisoformat(later.since) - datetime.fromisoformat(first.since)


def _add_reach(reach: Reach, knowers: Sequence[Knower]) -> None:
    reach.hearers.append(len(knowers) - 1)
    reach.hops.append(max(len(each.chain) for each in knowers))
    reach.days.append(_after(knowers[0], knowers[-1]) / _DAY)


def _add_ties(bands: list[Band], ties: list[NamedTie], knowers: Sequence[Knower]) -> None:
    by_npc = {each.npc: each for each in knowers}
    for tie in ties:
        band, knower = bands[_band_of(tie)], by_npc.get(tie.to)
        band.ties += 1
        if knower:
            band.hours.append(_after(knowers[0], knower) / _HOUR)
