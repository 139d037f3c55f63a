"""Reads settings, opens the worlds and serves."""

from pathlib import Path
from typing import Annotated

import trio
import typer

from townsfolk.world import Settings, TownsfolkError, open_town
from townsfolk.world.api.settings import settings_with
from townsfolk.world.http.server import address_for_peers, keyring_for, listen, serve_town
from townsfolk.world.town.logs import start_logging

BAD_INPUT = 2


def serve(
    host: Annotated[
        str | None, typer.Option(show_default="127.0.0.1", help="The address to listen on.")
    ] = None,
    port: Annotated[int | None, typer.Option(show_default="8750", help="0 takes any free port.")] = None,
    data: Annotated[
        Path | None, typer.Option(show_default="townsfolk-data", help="The store's folder.")
    ] = None,
    database: Annotated[
        str | None, typer.Option(help="A URL such as postgresql://user@host/townsfolk, instead of --data.")
    ] = None,
    processes: Annotated[
        int | None, typer.Option(show_default="1", help="Share the worlds among so many, to use more cores.")
    ] = None,
) -> None:
    """Run the server. Settings also come from TOWNSFOLK_* variables."""
    try:
        settings = settings_with(host=host, port=port, data=data, database=database, processes=processes)
        start_logging(settings)
        trio.run(_serve, settings)
    except TownsfolkError as error:
        typer.echo(error, err=True)
        raise typer.Exit(BAD_INPUT) from None


async def _serve(settings: Settings) -> None:
    keyring = keyring_for(settings)
    with listen(settings) as listener:
        async with open_town(settings, address=address_for_peers(listener, settings)) as town:
            await serve_town(town, listener, keyring, settings)


if __name__ == "__main__":
    typer.run(serve)
