"""`townsfolk run` and `townsfolk demo`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from townsfolk.actors.fields import Language
from townsfolk.memory.search.embedder import DEFAULT_MODEL, Embedder, SentenceEmbedder
from townsfolk.scenarios.loading import load_scenario, shipped
from townsfolk.scenarios.runner import Outcome, run_scenario
from townsfolk.tools.terminal import FAILED, JsonOption, print_json, progress_bar, run_command
from townsfolk.world import Town, open_town
from townsfolk.world.settings import settings_with

Seed = Annotated[int | None, typer.Option(min=-(2**63), max=2**63 - 1, help="Replaces the scenario's seed.")]


@asynccontextmanager
async def scratch_town(shared: Embedder | None = None, **flags: object) -> AsyncIterator[Town]:
    """Never the user's own store, whatever the environment says."""
    with TemporaryDirectory(prefix="townsfolk-") as folder:
        async with open_town(settings_with(data=folder, **flags), shared) as town:
            yield town


def configured_embedder() -> SentenceEmbedder:
    settings = settings_with()
    return SentenceEmbedder(settings.embedder or DEFAULT_MODEL, settings.embedder_threads)


def run(
    files: Annotated[list[Path], typer.Argument(help="Scenario files, in YAML.")],
    seed: Seed = None,
    as_json: JsonOption = False,
    story: Annotated[bool, typer.Option("--story", help="Tell what happens, step by step.")] = False,
) -> None:
    """Run scenarios. Exit 0: all held. 1: an expectation failed. 2: bad input."""

    async def work() -> list[Outcome]:
        loaded = [load_scenario(path) for path in files]
        outcomes = []
        async with scratch_town() as town:
            for file in loaded:
                if story:
                    outcomes.append(
                        await run_scenario(
                            town, file, seed=seed, tell=lambda line: typer.echo(line, err=as_json)
                        )
                    )
                else:
                    with progress_bar(file.path.name, file.scenario.size) as advance:
                        outcomes.append(await run_scenario(town, file, seed=seed, on_steps=advance))
                if not as_json:
                    _report(outcomes[-1])
        return outcomes

    outcomes = run_command(work)
    passed = all(outcome.passed for outcome in outcomes)
    if as_json:
        print_json({"passed": passed, "scenarios": [outcome.model_dump() for outcome in outcomes]})
    raise typer.Exit(0 if passed else FAILED)


def demo(
    language: Annotated[Language, typer.Option(help="The village's language.")] = "en", seed: Seed = None
) -> None:
    """Play a month in a village, and tell its story."""

    async def work() -> None:
        file = load_scenario(shipped(f"village.{language}.yaml"))
        typer.echo(
            "The embedder loads while the month begins; the first run downloads it (about 470 MB).\n",
            err=True,
        )
        typer.echo(file.scenario.name)
        async with scratch_town() as town:
            await run_scenario(town, file, seed=seed, tell=typer.echo)
        typer.echo(f"\nThe script of this story is {file.path}", err=True)

    run_command(work)


def _report(outcome: Outcome) -> None:
    failed = [each for each in outcome.expectations if not each.held]
    for each in failed:
        typer.echo(f"{outcome.file}:{each.line}: an expectation failed")
        typer.echo(f"  expected: {each.expected}\n  happened: {each.actual}")
        for reason in each.why:
            typer.echo(f"  because:  {reason}")
    total = len(outcome.expectations)
    verdict = "ok" if outcome.passed else "FAILED"
    typer.echo(
        f"{verdict}: {outcome.name} ({total - len(failed)} of {total} expectations held, seed {outcome.seed})"
    )
