"""`townsfolk export`, `restore` and `replay`."""

import gzip
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Annotated, cast

import typer

from townsfolk.tools.connection import connect
from townsfolk.tools.importers.people import world_exists
from townsfolk.tools.replay import RowDifference, replayed
from townsfolk.tools.terminal import (
    FAILED,
    DatabaseOption,
    DataOption,
    UrlOption,
    WorldOption,
    progress_bar,
    run_command,
)
from townsfolk.world.api.answers import WorldView
from townsfolk.world.api.errors import Conflict, Invalid
from townsfolk.world.http.save_routes import CHUNK
from townsfolk.world.saves.export_file import header_of
from townsfolk.world.saves.save_file import COMPRESSION

DIFFERENCES_SHOWN = 10

ExportFile = Annotated[
    Path, typer.Argument(help="As `townsfolk export` wrote it; gzipped if it ends in .gz.")
]


def export(
    file: Annotated[Path, typer.Argument(help="Where to write it; gzipped if it ends in .gz.")],
    world: WorldOption,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Write a whole world as JSON Lines. With --url, it goes on running meanwhile."""

    async def work() -> None:
        async with connect(world, url, data, database, must_exist=True) as client:
            with _writing(file) as into:
                typer.echo(f"Reading {world}", err=True)
                await client.download("export", into=into, progress=partial(progress_bar, "Bytes"))
        typer.echo(f"Exported {world} to {file}.")

    run_command(work)


def restore(
    file: ExportFile,
    world: Annotated[
        str | None, typer.Option(help="The new world's id; by default the one that it had.")
    ] = None,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Create a world from an export. An existing world is never overwritten."""

    async def work() -> None:
        with _reading(file) as source:
            view = await _send(source, world or header_of(source).world, url, data, database)
        typer.echo(f"Restored {view.id}, at {view.now}.")

    run_command(work)


def replay(
    file: ExportFile,
    until: Annotated[int | None, typer.Option(min=1, help="Stop after this input of the journal.")] = None,
    world: Annotated[str | None, typer.Option(help="Keep the result as a new world with this id.")] = None,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Do an export's journal again in a new world. Exit 0: the same result. 1: it differs. 2: bad input."""

    async def work() -> list[RowDifference]:
        if (url or data or database) and not world:
            raise Invalid(
                "--url, --data and --database say where to keep the result. Give it an id with --world."
            )
        with TemporaryFile() as result:
            with _reading(file) as source:
                outcome = await replayed(source, result, until, partial(progress_bar, "Inputs", log=True))
            start = (
                f"the state after input {outcome.first - 1}" if outcome.is_afresh else "the world's creation"
            )
            typer.echo(f"Replayed {outcome.inputs} inputs from {start}.")
            if world:
                kept = await _send(result, world, url, data, database)
                typer.echo(f"Kept as {kept.id}, with its clock stopped.")
        if outcome.differences is not None and not outcome.differences:
            typer.echo("The result is the same, record for record.")
        return outcome.differences or []

    if differences := run_command(work):
        typer.echo(f"{len(differences)} records differ. Some may, if another version played this world.")
        for each in differences[:DIFFERENCES_SHOWN]:
            typer.echo(
                f"{each.where}\n  exported: {each.exported or 'none'}\n  replayed: {each.replayed or 'none'}"
            )
        raise typer.Exit(FAILED)


async def _send(
    file: IO[bytes], world: str, url: str | None, data: Path | None, database: str | None
) -> WorldView:
    header_of(file)
    size = file.seek(0, 2)
    file.seek(0)

    async def chunks() -> AsyncIterator[bytes]:
        with progress_bar("Bytes", size) as advance:
            while chunk := file.read(CHUNK):
                yield chunk
                advance(len(chunk))
        typer.echo("Checking and storing it", err=True)

    async with connect(world, url, data, database) as client:
        if not await world_exists(client):
            return await client.upload("POST", "restore", content=chunks(), answer=WorldView)
    raise Conflict(f"There is a world {world!r} already, which stays as it is. Give another id with --world.")


@contextmanager
def _reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            yield cast("IO[bytes]", file)
    except (OSError, EOFError, zlib.error) as error:
        raise Invalid(f"{path}: {getattr(error, 'strerror', None) or error}.") from None


@contextmanager
def _writing(path: Path) -> Iterator[IO[bytes]]:
    """An earlier export under that name stays until the new one is whole."""
    try:
        with ExitStack() as stack:
            draft = (
                Path(stack.enter_context(TemporaryDirectory(dir=path.parent, prefix=".export-"))) / path.name
            )
            with gzip.open(draft, "wb", COMPRESSION) if path.suffix == ".gz" else draft.open("wb") as file:
                yield cast("IO[bytes]", file)
            draft.replace(path)
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}.") from None
