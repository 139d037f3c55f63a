"""A game server's view of Townsfolk: the HTTP API, in this process."""

import io
import os
import sqlite3
import zlib
from collections import Counter
from contextlib import asynccontextmanager, closing, nullcontext

import httpx
import trio

from support import postgresql
from support.embedders import WordsEmbedder
from townsfolk.tools.replay import replayed
from townsfolk.world import Settings, open_town
from townsfolk.world.http.app import create_app
from townsfolk.world.store.packing import packer, unpacked
from townsfolk.world.store.world_files import file_name

START = "2026-03-02T08:00:00"
VILLAGE = [
    {
        "id": "bram",
        "name": "Bram",
        "intent": {"wants": ["pay off the forge"], "fears": ["fire"], "honesty": 0.8},
        "ties": {"mira": {"closeness": 0.9, "label": "sister"}},
    },
    {"id": "mira", "name": "Mira", "ties": {"bram": {"closeness": 0.9, "label": "brother"}}},
    {"id": "odo", "name": "Odo"},
]

_sent = Counter()


def _next_id():
    """Chance goes by event ids, so a test's own must not depend on which tests ran before it."""
    test = zlib.crc32(os.environ.get("PYTEST_CURRENT_TEST", "").encode())
    _sent[test] += 1
    return f"auto-{test:x}-{_sent[test]}"


class Game:
    postgres = None
    """While it is set, a database there stands in for each folder."""

    def __init__(self, http, folder, embedder, world="w"):
        self.http = http
        self.folder = folder
        self.embedder = embedder
        self.base = f"/v1/worlds/{world}"

    @classmethod
    @asynccontextmanager
    async def open(cls, folder, embedder, *others, **settings):
        if cls.postgres:
            settings["database"] = cls.postgres.url_for(folder)
        async with open_town(Settings(data=folder, **settings), embedder, *others) as town:
            transport = httpx.ASGITransport(create_app(town))
            async with httpx.AsyncClient(base_url="http://test", transport=transport) as http:
                yield cls(http, folder, embedder)

    def other_world(self, world):
        return Game(self.http, self.folder, self.embedder, world)

    async def call(self, method, path, body=None, status=200, **query):
        response = await self.http.request(method, self.base + path, json=body, params=query)
        assert response.status_code == status, response.text
        return response.json()

    async def get(self, path, **query):
        return await self.call("GET", path, **query)

    async def put(self, path, **body):
        return await self.call("PUT", path, body)

    async def post(self, path, **body):
        return await self.call("POST", path, body)

    async def refused(self, method, path, body=None, status=422, **query):
        """The faults, by field; or the detail, under ''."""
        problem = await self.call(method, path, body, status, **query)
        return {"": problem["detail"]} | {error["field"]: error["message"] for error in problem["errors"]}

    async def found_village(self, **world):
        await self.put("", **{"seed": 1, "start": START} | world)
        await self.post("/npcs", npcs=VILLAGE)
        await self.put("/players/ann", name="Ann")
        await self.put("/players/cy", name="Cy")

    async def send(self, *events, **body):
        return await self.post("/events", events=[{"id": _next_id()} | event for event in events], **body)

    async def event(self, kind, actor=None, target=None, **fields):
        return await self.send({"kind": kind, "actor": actor, "target": target, **fields})

    async def talk(self, npc, text, player="ann", **fields):
        return await self.post(
            f"/npcs/{npc}/talk", **{"id": _next_id(), "player": player, "text": text} | fields
        )

    async def advance(self, by):
        return await self.post("/clock/advance", by=by)

    async def everything(self, path, **query):
        items = []
        while True:
            page = await self.get(path, limit=1000, **query)
            items += page["items"]
            if not page["items"] or page["next"] is None:
                return items
            query["after"] = page["next"]

    async def memories(self, npc, **query):
        return await self.everything(f"/npcs/{npc}/memories", **query)

    async def memory(self, npc, event):
        """The NPC's memory of an event, or None."""
        return next((each for each in await self.memories(npc) if each["event"] == event), None)

    async def knowers(self, event):
        return {each["npc"]: each for each in await self.everything(f"/events/{event}/trace")}

    async def bond(self, npc, who="ann"):
        return await self.get(f"/npcs/{npc}/bonds/{who}")

    async def trust(self, npc, who="ann"):
        return (await self.bond(npc, who))["trust"]

    async def outputs(self, type=None):
        return [each for each in await self.everything("/outputs") if type in (None, each["type"])]

    async def recall(self, npc, query, **fields):
        asking = {} if "player" in fields else {"all": True}
        return (await self.post(f"/npcs/{npc}/recall", query=query, **asking, **fields))["items"]

    async def brief(self, npc, text=None, player="ann", **fields):
        return await self.post(f"/npcs/{npc}/brief", player=player, text=text, **fields)

    async def health(self):
        return (await self.http.get("/healthz")).json()

    async def state(self):
        """All that a caller can see of the world's life."""
        npcs = await self.everything("/npcs")
        people = [npc["id"] for npc in npcs] + ["ann", "cy"]
        return {"now": (await self.get("/clock"))["now"]} | {
            npc["id"]: {
                "npc": npc,
                "memories": await self.memories(npc["id"]),
                "promises": await self.everything(f"/npcs/{npc['id']}/promises"),
                "bonds": {who: await self.bond(npc["id"], who) for who in people},
            }
            for npc in npcs
        }

    @property
    def file(self):
        """This world's, on SQLite."""
        return self.folder / "townsfolk.db.worlds" / file_name(self.base.rpartition("/")[2])

    def sql(self, statement, *values):
        """For planting faults, and for seeing what is on disk. SQLite also has `json_of` and `packed`."""
        if self.postgres:
            return postgresql.sql(self.postgres.url_for(self.folder), statement, *values)
        with closing(sqlite3.connect(self.file)) as connection, connection:
            connection.create_function("json_of", 2, json_of)
            connection.create_function("packed", 2, lambda shelf, json: packer(shelf)(json.encode()))
            return connection.execute(statement, values).fetchall()

    def stored(self):
        """The JSON of every record, in saves too, and of every output, each with its bytes on disk."""
        rows = self.sql("SELECT shelf, body FROM records UNION ALL SELECT 'output', body FROM outputs")
        return [(json_of(shelf, body), body) for shelf, body in rows]

    def stored_with(self, *texts):
        return [json for json, _ in self.stored() if any(text.lower() in json.lower() for text in texts)]


def json_of(shelf, body):
    return unpacked(shelf, body).decode() if body else ""


def words(reply):
    return " ".join(line["text"] for line in reply["lines"])


async def until(condition):
    """For work in threads, which no clock of ours drives."""
    with trio.fail_after(60):
        while True:
            if await condition():
                return
            await trio.sleep(0.01)


async def replay_differences(game):
    export = io.BytesIO((await game.http.get(f"{game.base}/export")).content)
    outcome = await replayed(
        export, io.BytesIO(), None, lambda _: nullcontext(lambda _: None), WordsEmbedder()
    )
    return outcome.differences
