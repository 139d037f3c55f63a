"""The store on SQLite: a catalogue that lists the worlds and who runs them, and a file for each world."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path

import trio
from filelock import FileLock, Timeout
from sqlalchemy import Connection, insert, select

from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.settings import Settings
from townsfolk.world.store import leases
from townsfolk.world.store.database import Database, StoreError, store_errors
from townsfolk.world.store.schema import worlds
from townsfolk.world.store.sqlite_file import SqliteFile, check, engine_for, filling, for_writing, read_only
from townsfolk.world.store.versions import create_tables, migrate
from townsfolk.world.store.world_files import (
    SUFFIX,
    file_name,
    folder_beside,
    move_worlds_out,
    refuse_a_mixture,
    sync_folder,
)


class SqliteStore(SqliteFile):
    """A world's file is the truth about it. One that the catalogue lacks is listed when the store opens."""

    def __init__(self, path: Path, server: str | None) -> None:
        super().__init__(path, server)
        self._folder = folder_beside(path)

    @asynccontextmanager
    async def part_for(self, world: str) -> AsyncIterator[Database]:
        with closing(await trio.to_thread.run_sync(self._open, world)) as part:
            yield part

    async def add_world(self, world: str, fill: Callable[[Connection], None]) -> None:
        path = self._folder / file_name(world)
        draft = path.with_suffix(f".{self.server or ''}.new")

        def make() -> None:
            with store_errors(), filling(draft) as connection:
                fill(connection)

        def name_and_list(connection: Connection) -> None:
            _list(connection, world, holder=self.server)
            _remove_log_of(path)
            draft.replace(path)
            sync_folder(self._folder)

        await trio.to_thread.run_sync(make)
        try:
            await self.write(name_and_list)
        finally:
            draft.unlink(missing_ok=True)

    async def remove_world(self, world: str) -> None:
        """The file goes last: after a crash before that, the world is listed again, whole."""
        await super().remove_world(world)
        path = self._folder / file_name(world)

        def remove() -> None:
            with store_errors():
                path.unlink()
                _remove_log_of(path)
                sync_folder(self._folder)

        await trio.to_thread.run_sync(remove)

    def _open(self, world: str) -> SqliteFile:
        with store_errors():
            return SqliteFile(_existing(self._folder, world))


@contextmanager
def open_sqlite(path: Path, settings: Settings) -> Iterator[Database]:
    """The first of a server's processes holds the store's lock, and makes it ready for the others."""
    with ExitStack() as stack:
        if not settings.process_number:
            with _naming(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{path}.lock", blocking=False))
            _make_ready(path, settings)
        with _naming(path):
            server = leases.new_server_id() if settings.processes > 1 else None
            store = stack.enter_context(closing(SqliteStore(path, server)))
        yield store


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        with store_errors():
            yield
    except StoreError as error:
        if isinstance(error.__context__, Timeout):
            raise Conflict(
                f"{path} is in use by another Townsfolk process. Stop that one, or reach it with --url."
            ) from None
        raise StoreError(f"{path} cannot be opened, and was left as it is. {error}") from None


def _make_ready(path: Path, settings: Settings) -> None:
    folder = folder_beside(path)
    with ExitStack() as stack:
        engine = engine_for(path)
        stack.callback(engine.dispose)
        with _naming(path):
            is_new = not path.exists() or not path.stat().st_size
            if is_new and path.exists() and settings.database is None:
                raise StoreError(
                    "It is empty, as after a failed copy. Restore a backup, or remove it to start afresh."
                )
            if not is_new:
                with read_only(path) as connection:
                    is_current = check(connection, thoroughly=settings.check_store)
                if not is_current:
                    refuse_a_mixture(path)
            with for_writing(engine).begin() as connection:
                if is_new:
                    create_tables(connection)
                elif not is_current:
                    migrate(connection)
            move_worlds_out(path, engine)
            folder.mkdir(exist_ok=True)
            for leftover in folder.glob("*.new*"):
                leftover.unlink()
        found = dict(_checked(file, settings) for file in sorted(folder.glob(f"*{SUFFIX}")))
        with _naming(path), for_writing(engine).begin() as connection:
            leases.clear(connection)
            listed = set(connection.scalars(select(worlds.c.id)))
            for world in sorted(listed - found.keys()):
                _existing(folder, world)
            for world in found.keys() - listed:
                _list(connection, world, model=found[world])


def _checked(file: Path, settings: Settings) -> tuple[str, str | None]:
    """Returns its world, and the embedder of that."""
    with _naming(file), read_only(file) as connection:
        check(connection, thoroughly=settings.check_store)
        world, model = connection.execute(select(worlds.c.id, worlds.c.model)).one()
        if file.name != file_name(world):
            raise StoreError(f"It holds the world {world!r}. Name it {file_name(world)}, or move it away.")
        return world, model


def _existing(folder: Path, world: str) -> Path:
    if not (path := folder / file_name(world)).exists():
        raise StoreError(
            f"The file of its world {world!r} is missing: {path}. Put that back. To go on without the world, "
            "remove the catalogue, which is made anew from the files that there are."
        )
    return path


def _remove_log_of(path: Path) -> None:
    """SQLite would apply it to the next file of that name."""
    for ending in ("-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def _list(connection: Connection, world: str, **known: str | None) -> None:
    connection.execute(insert(worlds).values(id=world, generation=0, feed=0, epoch=0, **known))
