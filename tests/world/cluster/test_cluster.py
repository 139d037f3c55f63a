"""Three real servers on one PostgreSQL database, under load and under faults."""

import os
import random
import signal
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count

import httpx
import pytest

from support.postgresql import sql
from support.server import serving

WORLDS = [f"w{number}" for number in range(6)]
BATCH = 5
LEASE = os.environ.get("CLUSTER_LEASE", "3")
"""Shorter than the default, for a quick test. `make cluster-test` uses the default, and prints the times."""


class Cluster:
    def __init__(self, url, servers):
        self.url, self.servers = url, servers
        self.acknowledged = {world: [] for world in WORLDS}
        self.refusals = Counter()

    def held(self):
        """By each server's address."""
        found = sql(self.url, "SELECT address, worlds.id FROM worlds JOIN servers ON holder = servers.id")
        return {address: {world for at, world in found if at == address} for address, _ in found}

    def held_by(self, http):
        return self.held().get(str(http.base_url).rstrip("/"), set())

    def send(self, world, stop):
        """As a game would: each batch goes to any server, and again until it is acknowledged."""
        dice = random.Random(world)
        for number in count():
            gift = {"kind": "gift", "actor": "ann", "target": "bram"}
            events = [gift | {"id": f"{number}-{each}"} for each in range(BATCH)]
            while True:
                _, http = dice.choice(self.servers)
                try:
                    status = http.post(
                        f"/v1/worlds/{world}/events", json={"events": events}, timeout=1
                    ).status_code
                except httpx.TransportError:
                    status = None
                if status == 200:
                    break
                self.refusals[status] += 1
                time.sleep(0.1)
            self.acknowledged[world] += [event["id"] for event in events]
            if stop.wait(0.05):
                return

    @contextmanager
    def under_load(self):
        stop = threading.Event()
        senders = [threading.Thread(target=self.send, args=(world, stop), daemon=True) for world in WORLDS]
        for sender in senders:
            sender.start()
        self.recovered("Started")
        yield
        stop.set()
        for sender in senders:
            sender.join(60)
            assert not sender.is_alive()

    def recovered(self, what):
        """One more answer could have been on its way already, so it waits for two."""
        before, start = {world: len(ids) for world, ids in self.acknowledged.items()}, time.monotonic()
        until(lambda: all(len(ids) > before[world] + BATCH for world, ids in self.acknowledged.items()))
        print(f"{what}: every world answered after {time.monotonic() - start:.1f} s")

    def check_nothing_lost_or_doubled(self, http):
        assert set(self.refusals) <= {None, 503}
        for world, ids in self.acknowledged.items():
            held, query = [], {"limit": 1000}
            while query.get("after", True):
                page = http.get(f"/v1/worlds/{world}/npcs/bram/memories", params=query).json()
                held += [memory["event"] for memory in page["items"]]
                query["after"] = page["next"]
            assert held == ids
            inputs = "SELECT count(*), count(DISTINCT turn) FROM records JOIN spaces ON space = spaces.id"
            assert sql(
                self.url, f"{inputs} WHERE world = ? AND shelf = 'input' AND tag = 'event'", world
            ) == [(len(ids),) * 2]


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def cluster(tmp_path, postgres):
    url = postgres.url_for(tmp_path)
    with ExitStack() as stack:
        settings = {"TOWNSFOLK_DATABASE": url, "TOWNSFOLK_LEASE_SECONDS": LEASE}
        cluster = Cluster(url, [stack.enter_context(serving(None, **settings)) for _ in range(3)])
        _, first = cluster.servers[0]
        for world in WORLDS:
            first.put(f"/v1/worlds/{world}", json={}).raise_for_status()
            first.put(f"/v1/worlds/{world}/npcs/bram", json={"name": "Bram"}).raise_for_status()
        until(lambda: sorted(map(len, cluster.held().values())) == [2, 2, 2])
        yield cluster


def test_any_server_takes_any_request(cluster):
    (_, one), (_, other), _ = cluster.servers
    world = f"/v1/worlds/{min(cluster.held_by(other))}"
    assert [each["id"] for each in one.get("/v1/worlds").json()["items"]] == WORLDS
    assert one.put(f"{world}/npcs/阿%3F安", json={"name": "An"}).json()["id"] == "阿?安"
    with one.stream("GET", f"{world}/outputs/stream") as stream:
        reply = one.post(
            f"{world}/npcs/bram/talk", json={"id": "t", "player": "ann", "text": "Hello!"}
        ).json()
        assert reply["id"] in next(line for line in stream.iter_lines() if '"reply"' in line)
    assert one.post(f"{world}/events", json={"events": [{}]}).status_code == 422
    assert one.delete(f"{world}/saves/none").status_code == one.get("/v1/worlds/none").status_code == 404
    export = one.get(f"{world}/export").content
    assert one.post(f"{world}/restore", content=export).status_code == 409
    assert one.post("/v1/worlds/copy/restore", content=export).status_code == 200
    assert other.put("/v1/worlds/copy/saves/a").status_code == 200
    assert (
        other.post("/v1/worlds/copy/saves/a/fork", json={"world": min(cluster.held_by(other))}).status_code
        == 409
    )


