"""`townsfolk reindex`."""

import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import trio
import typer

from townsfolk.memory.search.scale import KNOWS_FROM
from townsfolk.tools.connection import WorldClient, connect_all
from townsfolk.tools.terminal import (
    DatabaseOption,
    DataOption,
    UrlOption,
    print_table,
    progress_bar,
    run_command,
)
from townsfolk.world.api.answers import IndexView, ReindexView, WorldView
from townsfolk.world.api.errors import Invalid, Unavailable
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import Reindex
from townsfolk.world.api.settings import settings_with

POLL_SECONDS = 0.3
LONGEST_QUOTE = 100


def reindex(
    model: Annotated[str | None, typer.Option(help="A sentence-transformers model's name or folder.")] = None,
    world: Annotated[str | None, typer.Option(show_default="every world", help="The world's id.")] = None,
    sample: Annotated[
        int | None,
        typer.Option(help="Only try the model on this many NPCs, and compare it with the old one."),
    ] = None,
    back: Annotated[bool, typer.Option("--back", help="Return to the model before the last switch.")] = False,
    stop: Annotated[bool, typer.Option("--stop", help="Stop a reindex that a server is running.")] = False,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Move worlds to another embedder while they keep serving. After a kill, run it again to resume."""

    async def work() -> None:
        if (model is not None) + back + stop != 1:
            raise Invalid("Give one of --model NAME, --back and --stop.")
        request = None if stop else parse(Reindex, {"model": name, "back": back, "sample": sample})
        async with connect_all(world, url, data, database) as clients:
            if back:
                clients = await _switched_together(clients)
            for client in clients:
                if request:
                    await _reindex(client, request)
                else:
                    job = (await client.call("GET", "index", answer=IndexView)).reindex
                    await client.call("DELETE", "index", "reindex", answer=IndexView)
                    state = "the reindex is stopped" if job and job.is_running else "no reindex is running"
                    typer.echo(f"{client.id}: {state}.")

    # A folder must be found again from wherever the server is started.
    name = str(Path(model).resolve()) if model and not url and Path(model).is_dir() else model
    run_command(work)


async def _switched_together(clients: list[WorldClient]) -> list[WorldClient]:
    """Going back is a swap, so after a run that was cut off it would send some worlds forward again."""
    views = {client: await client.call("GET", "index", answer=IndexView) for client in clients}
    switched = {client: view for client, view in views.items() if view.previous_model}
    if len({view.model for view in switched.values()}) > 1:
        using = "; ".join(f"{client.id} uses {view.model}" for client, view in switched.items())
        raise Invalid(f"The worlds are on different models: {using}. Name the one to go to with --model.")
    return list(switched) or clients


async def _reindex(client: WorldClient, request: Reindex) -> None:
    before = await client.call("GET", "index", answer=IndexView)
    if request.model == before.model:
        typer.echo(f"{client.id} uses {before.model} already.")
        return
    job = await _follow(client, await client.call("POST", "index", "reindex", body=request, answer=IndexView))
    if job.status not in ("tried", "switched"):
        raise Unavailable(f"{client.id} stays on {before.model}. {job.error or 'The reindex was stopped.'}")
    _print_fitness(job)
    language = (await client.call("GET", answer=WorldView)).language
    if job.new and job.new[language].probes_found < KNOWS_FROM:
        typer.echo(f"Warning: this model does not know {language}, so this world's talk goes by words alone.")
    if job.status == "tried":
        _print_trial(job)
        typer.echo(f"{client.id} stays on {before.model}. To switch, run this again without --sample.")
        return
    typer.echo(
        f"{client.id} now uses {job.model}: {job.total} vectors, of which {job.reused} were there already."
    )
    typer.echo(
        f"To undo it: townsfolk reindex --back --world {shlex.quote(client.id)}, "
        "with the same --url, --data or --database."
    )
    if not (await client.call("GET", "index", answer=IndexView)).has_reader:
        typer.echo(
            "Speech is read by its words alone, which misses more, until this has run where the server does: "
            f"townsfolk train --model {shlex.quote(job.model)}"
        )
    if settings_with().embedder not in (None, job.model):
        typer.echo("TOWNSFOLK_EMBEDDER names another model. Unset it before the server next starts.")


async def _follow(client: WorldClient, view: IndexView) -> ReindexView:
    assert view.reindex
    typer.echo(f"{client.id}: loading {view.reindex.model}", err=True)
    with ExitStack() as stack:
        advance, shown, total = None, 0, 0
        while job := view.reindex:
            if job.total and not advance:
                total = job.total
                advance = stack.enter_context(progress_bar(f"{client.id}: embedding", total, log=True))
            if advance and (done := min(job.done, total)) > shown:
                advance(done - shown)
                shown = done
            if not job.is_running:
                return job
            await trio.sleep(POLL_SECONDS)
            view = await client.call("GET", "index", answer=IndexView)
    raise Unavailable("The server was restarted, or another took the world over. Run this again to resume.")


def _print_fitness(job: ReindexView) -> None:
    columns = {
        f"{age} ({language})": fitness
        for age, languages in (("Old", job.old), ("New", job.new))
        for language, fitness in (languages or {}).items()
    }
    thresholds = next(iter(columns.values())).thresholds
    print_table(
        ("", *columns),
        (
            ("probes found", *(f"{each.probes_found:.0%}" for each in columns.values())),
            *((name, *(f"{each.thresholds[name]:.2f}" for each in columns.values())) for name in thresholds),
        ),
    )


def _print_trial(job: ReindexView) -> None:
    if job.trial is None or job.trial.agreement is None:
        typer.echo("No NPC has enough memories to compare the models on.")
        return
    trial = job.trial
    typer.echo(
        f"The models share {trial.agreement:.0%} of their five best hits, over {trial.queries} queries "
        f"from the memories of {', '.join(trial.npcs)}."
    )
    for difference in trial.differences:
        typer.echo(f"\n{difference.npc}, asked: {_quoted(difference.query)}")
        for age, hits in (("old", difference.old), ("new", difference.new)):
            for text in hits or ("(nothing)",):
                typer.echo(f"  {age}: {_quoted(text)}")
    typer.echo("")


def _quoted(text: str) -> str:
    plain = "".join(each if each.isprintable() else " " for each in text)
    return plain if len(plain) <= LONGEST_QUOTE else plain[:LONGEST_QUOTE] + "…"
