"""Acknowledged means stored."""

import gzip
import os
import random
import signal
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from itertools import count
from pathlib import Path

import httpx
import pytest
import trio
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from support.embedders import WordsEmbedder
from support.game import Game
from support.server import COMMAND, serving
from townsfolk.world import TownsfolkError
from townsfolk.world.store.schema import metadata

BATCH = 25
WORLD = "/v1/worlds/w"
REFUSE_MIRA = """CREATE TRIGGER full_disk BEFORE INSERT ON records WHEN NEW.owner = 'mira'
                 BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END"""


def batch(name):
    gift = {"kind": "gift", "actor": "ann", "target": "bram", "witnesses": ["mira"]}
    return {"events": [gift | {"id": f"{name}-{number}"} for number in range(BATCH)]}


def remembered(http, npc):
    found, query = Counter(), {"limit": 1000}
    while True:
        page = http.get(f"{WORLD}/npcs/{npc}/memories", params=query).json()
        found.update(memory["event"] for memory in page["items"])
        if page["next"] is None:
            return found
        query["after"] = page["next"]


def load_until_killed(process, http, name, kill_after, sent, acknowledged):
    enough = threading.Event()
    goal = len(acknowledged) + kill_after

    def client(number):
        for each in count():
            sent.append(batch_name := f"{name}-{number}-{each}")
            try:
                http.post(f"{WORLD}/events", json=batch(batch_name)).raise_for_status()
            except httpx.TransportError:
                return
            acknowledged.append(batch_name)
            if len(acknowledged) >= goal:
                enough.set()

    clients = [threading.Thread(target=client, args=(number,)) for number in range(4)]
    for thread in clients:
        thread.start()
    assert enough.wait(120)
    # Or it would always strike just after a commit.
    time.sleep(random.Random(name).uniform(0, 0.1))
    process.send_signal(signal.SIGKILL)
    for thread in clients:
        thread.join()


def test_kill_9_under_load_loses_nothing_acknowledged_and_doubles_nothing(tmp_path):
    sent, acknowledged = [], []
    for round_number in range(int(os.environ.get("KILL_ROUNDS", "3"))):
        kill_after = random.Random(round_number).randint(2, 12)
        with serving(tmp_path) as (process, http):
            http.put(WORLD, json={}).raise_for_status()
            http.post(f"{WORLD}/npcs", json={"npcs": [{"id": npc, "name": npc} for npc in ("bram", "mira")]})
            load_until_killed(process, http, f"r{round_number}", kill_after, sent, acknowledged)
        print(f"Round {round_number + 1}: {len(acknowledged)} of {len(sent)} batches acknowledged so far")
    assert len(sent) > len(acknowledged), "some requests were cut off"

    with serving(tmp_path) as (_, http):
        held = remembered(http, "bram")
        assert held == remembered(http, "mira")
        whole_batches = Counter(event.rsplit("-", 1)[0] for event in held.elements())
        assert set(whole_batches.values()) == {BATCH}
        assert set(acknowledged) <= set(whole_batches)
        for name in sent:
            results = http.post(f"{WORLD}/events", json=batch(name)).json()["results"]
            assert {result["status"] for result in results} == {
                "duplicate" if name in whole_batches else "applied"
            }
        assert remembered(http, "bram") == Counter(
            event["id"] for name in sent for event in batch(name)["events"]
        )


def test_a_second_process_on_a_folder_is_refused_and_sigterm_stops_the_first(tmp_path):
    with serving(tmp_path) as (process, http):
        second = subprocess.run(
            [COMMAND, "serve", "--port", "0", "--data", tmp_path], capture_output=True, text=True
        )
        assert second.returncode == 2
        assert "in use by another Townsfolk process" in second.stderr
        assert http.get("/healthz").status_code == 200
        process.terminate()
        assert process.wait(30) == 0


