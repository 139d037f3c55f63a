"""`townsfolk import`."""

from pathlib import Path
from typing import Annotated

import typer

from townsfolk.tools.connection import connect
from townsfolk.tools.importers.chat import cast_of, import_chat
from townsfolk.tools.importers.chat_log import read_chat_log
from townsfolk.tools.importers.table import DecimalMark
from townsfolk.tools.importers.ties.closeness import Scale
from townsfolk.tools.importers.ties.edge_table import TableOptions
from townsfolk.tools.importers.ties.reading import Options, read_society
from townsfolk.tools.importers.ties.sending import carry_out, plan_for
from townsfolk.tools.terminal import DataOption, UrlOption, WorldOption, progress_bar, run_command

QUICK_IMPORT = 10_000
"""NPCs and ties that take too little time for a log to need their progress."""

app = typer.Typer(
    help="Bring existing material into a world, which is created if need be.", no_args_is_help=True
)


@app.command()
def chat(
    file: Annotated[Path, typer.Argument(help="JSON Lines of speaker, text and an optional at.")],
    world: WorldOption,
    npc: Annotated[
        list[str] | None,
        typer.Option(
            help="An NPC in the chat; may be repeated. "
            "By default, the second of two speakers, or whoever talks most."
        ),
    ] = None,
    url: UrlOption = None,
    data: DataOption = None,
) -> None:
    """Import a chat log. Importing it again adds nothing."""

    async def work() -> None:
        log = read_chat_log(file)
        async with connect(world, url, data) as client:
            cast = await cast_of(client, log, npc or ())
            typer.echo(f"NPCs: {', '.join(cast.npcs)}. Players: {', '.join(cast.players) or 'none'}.")
            if log.unused_fields:
                typer.echo(f"Fields not used: {', '.join(sorted(log.unused_fields))}.")
            if log.empty:
                typer.echo(f"Lines without words, left out: {log.empty}.")
            with progress_bar(f"Reading {file.name}", len(log.lines), log=True) as advance:
                new = await import_chat(client, log, cast, advance)
        typer.echo(f"Imported {new} lines into {world}; {len(log.lines) - new} were there already.")

    run_command(work)


@app.command()
def ties(
    file: Annotated[Path, typer.Argument(help="An edge list: CSV, node-link JSON or GraphML.")],
    world: WorldOption,
    scale: Annotated[Scale, typer.Option(help="How weights become closeness.")] = "auto",
    directed: Annotated[
        bool | None,
        typer.Option("--directed/--undirected", help="Whether a tie runs one way, whatever the file says."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Change ties that the world has already.")
    ] = False,
    header: Annotated[bool | None, typer.Option(help="Whether a table's first row holds headings.")] = None,
    weight: Annotated[str | None, typer.Option(help="The column of weights: its heading or number.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The mark that sets off decimals.")] = None,
    nodes: Annotated[Path | None, typer.Option(help="Gephi's table of nodes, for their names.")] = None,
    url: UrlOption = None,
    data: DataOption = None,
) -> None:
    """Import who is close to whom, and create the NPCs that are missing. Importing it again adds nothing."""

    async def work() -> None:
        society = read_society(file, Options(TableOptions(header, weight, decimal), scale, directed, nodes))
        async with connect(world, url, data) as client:
            plan = await plan_for(client, society)
            typer.echo("\n".join(society.notes))
            if plan.not_held:
                typer.echo(
                    f"Ties from a player or an entity, left out as only NPCs hold ties: {plan.not_held}."
                )
            with progress_bar(f"Importing {file.name}", plan.size, log=plan.size > QUICK_IMPORT) as advance:
                counts = await carry_out(client, plan, advance, replace=replace)
        typer.echo(f"NPCs in {world}: {len(plan.npcs)} created, {plan.known} there already.")
        changed = f"{counts.changed} changed, " * replace
        hint = " --replace sets those to the file's values." * bool(counts.kept and not replace)
        typer.echo(f"Directed ties: {counts.added} added, {changed}{counts.kept} there already.{hint}")

    run_command(work)