def test_no_fault_loses_or_doubles_an_acknowledged_event(cluster, postgres):
    (killed, _), (frozen, frozen_http), (_, last) = cluster.servers
    with cluster.under_load():
        postgres.control("restart")
        cluster.recovered("PostgreSQL restarted")
        assert "sqlalche" not in "".join(line for process, _ in cluster.servers for line in process.log)
        until(lambda: all(http.get("/healthz").status_code == 200 for _, http in cluster.servers))

        freeze_in_a_commit(cluster, frozen, frozen_http)
        cluster.recovered("One frozen")
        assert cluster.held_by(frozen_http) == set()
        frozen.send_signal(signal.SIGCONT)
        until(lambda: "has been taken over" in "".join(frozen.log))
        until(lambda: len(cluster.held_by(frozen_http)) == 2)

        killed.kill()
        cluster.recovered("One killed")
        frozen.terminate()
        assert frozen.wait(30) == 0
        cluster.recovered("One stopped")
        assert cluster.held_by(last) == set(WORLDS)
    cluster.check_nothing_lost_or_doubled(last)


def freeze_in_a_commit(cluster, process, http):
    """The worst moment: it holds its world's row locked."""
    writing = """SELECT count(*) FROM pg_stat_activity JOIN servers ON application_name = id
                 WHERE address = ? AND backend_xid IS NOT NULL AND state = 'idle in transaction'"""

    def is_caught():
        process.send_signal(signal.SIGSTOP)
        if sql(cluster.url, writing, str(http.base_url).rstrip("/")) != [(0,)]:
            return True
        process.send_signal(signal.SIGCONT)
        return False

    until(is_caught)


def test_a_server_resumed_past_its_lease_writes_nothing(cluster):
    (frozen, http), (_, other), _ = cluster.servers
    world = min(cluster.held_by(http))
    clock = f"/v1/worlds/{world}/clock"
    # A running clock has it commit by itself, from its own stale state, as soon as it wakes.
    http.put(clock, json={"rate": 3600}).raise_for_status()
    frozen.send_signal(signal.SIGSTOP)
    until(lambda: other.put(clock, json={"rate": 0}).status_code == 200)
    stored = (
        "SELECT commits, body FROM worlds JOIN spaces ON world = worlds.id JOIN records ON space = spaces.id"
    )
    before = sql(cluster.url, f"{stored} WHERE world = ? ORDER BY body", world)
    frozen.send_signal(signal.SIGCONT)
    until(lambda: f"'{world}' has been taken over" in "".join(frozen.log) and len(cluster.held()) == 3)
    assert sql(cluster.url, f"{stored} WHERE world = ? ORDER BY body", world) == before
    assert http.get(clock).json()["rate"] == 0


def test_a_wrong_address_is_named_and_new_worlds_follow_the_others_model(tmp_path, postgres):
    settings = {"TOWNSFOLK_DATABASE": postgres.url_for(tmp_path), "TOWNSFOLK_LEASE_SECONDS": LEASE}
    # Bound but not listening, so that it refuses and nobody else has the port.
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        wrong = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        with (
            serving(None, **settings) as (process, one),
            serving(None, **settings, TOWNSFOLK_ADDRESS=wrong) as (_, astray),
        ):
            one.put("/v1/worlds/a", json={}).raise_for_status()
            one.post("/v1/worlds/a/index/reindex", json={"model": "other"}).raise_for_status()
            until(lambda: one.get("/v1/worlds/a/index").json()["model"] == "other")
            astray.put("/v1/worlds/b", json={}).raise_for_status()
            assert astray.get("/v1/worlds/b/index").json()["model"] == "other"

            until(lambda: one.get("/healthz").json()["placement"].get("b") == wrong)
            assert one.get("/v1/worlds/b").status_code == 503
            health = one.get("/healthz").json()
            assert (health["status"], list(health["peer_errors"])) == ("degraded", [wrong])
            until(lambda: f"cannot be passed on to {wrong}" in "".join(process.log))

            with ThreadPoolExecutor() as pool:
                answers = list(pool.map(lambda http: http.put("/v1/worlds/c", json={}), (one, astray)))
            assert any(answer.is_success for answer in answers)
            assert not any("store failed" in answer.text for answer in answers)
