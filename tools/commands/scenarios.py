"""`townsfolk run`, `demo` and `schema`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from townsfolk.actors.model.fields import Language
from townsfolk.scenarios.format.schema import scenario_schema
from townsfolk.scenarios.loader import ScenarioFile, load_scenario, shipped
from townsfolk.scenarios.reports.junit import to_junit
from townsfolk.scenarios.reports.outcome import Outcome, SeedTally, tally
from townsfolk.scenarios.reports.page import to_html
from townsfolk.scenarios.reports.text import report_lines
from townsfolk.scenarios.runner import Tell, play
from townsfolk.scenarios.setup import set_stage
from townsfolk.tools.kept_world import WorldKeeper, keeper_for
from townsfolk.tools.scratch import scratch_town
from townsfolk.tools.terminal import (
    FAILED,
    DatabaseOption,
    DataOption,
    JsonOption,
    UrlOption,
    print_json,
    progress_bar,
    run_command,
)
from townsfolk.tools.text_files import check_writable, write_bytes
from townsfolk.world import Town
from townsfolk.world.api.errors import Invalid

MOST_SEEDS = 1000

Seed = Annotated[int | None, typer.Option(min=-(2**62), max=2**62, help="Replaces the scenario's seed.")]
Keep = Annotated[str | None, typer.Option(help="Keep the played world under this id, for the studio.")]
Replace = Annotated[bool, typer.Option("--replace", help="Let --keep take the place of a world.")]


def run(
    files: Annotated[list[Path], typer.Argument(help="Scenario files, or shipped ones such as theft.en.")],
    seed: Seed = None,
    seeds: Annotated[
        int, typer.Option(min=1, max=MOST_SEEDS, help="Run this many seeds, and count how often each held.")
    ] = 1,
    at_least: Annotated[
        float, typer.Option(min=0, max=1, help="The share of seeds for which each expectation must hold.")
    ] = 1,
    as_json: JsonOption = False,
    story: Annotated[bool, typer.Option("--story", help="Tell what happens, step by step.")] = False,
    junit: Annotated[Path | None, typer.Option(help="Write a JUnit report here.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write a page with the results and stories here.")] = None,
    keep: Keep = None,
    replace: Replace = False,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Run scenarios. Exit 0: all held. 1: an expectation failed. 2: bad input."""
    outcomes: list[Outcome] = []
    tallies: list[SeedTally] = []
    stories: dict[str, list[str]] = {}

    def tell(path: Path, line: str) -> None:
        stories[str(path)].append(line)
        if story:
            typer.echo(line, err=as_json)

    async def work() -> None:
        if keep and (len(files) > 1 or seeds > 1):
            raise Invalid("--keep holds one run. Give one file and one seed.")
        loaded = [load_scenario(path) for path in files]
        for report in filter(None, (junit, html)):
            check_writable(report)
        async with keeper_for(keep, url, data, database, replace=replace) as keeper, scratch_town() as town:
            for file in loaded:
                stories[str(file.path)] = []
                first = (file.scenario.world.seed or 0) if seed is None else seed
                teller = partial(tell, file.path) if story or html else None
                runs = await _runs(town, file, range(first, first + seeds), teller, keeper, quiet=story)
                outcomes.extend(runs)
                tallies.append(tally(runs, at_least))
                if not as_json:
                    typer.echo("\n".join(report_lines(tallies[-1])))
        if junit:
            write_bytes(junit, to_junit(tallies).encode())
        if html:
            write_bytes(html, to_html(tallies, stories).encode())

    run_command(work)
    passed = all(each.passed for each in tallies)
    if as_json:
        report = {"passed": passed, "scenarios": [each.model_dump() for each in outcomes]}
        print_json(report | {"tallies": [each.model_dump() for each in tallies]})
    raise typer.Exit(0 if passed else FAILED)


def demo(
    language: Annotated[Language, typer.Option(help="The village's language.")] = "en",
    seed: Seed = None,
    keep: Keep = None,
    replace: Replace = False,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Play a month in a village, and tell its story."""

    async def work() -> None:
        file = load_scenario(shipped(f"village.{language}.yaml"))
        async with keeper_for(keep, url, data, database, replace=replace) as keeper, scratch_town() as town:
            typer.echo(
                "The embedder loads while the month begins; the first run downloads it (about 470 MB).\n",
                err=True,
            )
            typer.echo(file.name)
            await _run(town, file, seed, typer.echo, keeper, lambda _: None)
        typer.echo(f"\nThe script of this story is {file.path}", err=True)

    run_command(work)


def schema() -> None:
    """Print the JSON Schema of scenario files, for an editor."""
    print_json(scenario_schema())


async def _runs(
    town: Town,
    file: ScenarioFile,
    seeds: range,
    tell: Tell | None,
    keeper: WorldKeeper | None,
    *,
    quiet: bool,
) -> list[Outcome]:
    """Only the first is told."""
    size = max(1, file.scenario.size * len(seeds))
    with progress_bar(file.path.name, size, log=len(seeds) > 1, hidden=quiet) as advance:
        return [
            await _run(town, file, seed, tell if seed == seeds.start else None, keeper, advance)
            for seed in seeds
        ]


async def _run(
    town: Town,
    file: ScenarioFile,
    seed: int | None,
    tell: Tell | None,
    keeper: WorldKeeper | None,
    advance: Callable[[int], None],
) -> Outcome:
    world = await set_stage(town, file, seed)
    outcome = await play(world, file, tell, advance)
    if keeper:
        await keeper.keep(world)
        typer.echo(
            f"Kept as the world {keeper.client.id}. `townsfolk serve` shows it in the studio.", err=True
        )
    return outcome
