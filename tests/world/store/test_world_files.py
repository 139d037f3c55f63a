"""An SQLite store's files, and the upgrade from the one file of schema 4."""

import hashlib
import json
import logging
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.resources import files

import pytest
import trio
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, insert, select, text

from support.embedders import WordsEmbedder
from support.fixtures import lasting, unpacked
from support.game import Game
from townsfolk.world import TownsfolkError

DYING = """
import os, signal, sys
from sqlalchemy import Engine, event
from townsfolk.world.api.settings import Settings
from townsfolk.world.store.location import open_database

@event.listens_for(Engine, "before_cursor_execute")
def die(connection, cursor, statement, *rest):
    if statement.lstrip().startswith(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

with open_database(Settings(data=sys.argv[1])):
    pass
"""
STAGES = ("INSERT INTO records", "DROP TABLE earlier_records", "INSERT INTO main.records", "DELETE FROM")
STAGES += ("VACUUM", "PRAGMA wal_checkpoint")


def old_store(folder):
    (folder / "townsfolk.db").write_bytes(unpacked("schema-4.db.gz"))


async def check_is_whole(game):
    then = json.loads(unpacked("schema-4.json.gz"))
    assert lasting(await game.state()) == lasting(then["live"])
    assert len(await game.outputs()) == then["outputs"]
    await game.post("/saves/middle/load")
    assert lasting(await game.state()) == lasting(then["saved"])


async def test_the_upgrade_shows_progress_and_leaves_nothing_of_a_world_in_the_catalogue(tmp_path, caplog):
    old_store(tmp_path)
    with caplog.at_level(logging.WARNING):
        async with Game.open(tmp_path, WordsEmbedder()):
            pass
    assert "records" in caplog.text and "world 1 of 1" in caplog.text and "must include" in caplog.text
    assert b"lantern" in unpacked("schema-4.db.gz")
    assert b"lantern" not in (tmp_path / "townsfolk.db").read_bytes()


async def test_an_upgrade_that_is_killed_at_each_stage_in_turn_ends_whole(tmp_path):
    old_store(tmp_path)
    for stage in STAGES:
        ended = await trio.run_process(
            [sys.executable, "-c", DYING, tmp_path, stage], check=False, stderr=subprocess.DEVNULL
        )
        assert ended.returncode == -9, stage
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await check_is_whole(game)


async def test_a_postgresql_database_of_schema_4_opens_whole(tmp_path, postgres):
    old_store(tmp_path)
    url, tables = postgres.url_for(tmp_path), MetaData()
    source, target = create_engine(f"sqlite:///{tmp_path}/townsfolk.db"), create_engine(url)
    with source.connect() as old, target.begin() as new:
        config = Config(attributes={"connection": new})
        config.set_main_option("script_location", "townsfolk.world.store:migrations")
        command.upgrade(config, "4")
        tables.reflect(old)
        for table in tables.sorted_tables:
            if table.name != "alembic_version" and (rows := old.execute(select(table)).mappings().all()):
                new.execute(insert(table), [dict(row) for row in rows])
        new.execute(text("SELECT setval('spaces_id_seq', max(id)) FROM spaces"))
    source.dispose()
    target.dispose()
    async with Game.open(tmp_path, WordsEmbedder(), database=url) as game:
        await check_is_whole(game)


@pytest.fixture
async def closed(tmp_path):
    """A store with two worlds, whose ids differ only in case."""
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        for world, kind in ((game, "rescue"), (game.other_world("W"), "steal")):
            await world.found_village()
            await world.event(kind, "ann", "odo")
    return game


async def kinds_in_both(folder):
    async with Game.open(folder, WordsEmbedder()) as game:
        return [(await game.other_world(world).memories("odo"))[0]["kind"] for world in "wW"]


async def test_a_missing_file_is_named_and_can_be_put_back(closed, tmp_path):
    aside = closed.file.rename(tmp_path / "aside")
    with pytest.raises(TownsfolkError, match=f"'w' is missing.*{closed.file.name}"):
        await kinds_in_both(tmp_path)
    aside.rename(closed.file)
    assert await kinds_in_both(tmp_path) == ["rescue", "steal"]


async def test_a_lost_catalogue_is_made_anew_from_the_worlds_files(closed, tmp_path):
    (tmp_path / "townsfolk.db").unlink()
    assert await kinds_in_both(tmp_path) == ["rescue", "steal"]


async def test_a_stray_copy_of_a_worlds_file_is_named(closed, tmp_path):
    shutil.copy(closed.file, closed.file.with_name("w copy.db"))
    with pytest.raises(TownsfolkError, match=r"w copy\.db.*holds the world 'w'"):
        await kinds_in_both(tmp_path)


async def test_an_old_backup_put_beside_newer_worlds_is_refused_and_both_stay(closed, tmp_path):
    old_store(tmp_path)
    before = closed.file.read_bytes()
    with pytest.raises(TownsfolkError, match="earlier Townsfolk"):
        await kinds_in_both(tmp_path)
    assert (tmp_path / "townsfolk.db").read_bytes() == unpacked("schema-4.db.gz")
    assert closed.file.read_bytes() == before


async def test_a_world_whose_file_is_locked_keeps_no_other_from_writing(game):
    other = game.other_world("other")
    await other.found_village()
    with closing(sqlite3.connect(game.file)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        await other.event("gift", "ann", "odo")
    assert await other.trust("odo") == 32


def test_the_dictionaries_that_stored_rows_depend_on_never_change():
    content = files("townsfolk.world.store").joinpath("dictionaries.zip").read_bytes()
    assert (
        hashlib.sha256(content).hexdigest()
        == "f80c5d19dd1a0028d3ecbf2850683ac22f6b13d7ccac606e17aec40ce4efd74e"
    )
