"""A request that fails, fails alone and says truly what became of it."""

import json
import resource
import time
from functools import partial

import pytest
import trio

from support.embedders import WordsEmbedder
from support.game import Game, until
from support.server import serving
from townsfolk.world.core.step import Step
from townsfolk.world.search.lens import Lens
from townsfolk.world.store import row_changes
from townsfolk.world.store.database import StoreError
from townsfolk.world.store.world_store import WorldStore


def gift(id):
    return {"id": id, "kind": "gift", "actor": "ann", "target": "odo"}


async def in_one_turn(game, monkeypatch, *requests):
    """The answers to requests that all wait for the writer, in this order, while it commits."""
    commit, may_go_on, answers = WorldStore.commit, trio.Event(), {}

    async def held(store, content):
        await may_go_on.wait()
        await commit(store, content)

    async def ask(number, method, path, body):
        answers[number] = await game.http.request(method, game.base + path, json=body)

    async def waiting():
        return (await game.health())["worlds"]["w"]["inputs_waiting"]

    async def waiting_over(count):
        return await waiting() > count

    monkeypatch.setattr(WorldStore, "commit", held)
    async with trio.open_nursery() as nursery:
        for number, request in enumerate([("PUT", "/players/first", {}), *requests]):
            before = await waiting()
            nursery.start_soon(ask, number, *request)
            await until(partial(waiting_over, before))
        may_go_on.set()
    return [answers[number + 1] for number in range(len(requests))]


@pytest.mark.parametrize(
    ("field", "moment"),
    [("due", "8999-12-31T23:00:00-05:00"), ("at", "0002-01-01T00:00:00+08:00")],
)
async def test_a_time_that_leaves_the_calendar_in_the_worlds_zone_is_refused(game, field, moment):
    promise = gift("p") | {"kind": "promise", field: moment}
    assert "year" in (await game.refused("POST", "/events", {"events": [promise]}))[f"events[0].{field}"]


def break_in_the_step(monkeypatch):
    journal = Step.journal

    def failing(step, *given, **named):
        journal(step, *given, **named)
        if named.get("id") == "bad":
            raise RuntimeError("a bug")

    monkeypatch.setattr(Step, "journal", failing)


def break_in_the_commit(monkeypatch):
    write = row_changes.write_rows

    def failing(connection, some):
        if any("event/bad" in row for row in some):
            raise RuntimeError("a bug")
        write(connection, some)

    monkeypatch.setattr(row_changes, "write_rows", failing)


@pytest.mark.parametrize("plant", [break_in_the_step, break_in_the_commit])
async def test_a_request_that_breaks_fails_alone_and_its_neighbours_count_once(tmp_path, monkeypatch, plant):
    async with Game.open(tmp_path, WordsEmbedder(), slice_size=50) as game:
        await game.found_village()
        await game.put("/saves/old")
        plant(monkeypatch)
        answers = await in_one_turn(
            game,
            monkeypatch,
            ("DELETE", "/saves/old", None),
            ("POST", "/clock/advance", {"by": "1h"}),
            ("POST", "/events", {"events": [gift("before")]}),
            ("POST", "/events", {"events": [gift("with it"), gift("bad")]}),
            ("POST", "/events", {"events": [gift("after")]}),
        )
        assert [each.status_code for each in answers] == [204, 200, 200, 500, 200]
        assert answers[2].json()["results"][0]["status"] == "applied"
        assert {each["event"] for each in await game.memories("odo")} == {"before", "after"}
        assert (await game.get("/clock"))["now"] == "2026-03-02T09:00:00+00:00"
        assert (await game.health())["status"] == "ok"


async def test_an_advance_that_fails_part_way_says_how_to_finish_it(tmp_path, monkeypatch):
    async with Game.open(tmp_path, WordsEmbedder(), slice_size=1) as game:
        await game.found_village()
        await game.event("steal", "ann", "bram")
        commit, left = WorldStore.commit, [None]

        async def only_once(store, content):
            if not left:
                raise StoreError("The store failed: disk I/O error.")
            await commit(store, content)
            left.pop()

        with monkeypatch.context() as patches:
            patches.setattr(WorldStore, "commit", only_once)
            detail = (await game.refused("POST", "/clock/advance", {"by": "30d"}, 503))[""]
        assert "2026-03-02T08:00:00+00:00" < (await game.get("/clock"))["now"] < "2026-04"
        assert "safe to send again" not in detail and "`to` 2026-04-01T08:00:00+00:00" in detail


@pytest.mark.parametrize("rate", [0, 60])
def test_health_stays_red_while_the_disk_has_room_only_for_a_heartbeat(tmp_path, rate):
    # Under the limit, a late import would leave its bytecode cut short.
    environment = {"PYTHONDONTWRITEBYTECODE": "1", "TOWNSFOLK_HEARTBEAT_SECONDS": "0.02"}
    with serving(tmp_path, **environment) as (process, http):
        http.put("/v1/worlds/w", json={})
        http.put("/v1/worlds/w/npcs/odo", json={"name": "Odo"})
        http.put("/v1/worlds/w/clock", json={"rate": rate})
        _, hard = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        room = next(tmp_path.glob("*.worlds/*.db-wal")).stat().st_size + 400_000
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, hard))
        events = {"events": [gift(f"g{number}") for number in range(1000)]}
        assert http.post("/v1/worlds/w/events", json=events).status_code == 503
        assert {http.get("/healthz").status_code for _ in range(100)} == {503}

        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (hard, hard))
        deadline = time.monotonic() + 60
        while http.get("/healthz").status_code != 200:
            assert time.monotonic() < deadline
        assert http.post("/v1/worlds/w/events", json=events).status_code == 200


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/npcs/odo/talk", {"id": "t", "player": "ann", "text": "Hello"}),
        ("/npcs/odo/recall", {"query": "the mill", "player": "ann"}),
    ],
)
async def test_an_embedder_that_is_never_the_current_one_gives_an_error(game, monkeypatch, path, body):
    monkeypatch.setattr(Lens, "is_current", False)
    with trio.fail_after(20):
        assert "embedder changed" in (await game.refused("POST", path, body, 503))[""]


@pytest.mark.parametrize(
    ("method", "path", "limit"),
    [("PUT", "/saves/a/file", "256 MiB"), ("POST", "/events", "32 MiB"), ("POST", "2/restore", "16 GiB")],
)
async def test_a_body_that_is_too_large_is_told_its_own_routes_limit(game, method, path, limit):
    answer = await game.http.request(
        method,
        game.base + path,
        content=json.dumps({}),
        headers={"Content-Length": str(2**40), "Content-Type": "application/json"},
    )
    assert answer.status_code == 413 and f"at most {limit}" in answer.json()["detail"]
    assert answer.headers["Connection"] == "close"
