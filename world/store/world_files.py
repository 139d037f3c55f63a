"""The folder that holds a file for each world of an SQLite store, so that none waits for another's lock."""

import logging
import os
import re
import shutil
from pathlib import Path

from sqlalchemy import Connection, Engine, delete, select

from townsfolk.memory.base.units import fingerprint
from townsfolk.world.store.database import StoreError
from townsfolk.world.store.schema import metadata, servers, spaces, worlds
from townsfolk.world.store.sqlite_file import filling, for_writing

SUFFIX = ".db"
LONGEST_STEM = 40

logger = logging.getLogger("townsfolk.store")


def folder_beside(catalogue: Path) -> Path:
    return catalogue.with_name(f"{catalogue.name}.worlds")


def file_name(world: str) -> str:
    """Ids that differ only in case, or in what a file's name cannot hold, get different files."""
    return f"{re.sub('[^A-Za-z0-9]', '_', world)[:LONGEST_STEM]}-{fingerprint(world)[:12]}{SUFFIX}"


def sync_folder(folder: Path) -> None:
    """So that a new name in it outlasts a power cut."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def refuse_a_mixture(catalogue: Path) -> None:
    """For a catalogue that may hold worlds itself."""
    if any(folder_beside(catalogue).glob(f"*{SUFFIX}")):
        raise StoreError(
            f"It is from an earlier Townsfolk, but {folder_beside(catalogue)} holds worlds of a later one. "
            "Move one of the two away."
        )


def move_worlds_out(catalogue: Path, engine: Engine) -> None:
    """Of a store from before each had its file. After a stop at any point, it goes on from there."""
    folder = folder_beside(catalogue)
    draft = folder.with_name(f"{folder.name}.new")
    with engine.connect() as connection:
        inside = list(connection.scalars(select(spaces.c.world).distinct()))
    if inside:
        refuse_a_mixture(catalogue)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for number, world in enumerate(inside, 1):
            logger.warning("Upgrading the store: world %d of %d moves to %s", number, len(inside), folder)
            with filling(draft / file_name(world), attached=catalogue) as connection:
                _copy(connection, world)
        sync_folder(draft)
        sync_folder(draft.parent)
        with for_writing(engine).begin() as connection:
            for table in set(metadata.sorted_tables) - {worlds}:
                connection.execute(delete(table))
    if draft.exists():
        # What was deleted is still in the file, where no erasure would reach it.
        with engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
        draft.replace(folder)
        sync_folder(folder.parent)
        logger.warning("The store is upgraded. From now on, a copy of it must include %s", folder)


def _copy(connection: Connection, world: str) -> None:
    whose = {"worlds": "id = ?", "records": "space IN (SELECT id FROM attached.spaces WHERE world = ?)"}
    for table in set(metadata.sorted_tables) - {servers}:
        columns = ", ".join(f'"{column.name}"' for column in table.columns)
        connection.exec_driver_sql(
            f"INSERT INTO main.{table.name} ({columns}) SELECT {columns} FROM attached.{table.name} "
            f"WHERE {whose.get(table.name, 'world = ?')}",
            (world,),
        )
