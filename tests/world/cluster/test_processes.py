"""One machine's worlds shared among several processes, on SQLite."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
from typer.testing import CliRunner

from support.server import serving
from townsfolk.tools.cli import app

WORLDS = ("a", "b", "c", "d")


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_given(http, world, event):
    gift = {"id": event, "kind": "gift", "actor": "ann", "target": "bram"}
    try:
        return http.post(f"/v1/worlds/{world}/events", json={"events": [gift]}).status_code == 200
    except httpx.TransportError:
        return False


def second_of(first):
    (second,) = (
        each for each in psutil.Process(first.pid).children() if "townsfolk.server" in each.cmdline()
    )
    return second


def test_worlds_are_shared_out_and_outlive_a_killed_process_and_none_outlives_the_first(tmp_path):
    with serving(tmp_path, TOWNSFOLK_PROCESSES="2", TOWNSFOLK_LEASE_SECONDS="3") as (first, http):
        for world in WORLDS:
            http.put(f"/v1/worlds/{world}", json={}).raise_for_status()
            until(
                lambda world=world: http.put(f"/v1/worlds/{world}/npcs/bram", json={"name": "B"}).is_success
            )
        until(lambda: len(set(http.get("/healthz").json()["placement"].values())) == 2)
        (address,) = re.findall(r"Process 1 is at (http://[\d.:]+)", "".join(first.log))
        with httpx.Client(base_url=address) as other:
            for world in WORLDS:
                until(lambda world=world: is_given(http, world, "one") and is_given(other, world, "two"))
        second_of(first).kill()
        for world in WORLDS:
            until(lambda world=world: is_given(http, world, "three"))
        until(lambda: "".join(first.log).count("Process 1 is at") == 2)
        second = second_of(first)
        first.kill()
        until(lambda: not second.is_running() or second.status() == psutil.STATUS_ZOMBIE)
    with serving(tmp_path) as (_, http):
        for world in WORLDS:
            held = http.get(f"/v1/worlds/{world}/npcs/bram/memories").json()["items"]
            assert [each["event"] for each in held] == ["one", "two", "three"]


def test_a_port_that_another_process_would_need_is_tried_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr("townsfolk.server.start_logging", lambda _: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        flags = ["--data", str(tmp_path), "--port", str(port - 1), "--processes", "2"]
        result = CliRunner().invoke(app, ["serve", *flags])
    assert result.exit_code == 2 and f"Cannot listen on 127.0.0.1:{port}" in result.stderr
    assert "--processes" in result.stderr


def test_a_world_is_deleted_and_made_anew_through_either_process(tmp_path):
    with serving(tmp_path, TOWNSFOLK_PROCESSES="2", TOWNSFOLK_LEASE_SECONDS="3") as (first, http):
        until(lambda: "Process 1 is at" in "".join(first.log))
        (address,) = re.findall(r"Process 1 is at (http://[\d.:]+)", "".join(first.log))
        with httpx.Client(base_url=address, timeout=60) as other:
            for seed, (maker, deleter) in enumerate([(http, other), (other, other), (http, http)]):
                assert maker.put("/v1/worlds/a", json={"seed": seed}).json()["seed"] == seed
                for each in (http, other):
                    assert [world["seed"] for world in each.get("/v1/worlds").json()["items"]] == [seed]
                with ThreadPoolExecutor(4) as pool:
                    polls = [
                        pool.submit(httpx.get, f"{each.base_url}/v1/worlds/a/outputs?wait=50", timeout=60)
                        for each in (http, other) * 2
                    ]
                    until(lambda maker=maker: 'feed_listeners{world="a"} 4' in maker.get("/metrics").text)
                    assert deleter.delete("/v1/worlds/a").status_code == 204
                    assert [each.result().json()["items"] for each in polls] == [[]] * 4
                assert maker.get("/v1/worlds/a").status_code == 404
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        refusal = http.get("/v1/worlds/a/outputs", headers=upgrade | {"Sec-WebSocket-Key": "x" * 22 + "=="})
        assert refusal.status_code == 400 and "/outputs/stream" in refusal.json()["detail"]
    assert list((tmp_path / "townsfolk.db.worlds").iterdir()) == []
