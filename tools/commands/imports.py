"""`townsfolk import`."""

from pathlib import Path
from typing import Annotated

import typer

from townsfolk.scenarios.loader import is_shipped, load_scenario
from townsfolk.tools.connection import WorldClient, connect
from townsfolk.tools.importers.cast import upload as cast_sending
from townsfolk.tools.importers.cast.card import read_card
from townsfolk.tools.importers.cast.company import Company
from townsfolk.tools.importers.cast.npc_list import read_cast
from townsfolk.tools.importers.cast.scenario import company_of, set_scene
from townsfolk.tools.importers.chats.log_file import read_chat_log
from townsfolk.tools.importers.chats.upload import cast_of, import_chat
from townsfolk.tools.importers.examples import read_examples
from townsfolk.tools.importers.files import some_of
from townsfolk.tools.importers.table import DecimalMark
from townsfolk.tools.importers.ties.closeness import Scale
from townsfolk.tools.importers.ties.edge_table import TableOptions
from townsfolk.tools.importers.ties.ties_file import Options, read_society
from townsfolk.tools.importers.ties.upload import carry_out, plan_for
from townsfolk.tools.terminal import (
    DatabaseOption,
    DataOption,
    UrlOption,
    WorldOption,
    progress_bar,
    run_command,
)
from townsfolk.world.api.answers import ExamplesTaught, WorldView
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import check_id
from townsfolk.world.api.requests import ExampleBatch, WorldSpec
from townsfolk.world.chats.times import DateOrder

QUICK_IMPORT = 10_000
"""NPCs and ties that take too little time for a log to need their progress."""
QUICK_CAST = 500
"""The same for whole definitions and lore."""

app = typer.Typer(
    help="Bring existing material into a world, which is created if need be.", no_args_is_help=True
)


Replace = Annotated[bool, typer.Option("--replace", help="Change what the world has already to the file's.")]


@app.command()
def card(
    files: Annotated[
        list[Path], typer.Argument(help="Cards as JSON, PNG or CHARX, or SillyTavern world files.")
    ],
    world: WorldOption,
    npc: Annotated[str | None, typer.Option("--id", help="The NPC's id. By default, its name.")] = None,
    replace: Replace = False,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Import character cards, V1 to V3, with their lore. Importing them again adds nothing."""

    async def work() -> None:
        company = Company()
        for file in files:
            read = read_card(file, None if npc is None else check_id(npc))
            company.characters += read.characters
            company.lore |= read.lore
            company.notes += read.notes
        if npc is not None and len(company.characters) != 1:
            raise Invalid("--id names one NPC. Give one character's card with it.")
        async with connect(world, url, data, database) as client:
            await _send(client, company, await cast_sending.plan_for(client, company, replace=replace))

    run_command(work)


@app.command()
def cast(
    file: Annotated[Path, typer.Argument(help="NPCs as CSV or JSON, or a scenario.")],
    world: WorldOption,
    replace: Replace = False,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Import a list of NPCs, or a scenario's cast. Importing it again adds nothing."""

    async def work() -> None:
        is_scenario = file.suffix.lower() in (".yaml", ".yml") or is_shipped(file)
        scenario = load_scenario(file) if is_scenario else None
        company = await company_of(scenario) if scenario else read_cast(file)
        async with connect(world, url, data, database) as client:
            plan = await cast_sending.plan_for(client, company, replace=replace)
            if scenario:
                plan.outcomes |= await set_scene(client, scenario, replace=replace)
            await _send(client, company, plan)

    run_command(work)


async def _send(client: WorldClient, company: Company, plan: cast_sending.CastPlan) -> None:
    for note in company.notes:
        typer.echo(note)
    with progress_bar("Importing", plan.size, log=plan.size > QUICK_CAST) as advance:
        await cast_sending.carry_out(client, plan, advance)
    for sort, outcome in plan.outcomes.items():
        fates = {"created": outcome.created, "changed": outcome.changed, "there already": outcome.same}
        if counts := [f"{len(names)} {fate}" for fate, names in fates.items() if names]:
            named = f" ({some_of(outcome.created)})" * (sort == "NPCs" and bool(outcome.created))
            typer.echo(
                f"{sort} in {client.id}: {counts[0]}{named}{''.join(f', {each}' for each in counts[1:])}."
            )
        if outcome.kept:
            kept = some_of(outcome.kept)
            typer.echo(f"{sort} that differ from the file's and stay: {kept}. --replace changes them.")
    if plan.stale_lore:
        typer.echo(f"Lore that the card no longer has, removed: {len(plan.stale_lore)}.")


@app.command()
def chat(
    file: Annotated[Path, typer.Argument(help='A SillyTavern chat, "Name: words" lines, JSON Lines or CSV.')],
    world: WorldOption,
    npc: Annotated[
        list[str] | None,
        typer.Option(
            help="An NPC in the chat; may be repeated. "
            "By default, the second of two speakers, or whoever talks most."
        ),
    ] = None,
    speaker: Annotated[
        list[str] | None, typer.Option(help="In a plain log, only these open a line; may be repeated.")
    ] = None,
    dates: Annotated[DateOrder | None, typer.Option(help="How to read a date such as 01/02/2024.")] = None,
    year: Annotated[
        int | None, typer.Option(min=1970, max=8999, help="The year of the first date that lacks one.")
    ] = None,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Import a chat log. Importing it again adds nothing."""

    async def work() -> None:
        log = read_chat_log(file, dates, speaker or (), year)
        async with connect(world, url, data, database) as client:
            cast = await cast_of(client, log, npc or ())
            typer.echo(f"NPCs: {', '.join(cast.npcs)}. Players: {', '.join(cast.players) or 'none'}.")
            for note in log.notes:
                typer.echo(note)
            with progress_bar(f"Reading {file.name}", len(log.lines), log=True) as advance:
                counts = await import_chat(client, log, cast, advance)
        if counts.out_of_order:
            typer.echo(f"Lines dated before the line above, which took its time: {counts.out_of_order}.")
        typer.echo(
            f"Imported {counts.new} lines into {world}; {len(log.lines) - counts.new} were there already."
        )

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
    replace: Replace = False,
    header: Annotated[bool | None, typer.Option(help="Whether a table's first row holds headings.")] = None,
    weight: Annotated[str | None, typer.Option(help="The column of weights: its heading or number.")] = None,
    people: Annotated[str | None, typer.Option(help="The two columns of people, such as 1,2.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The mark that sets off decimals.")] = None,
    nodes: Annotated[Path | None, typer.Option(help="Gephi's table of nodes, for their names.")] = None,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Import who is close to whom, and create the NPCs that are missing. Importing it again adds nothing."""

    async def work() -> None:
        table = TableOptions(header, weight, decimal, people)
        society = read_society(file, Options(table, scale, directed, nodes))
        async with connect(world, url, data, database) as client:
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


@app.command()
def examples(
    file: Annotated[Path, typer.Argument(help="Lines with their labels, as CSV, JSON or JSON Lines.")],
    world: WorldOption,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Teach a world's reader what some lines do. A line that it has already takes the file's labels."""

    async def work() -> None:
        read = read_examples(file)
        async with connect(world, url, data, database) as client:
            await client.call("PUT", body=WorldSpec(), answer=WorldView)
            batch = ExampleBatch(examples=tuple(read.examples))
            taught = await client.call("POST", "examples", body=batch, answer=ExamplesTaught)
        for note in read.notes:
            typer.echo(note)
        counts = f"{taught.added} added, {taught.changed} changed, {taught.same} there already"
        typer.echo(f"Examples in {world}: {counts}.")

    run_command(work)