async def test_an_id_sent_again_changes_nothing(either_database, game):
    rescue = {"id": "e1", "kind": "rescue", "actor": "ann", "target": "bram", "at": "2026-03-02T09:00:00"}
    await game.send(rescue)
    before = await game.state(), await game.outputs()
    respelled = rescue | {"at": "2026-03-02T10:00:00+01:00", "witnesses": []}
    assert (await game.send(respelled))["results"] == [{"id": "e1", "status": "duplicate"}]
    assert (
        "other content"
        in (await game.refused("POST", "/events", {"events": [rescue | {"kind": "gift"}]}, 409))[
            "events[0].id"
        ]
    )
    assert (await game.state(), await game.outputs()) == before


async def test_a_repeated_talk_gets_the_stored_reply(either_database, game):
    first = await game.talk("bram", "Hello!", id="t1")
    await game.advance("1d")
    assert await game.talk("bram", "Hello!", id="t1") == first
    assert len(await game.outputs("reply")) == 1


async def test_a_failed_commit_evicts_everyone_it_touched(game):
    await game.event("greet", "ann", "bram")
    before = await game.state()
    theft = {"id": "e1", "kind": "steal", "actor": "ann", "target": "bram", "witnesses": ["mira"]}
    game.sql(REFUSE_MIRA)
    assert "disk is full" in (await game.refused("POST", "/events", {"events": [theft]}, 503))[""]
    assert await game.state() == before

    game.sql("DROP TRIGGER full_disk")
    assert (await game.send(theft))["results"][0]["status"] == "applied"
    assert await game.trust("bram") == 30 - 18


async def test_health_is_red_while_the_store_fails(game):
    game.sql("CREATE TRIGGER broken BEFORE UPDATE ON worlds BEGIN SELECT RAISE(ABORT, 'disk I/O error'); END")
    await game.refused("POST", "/clock/advance", {"by": "1h"}, 503)
    assert (await game.http.get("/healthz")).status_code == 503
    game.sql("DROP TRIGGER broken")
    await game.advance("1h")
    assert (await game.http.get("/healthz")).status_code == 200


async def test_a_former_owner_writes_nothing(either_database, game):
    game.sql("UPDATE worlds SET epoch = epoch + 1")
    assert "taken over" in (await game.refused("POST", "/clock/advance", {"by": "1h"}, 503))[""]


async def test_a_commit_that_lands_after_it_was_given_up_is_not_written_over(either_database, game):
    game.sql("UPDATE worlds SET commits = commits + 1")
    assert "after all" in (await game.refused("POST", "/clock/advance", {"by": "1h"}, 503))[""]
    await game.advance("1h")


async def test_the_migrations_build_the_schema(either_database, game):
    file = f"sqlite:///{game.file}"
    engine = create_engine(game.postgres.url_for(game.folder) if game.postgres else file)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == "5"
        assert compare_metadata(context, metadata) == []
    engine.dispose()


def garbage(path):
    path.write_bytes(os.urandom(5000))


def newer(path):
    sqlite3.connect(path).executescript(
        "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('99')"
    )


def emptied(path):
    path.touch()


def torn(path):
    path.write_bytes(gzip.decompress((Path(__file__).parents[2] / "fixtures/schema-1.db.gz").read_bytes()))
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 8192 * 4096)
        file.write(b"\xff" * 3 * 4096)


def foreign(path):
    sqlite3.connect(path).executescript("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (garbage, "not a database"),
        (newer, "newer"),
        (foreign, "other program"),
        (emptied, "empty"),
        (torn, "damaged|malformed"),
    ],
)
async def test_a_store_that_is_not_ours_is_refused_and_untouched(tmp_path, make, cause):
    file = trio.Path(tmp_path / "townsfolk.db")
    make(tmp_path / "townsfolk.db")
    before = await file.read_bytes()
    with pytest.raises(TownsfolkError, match=cause):
        async with Game.open(tmp_path, WordsEmbedder()):
            pass
    assert await file.read_bytes() == before
