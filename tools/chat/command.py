"""Opening a world to chat in, and reading the terminal."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

import trio
import typer

from townsfolk.actors.model.fields import Language
from townsfolk.scenarios.loader import load_scenario, shipped
from townsfolk.scenarios.setup import set_stage
from townsfolk.tools.chat.session import Session
from townsfolk.tools.connection import WorldClient, connect, in_process
from townsfolk.tools.scratch import scratch_town
from townsfolk.tools.terminal import DatabaseOption, DataOption, UrlOption, run_command
from townsfolk.world.api.errors import Invalid


def chat(
    npc: Annotated[str | None, typer.Argument(show_default="the first", help="The NPC's id.")] = None,
    world: Annotated[
        str | None,
        typer.Option(help="A stored world, which keeps what is said. Without it, nothing is kept."),
    ] = None,
    cast: Annotated[
        Path | None, typer.Option(show_default="the demo's village", help="A scenario to take the cast from.")
    ] = None,
    language: Annotated[Language, typer.Option(help="The language of the demo's village.")] = "en",
    player: Annotated[str, typer.Option(help="Your id.")] = "guest",
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Talk to an NPC, move the clock, and see why it answered so."""

    @asynccontextmanager
    async def opened() -> AsyncIterator[WorldClient]:
        if world is not None and cast:
            raise Invalid("Give --world for a stored world or --cast for a new one, and not both.")
        if world is not None:
            async with connect(world, url, data, database, must_exist=True) as client:
                yield client
        elif url or data or database:
            raise Invalid("Name the world there with --world.")
        else:
            file = load_scenario(cast or shipped(f"village.{language}.yaml"))
            async with scratch_town() as town, in_process(town) as http:
                yield WorldClient(http, (await set_stage(town, file)).id)

    async def work() -> None:
        async with opened() as client:
            session = await Session.begin(client, npc, player)
            while (line := await trio.to_thread.run_sync(_read_line, abandon_on_cancel=True)) is not None:
                if not await session.take(line.strip()):
                    break

    with suppress(KeyboardInterrupt):
        run_command(work)


def _read_line() -> str | None:
    typer.echo("> ", nl=False)
    line = sys.stdin.readline()
    if not sys.stdin.isatty():
        # So that the output of a piped script reads as a conversation.
        typer.echo(line.rstrip())
    return line or None
