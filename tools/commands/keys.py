"""`townsfolk keys`."""

from pathlib import Path
from typing import Annotated

import typer

from townsfolk.tools.terminal import print_table, refusing_bad_input
from townsfolk.world.api.settings import settings_with
from townsfolk.world.http.keys import Keyring, Role

app = typer.Typer(help="Manage API keys. A running server follows at once.", no_args_is_help=True)

Folder = Annotated[Path | None, typer.Option(show_default="townsfolk-data", help="The server's data folder.")]


@app.command()
def add(
    name: Annotated[str, typer.Argument(help="Whose it is. Logs show this, and never the key.")],
    role: Annotated[Role, typer.Option()],
    world: Annotated[
        list[str] | None,
        typer.Option(
            help="A world that it reaches, or the start of their ids and *. May be repeated; all by default."
        ),
    ] = None,
    data: Folder = None,
) -> None:
    """Make a key, and print it. Only its hash is kept."""
    with refusing_bad_input():
        keyring = Keyring(settings_with(data=data))
        typer.echo(keyring.add(name, role, tuple(world or ())))
    typer.echo(f"Keep it safe: it cannot be shown again. Its hash is in {keyring.path}.", err=True)


@app.command("list")
def list_keys(data: Folder = None) -> None:
    """Show each key's name, role and worlds."""
    with refusing_bad_input():
        keys = Keyring(settings_with(data=data)).stored()
    print_table(("Name", "Role", "Worlds"), ((key.name, key.role, ", ".join(key.worlds)) for key in keys))


@app.command()
def revoke(name: str, data: Folder = None) -> None:
    """Stop a key from working. The server still asks for one when the last is gone."""
    with refusing_bad_input():
        Keyring(settings_with(data=data)).revoke(name)
    typer.echo(f"The key {name!r} is revoked.")
