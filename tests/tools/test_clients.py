"""The Python client and both example loops, against a real server."""

import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import httpx
import pytest

from support.server import serving
from townsfolk.tools.client import Client, EventSpec, new_id
from townsfolk.world.api.errors import Conflict, Invalid, NotFound, Unauthorised, Unavailable
from townsfolk.world.api.requests import NamedNpc

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
KEY = "a-key-for-the-examples"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), TOWNSFOLK_API_KEY=KEY) as (_, http):
        yield str(http.base_url).rstrip("/")


class Flaky(httpx.HTTPTransport):
    """Each of `faults` befalls one request."""

    def __init__(self):
        super().__init__()
        self.faults, self.requests = [], 0

    def handle_request(self, request):
        self.requests += 1
        fault = self.faults.pop(0) if self.faults else None
        if fault == "busy":
            return httpx.Response(
                429, headers={"Retry-After": "0"}, json={"title": "", "status": 429, "detail": ""}
            )
        if fault == "down":
            raise httpx.ConnectError("refused")
        response = super().handle_request(request)
        if fault == "lost":
            response.close()
            raise httpx.ReadError("reset")
        return response


@pytest.fixture
def wire():
    return Flaky()


@pytest.fixture
def client(url, wire):
    with Client(url, new_id(), key=KEY, transport=wire) as client:
        client.open()
        client.put_npcs([NamedNpc(id="bram", name="Bram")])
        yield client


def deed(kind="steal", actor="ann", target="bram"):
    return EventSpec(id=new_id(), kind=kind, actor=actor, target=target)


def test_a_retry_never_counts_twice(client, wire):
    start = client.advance("0s").now
    for work in (
        lambda: client.send([deed()]),
        lambda: client.advance("1d"),
        lambda: client.talk("bram", "cy", "Hello!"),
    ):
        wire.faults = ["down", "busy", "lost"]
        work()
    assert [item.type for item in client.outputs()] == ["bond", "reply"]
    assert client.bond("bram", "ann").trust == 12
    assert (datetime.fromisoformat(client.advance("0s").now) - datetime.fromisoformat(start)).days == 1


def test_events_go_in_batches_and_stay_pending_until_acknowledged(client, wire):
    wire.requests = 0
    with client.batch(size=40) as batch:
        for number in range(100):
            batch.add(deed("gift", f"p{number}"))
    assert (wire.requests, len(list(client.outputs()))) == (3, 100)
    with pytest.raises(Invalid, match="Did you mean 'bram'"), client.batch() as batch:
        batch.add(deed(target="brm"))
    assert len(batch.pending) == 1


def test_a_load_is_not_repeated_and_no_write_crosses_it(client, wire):
    client.save("one")
    wire.faults = ["down", "lost"]
    with pytest.raises(Unavailable):
        client.load("one")
    with pytest.raises(Conflict):
        client.send([deed()])
    assert client.open().generation == 1
    assert client.send([deed()])[0].status == "applied"


def test_events_gathered_before_a_load_stay_out_of_the_loaded_world(client):
    client.save("one")
    with pytest.raises(Conflict), client.batch() as batch:
        batch.add(deed())
        client.load("one")
    assert [item.type for item in client.outputs()] == ["load"]
    client.delete_save("one")
    with pytest.raises(NotFound):
        client.load("one")


def test_a_cursor_past_the_end_of_the_feed_is_refused(client):
    client.send([deed()])
    assert list(client.outputs(after=1)) == []
    with pytest.raises(Conflict, match="ends at 1"):
        next(client.outputs(after=2))


def test_it_gives_up_with_the_cause(url, wire):
    with Client(url, "w") as client, pytest.raises(Unauthorised, match="needs a key"):
        client.open()
    wire.faults = ["down"] * 1000
    with (
        Client(url, "w", transport=wire, patience=0.2) as client,
        pytest.raises(Unavailable, match="refused"),
    ):
        client.open()


def played(url, folder, *command):
    environment = os.environ | {"TOWNSFOLK_URL": url, "TOWNSFOLK_API_KEY": KEY}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_python_example(url):
    printed = played(url, EXAMPLES, sys.executable, "game_loop.py")
    assert "mira now trusts ann at 2" in printed and "Mira trusts Ann at 30" in printed


@pytest.mark.skipif(shutil.which("npm") is None, reason="it needs Node.js, which .ci/run installs")
def test_the_typescript_example(url, tmp_path):
    folder = shutil.copytree(EXAMPLES / "typescript", tmp_path / "loop")
    played(url, folder, "npm", "install", "--no-audit", "--no-fund", "--no-package-lock")
    printed = played(url, folder, "npm", "start")
    assert "bram now trusts ann at 60" in printed and "you pulled Bram out of the river" in printed.replace(
        "You", "you"
    )
