"""Running it: the stream, limits, metrics, health, a full disk and a stop."""

import json
import resource
import socket
import time
from importlib.metadata import version
from itertools import count, islice

import pytest
import trio
from prometheus_client.parser import text_string_to_metric_families
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game, until
from support.server import serving
from townsfolk.tools.cli import app
from townsfolk.world import Settings, open_town
from townsfolk.world.api.requests import WorldSpec
from townsfolk.world.core import workers
from townsfolk.world.town import town, world

WORLD = "/v1/worlds/w"
_ids = count()


def gifts(http, times, **fields):
    gift = {"kind": "gift", "target": "bram", **fields}
    events = [gift | {"id": f"g{number}", "actor": f"p{number}"} for number in islice(_ids, times)]
    return http.post(f"{WORLD}/events", json={"events": events})


def found(http):
    http.put(WORLD).raise_for_status()
    http.put(f"{WORLD}/npcs/bram", json={"name": "Bram"}).raise_for_status()


def streamed(response, times):
    lines = (line for line in response.iter_lines() if line.startswith(("id: ", "data: ")))
    fields = [dict(line.split(": ", 1) for line in islice(lines, 2)) for _ in range(times)]
    assert all(json.loads(each["data"])["seq"] == int(each["id"]) for each in fields)
    return [int(each["id"]) for each in fields]


def test_a_stream_resumes_with_no_gap_or_repeat_and_holds_up_no_stop(tmp_path):
    with serving(tmp_path) as (process, http):
        found(http)
        gifts(http, 150)
        with http.stream("GET", f"{WORLD}/outputs/stream?after=10") as response:
            assert response.headers["content-type"].startswith("text/event-stream")
            gifts(http, 5)
            assert streamed(response, 143) == list(range(11, 154))
        assert http.get(f"{WORLD}/outputs/stream", headers={"Last-Event-ID": "x"}).status_code == 422
        for _ in range(3):
            gifts(http, 500, text="gave {target} " + "a very long thing " * 400)
        with socket.create_connection((http.base_url.host, http.base_url.port)) as stalled:
            stalled.sendall(f"GET {WORLD}/outputs/stream HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            with http.stream(
                "GET", f"{WORLD}/outputs/stream?after=10", headers={"Last-Event-ID": "153"}
            ) as response:
                assert streamed(response, 3) == [154, 155, 156]
            process.terminate()
            assert process.wait(30) == 0


def test_a_full_disk_refuses_events_and_recovers(tmp_path):
    # Under the limit, a late import would leave its bytecode cut short, and break every later process.
    with serving(tmp_path, PYTHONDONTWRITEBYTECODE="1") as (process, http):
        found(http)
        gifts(http, 5).raise_for_status()
        _, hard = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, hard))
        refused = gifts(http, 5)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert http.get("/healthz").status_code == 503
        assert len(http.get(f"{WORLD}/npcs/bram/memories").json()["items"]) == 5

        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (hard, hard))
        deadline = time.monotonic() + 60
        while http.get("/healthz").status_code != 200:
            assert time.monotonic() < deadline
        again = http.post(
            f"{WORLD}/events", content=refused.request.content, headers={"Content-Type": "application/json"}
        )
        assert {each["status"] for each in again.json()["results"]} == {"applied"}


async def test_metrics_count_requests_events_and_messages(game):
    await game.event("rescue", "ann", "bram", witnesses=["odo"])
    await game.refused("GET", "/npcs/nobody", status=404)
    text = (await game.http.get("/metrics")).text
    values = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["townsfolk_events_total", "w"] == values["townsfolk_healthy", "w"] == 1
    assert values["townsfolk_messages_total", "Perceive", "w"] == 2
    assert values["townsfolk_requests_total", "404", "GET", "get_npc"] == 1
    assert "nobody" not in text


async def test_health_is_red_while_a_worker_fails(tmp_path, monkeypatch):
    broken = [True]

    async def failing(*_):
        assert not broken
        await trio.sleep_forever()

    monkeypatch.setattr(world, "work_off_backlog", failing)
    monkeypatch.setattr(workers, "RESTART_SECONDS", 0.01)
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        health = await game.http.get("/healthz")
        assert (health.status_code, health.json()["worlds"]["w"]["worker_errors"]) == (
            503,
            {"backlog": "AssertionError"},
        )
        broken.clear()
        monkeypatch.setattr(workers, "WELL_AFTER_SECONDS", 0)

        async def is_well():
            return (await game.health())["status"] == "ok"

        await until(is_well)


async def test_an_embedder_that_stops_turns_health_red_until_it_is_back(tmp_path, monkeypatch):
    monkeypatch.setattr(town, "WATCH_SECONDS", 0.01)
    async with (
        open_town(Settings(data=tmp_path), embedder := WordsEmbedder()) as opened,
        trio.open_nursery() as nursery,
    ):
        await opened.put_world("w", WorldSpec())
        nursery.start_soon(opened.watch_embedders)
        for wanted in (("ok", "ready"), ("failing", "failed"), ("ok", "ready")):
            embedder.broken = wanted[0] == "failing"

            async def is_so(wanted=wanted):
                health = await opened.health()
                return (health.status, health.embedder.status) == wanted

            await until(is_so)
        nursery.cancel_scope.cancel()


async def test_too_many_listeners_are_told_to_come_back(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder(), max_listeners=1) as game, trio.open_nursery() as nursery:
        await game.found_village()
        nursery.start_soon(lambda: game.get("/outputs", wait=60))

        async def is_full():
            return 'townsfolk_feed_listeners{world="w"} 1.0' in (await game.http.get("/metrics")).text

        await until(is_full)
        for path in ("/outputs?wait=5", "/outputs/stream"):
            refused = await game.http.get(game.base + path)
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        await game.event("gift", "ann", "bram")


@pytest.mark.parametrize("depth", [17, 300])
async def test_rules_cannot_be_nested_without_end(game, depth):
    body = '{"rules": ' + '{"a": ' * depth + "1" + "}" * (depth + 1)
    refused = await game.http.put(game.base, content=body, headers={"Content-Type": "application/json"})
    assert (refused.status_code, "over 16 deep" in refused.text) == (422, True)


@pytest.mark.parametrize("path", ["/outputs?wait=60", "/outputs/stream"])
def test_a_listener_that_hangs_up_gives_up_its_place(tmp_path, path):
    def listeners_become(number):
        deadline = time.monotonic() + 10
        while f'townsfolk_feed_listeners{{world="w"}} {number}.0' not in http.get("/metrics").text:
            assert time.monotonic() < deadline

    with serving(tmp_path, TOWNSFOLK_MAX_LISTENERS="1") as (process, http):
        found(http)
        with socket.create_connection((http.base_url.host, http.base_url.port)) as listener:
            listener.sendall(f"GET {WORLD}{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            listeners_become(1)
        listeners_become(0)
        assert http.get(f"{WORLD}/outputs?wait=0.01").status_code == 200
        assert not any("Traceback" in line for line in process.log)


def test_an_idle_connection_is_kept_for_as_long_as_is_set(tmp_path):
    with (
        serving(tmp_path, TOWNSFOLK_KEEP_ALIVE_SECONDS="7") as (_, http),
        socket.create_connection((http.base_url.host, http.base_url.port)) as connection,
    ):
        connection.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert connection.recv(4096).startswith(b"HTTP/1.1 200")
        connection.settimeout(5.5)
        with pytest.raises(TimeoutError):
            connection.recv(1)
        connection.settimeout(30)
        assert connection.recv(1) == b""


def test_the_version_is_shown():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"townsfolk {version('townsfolk')}\n"
