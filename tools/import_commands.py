"""`townsfolk import`."""

from pathlib import Path
from typing import Annotated

import typer

from townsfolk.tools.connection import connect
from townsfolk.tools.importers.chat import cast_of, import_chat
from townsfolk.tools.importers.chat_log import read_chat_log
from townsfolk.tools.terminal import DataOption, UrlOption, WorldOption, progress_bar, run_command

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
