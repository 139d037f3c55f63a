"""Keys, roles, and the guard of a server without keys."""

import json
import subprocess
from contextlib import asynccontextmanager

import httpx
import pytest
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.server import COMMAND, serving
from townsfolk.tools.cli import app
from townsfolk.world import Settings, open_town
from townsfolk.world.api.requests import WorldSpec
from townsfolk.world.http import access
from townsfolk.world.http.app import create_app
from townsfolk.world.http.keys import Keyring

ROLES = ["read-only", "game", "designer"]


@asynccontextmanager
async def guarded(folder):
    settings = Settings(data=folder)
    async with open_town(settings, WordsEmbedder()) as town:
        for world in ("shard-1", "other"):
            await town.put_world(world, WorldSpec())
        transport = httpx.ASGITransport(create_app(town, keyring := Keyring(settings)))
        async with httpx.AsyncClient(base_url="http://localhost:8750", transport=transport) as http:
            yield http, keyring


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


async def test_every_route_wants_its_role_and_its_world(tmp_path):
    async with guarded(tmp_path) as (http, keyring):
        keys = {role: keyring.add(role, role, ("shard-*",)) for role in ROLES}
        # Refused once the key has passed, so that the stream ends.
        http.headers["Last-Event-ID"] = "none"
        paths = (await http.get("/openapi.json")).json()["paths"]
        operations = [
            (method, path, each) for path, methods in paths.items() for method, each in methods.items()
        ]
        named = {route for routes in access.ROLES.values() for route in routes}
        assert named <= {each["operationId"] for _, _, each in operations}
        for method, path, operation in (each for each in operations if "x-role" in each[2]):
            own, other = (path.replace("{world}", world) for world in ("shard-1", "other"))
            assert (await http.request(method, own)).status_code == 401
            for role, key in keys.items():
                may = ROLES.index(role) >= ROLES.index(operation["x-role"])
                may &= operation["operationId"] not in access.FOR_THE_WHOLE_SERVER
                assert ((await http.request(method, own, headers=bearer(key))).status_code != 403) == may, (
                    role,
                    own,
                )
            assert (
                own == other
                or (await http.request(method, other, headers=bearer(keys["designer"]))).status_code == 403
            )
        changing = {
            each["operationId"]
            for method, _, each in operations
            if method not in ("get", "head") and each["x-role"] == "read-only"
        }
        assert changing == {"read", "read_in_world", "recall", "brief", "run_audit"}


async def test_a_key_learns_nothing_of_other_worlds(tmp_path):
    async with guarded(tmp_path) as (http, keyring):
        key = bearer(keyring.add("game", "game", ("shard-1", "othr")))
        assert (await http.get("/healthz")).json()["worlds"] == {}
        assert list((await http.get("/healthz", headers=key)).json()["worlds"]) == ["shard-1"]
        assert [each["id"] for each in (await http.get("/v1/worlds", headers=key)).json()["items"]] == [
            "shard-1"
        ]
        assert "other" not in (await http.get("/v1/worlds/othr", headers=key)).text
        await http.put("/v1/worlds/shard-1/saves/a", headers=key)
        assert (
            await http.post("/v1/worlds/shard-1/saves/a/fork", json={"world": "x"}, headers=key)
        ).status_code == 403
        assert (await http.put("/v1/worlds/shard-1", json={"rules": {}}, headers=key)).status_code == 403
        spawn = {"npcs": [{"id": "guard-1", "rules": {"gossip": {}}}]}
        assert (
            await http.post("/v1/worlds/shard-1/templates/guard/spawn", json=spawn, headers=key)
        ).status_code == 403


async def test_a_server_that_has_had_keys_never_opens_up(tmp_path):
    async with guarded(tmp_path) as (http, keyring):
        key = bearer(keyring.add("only", "game", ()))
        assert (await http.get("/v1/worlds", headers=key)).status_code == 200
        keyring.revoke("only")
        assert (await http.get("/v1/worlds", headers=key)).status_code == 401
        keyring.path.write_text("{")
        assert (await http.get("/v1/worlds")).status_code == 503
        keyring.path.unlink()
        assert (await http.get("/v1/worlds")).status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "[::1]:8750"}, 200),
        ({"Origin": "http://localhost:8750", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "other.example:8750", "Origin": "http://other.example:8750"}, 403),
        ({"Host": "localhost.other.example"}, 403),
    ],
)
async def test_without_keys_it_answers_no_other_sites_page(tmp_path, headers, status):
    async with guarded(tmp_path) as (http, _):
        assert (await http.put("/v1/worlds/other/saves/a", headers=headers)).status_code == status


def test_without_keys_it_refuses_any_other_address(tmp_path):
    refused = subprocess.run(
        [COMMAND, "serve", "--host", "0.0.0.0", "--port", "0", "--data", tmp_path],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (refused.returncode, "townsfolk keys add" in refused.stderr, list(tmp_path.iterdir())) == (
        2,
        True,
        [],
    )


def test_keys_are_managed_by_command_and_stay_out_of_logs_and_files(tmp_path):
    def keys(*arguments):
        return CliRunner().invoke(app, ["keys", *arguments, "--data", str(tmp_path)])

    given = "a-key-from-the-environment"
    with serving(tmp_path, TOWNSFOLK_LOG_LEVEL="debug", TOWNSFOLK_API_KEY=given) as (process, http):
        key = keys("add", "shard server", "--role", "game", "--world", "w").stdout.strip()
        assert keys("add", "shard server", "--role", "game").exit_code == 2
        assert "shard server" in keys("list").stdout
        assert http.put("/v1/worlds/w", headers=bearer(key)).status_code == 200
        assert http.get("/metrics", headers=bearer(given)).status_code == 200
        keys("revoke", "shard server")
        assert http.get("/v1/worlds/w", headers=bearer(key), params={"key": key}).status_code == 401
    records = [json.loads(line) for line in process.log]
    assert {"route": "put_world", "status": 200, "world": "w", "key_name": "shard server"}.items() <= next(
        each for each in records if each.get("route") == "put_world"
    ).items()
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    everything = "".join(process.log).encode() + b"".join(path.read_bytes() for path in files)
    assert key.encode() not in everything and given.encode() not in everything
