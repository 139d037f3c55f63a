"""How records reach the disk and come back."""

import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from support import history
from support.companions import EVERYTHING
from support.embedders import WordsEmbedder
from support.game import START, Game, json_of, until
from townsfolk.memory.base.records import SHELVES
from townsfolk.world.store import sqlite_log
from townsfolk.world.store.record_json import checked, decode

HOST = """
import pathlib, sys, threading, trio
from support.embedders import WordsEmbedder
from support.game import Game

async def play():
    async with Game.open(pathlib.Path(sys.argv[1]), WordsEmbedder()) as game:
        await game.found_village()
        is_open.set()
        await trio.to_thread.run_sync(threading.main_thread().join)
        sent = await game.send(*({"kind": "greet", "actor": f"p{n}", "target": "odo"} for n in range(400)))
        print(len(sent["results"]))

is_open = threading.Event()
threading.Thread(target=trio.run, args=(play,)).start()
is_open.wait()
"""


def greetings(numbers):
    return [{"id": f"e{each}", "kind": "greet", "actor": f"p{each}", "target": "odo"} for each in numbers]


async def test_each_row_is_what_pydantic_would_write_and_read(tmp_path):
    """Otherwise a row's text could depend on whether its NPC had been read back from the store."""
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        cast = history.cast(1)
        cast[2]["companion"] = EVERYTHING
        await game.put("", seed=1, start=START)
        await game.post("/npcs", npcs=cast)
        await game.post("/events", events=list(history.events(1, 80)))
        await game.advance("3d")
        rows = game.sql("SELECT shelf, body FROM records")
    assert len({shelf for shelf, _ in rows}) > 15
    adapters = {shelf: TypeAdapter(SHELVES[shelf]) for shelf in {shelf for shelf, _ in rows}}
    for shelf, body in rows:
        json = json_of(shelf, body).encode()
        record = checked(SHELVES[shelf], json)
        assert decode(SHELVES[shelf], json) == record
        assert adapters[shelf].dump_json(record) == json


@pytest.mark.usefixtures("either_database")
async def test_a_repeated_id_is_found_wherever_it_stands_in_a_large_batch(tmp_path):
    repeated = [0, 49, 50, 99, 100, 119]
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.post("/events", events=greetings(repeated))
        results = (await game.post("/events", events=greetings(range(120))))["results"]
    assert [place for place, each in enumerate(results) if each["status"] == "duplicate"] == repeated


async def test_the_log_is_copied_into_the_file_behind_a_large_commit(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        before = game.file.stat().st_size
        await game.post("/events", events=greetings(range(sqlite_log.ROWS_OF_A_LARGE_COMMIT // 3)))

        async def has_grown():
            return game.file.stat().st_size > 2 * before

        await until(has_grown)


async def test_small_commits_keep_the_log_small(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        for event in greetings(range(250)):
            await game.send(event)
        assert game.file.with_name(f"{game.file.name}-wal").stat().st_size < 5 * 2**20


def test_a_world_in_a_thread_takes_a_large_batch_after_its_host_s_main_thread_has_ended(tmp_path):
    tests = Path(history.__file__).parents[1]
    host = subprocess.run(
        [sys.executable, "-c", HOST, tmp_path], cwd=tests, capture_output=True, text=True, timeout=60
    )
    assert host.stdout == "400\n", host.stderr
