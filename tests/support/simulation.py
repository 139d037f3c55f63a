"""A seeded life under faults, beside a twin that has none.

The world is sent batches, long advances, failed commits, lost answers, crashing NPCs, requests that break
the step, and restarts. Its twin gets each input once, one at a time, and is never disturbed.
They must stay the same, row for row.
"""

import json
import random
from collections import Counter
from contextlib import AsyncExitStack, ExitStack
from itertools import pairwise, permutations
from unittest.mock import patch

import trio

from support import history
from support.companions import EVERYTHING
from support.embedders import WordsEmbedder
from support.game import START, Game, json_of, replay_differences
from townsfolk.actors.runtime import mailbox
from townsfolk.world.core import writer
from townsfolk.world.core.step import Step
from townsfolk.world.store.database import StoreError
from townsfolk.world.store.world_store import WorldStore

MOVES = {"events": 10, "advance": 4, "save": 3, "load": 2, "restart": 1, "cast": 2, "erase": 0.5, "look": 1}
MOVES |= {"neighbours": 2, "settle": 2, "rare_events": 1}
MOVES_IN_A_RUN = 20
SLOTS = ("a", "b")
ROWS = """SELECT owner, shelf, key, body FROM records JOIN spaces ON space = spaces.id
          WHERE world = ? AND slot = '' ORDER BY owner, shelf, key"""


class Simulation:
    def __init__(self, seed, folder):
        self.seed, self.folder, self.dice = seed, folder, random.Random(seed)
        self.script = history.events(seed, 10_000)
        self.happened = Counter()
        self.commit_faults, self.crashes = [], 0
        self.saved, self.sent = {}, {}
        self.feed, self.generation = [], 0
        self.in_earshot = set()
        """Kept here, as an erasure takes a player's line from the journal, and not what was overheard."""
        self.running = AsyncExitStack()

    async def run(self, moves=None):
        with self.faults():
            async with self.running:
                await self.start()
                cast = history.cast(self.seed)
                for companion in cast[2::2]:
                    companion["companion"] = EVERYTHING
                for each in (self.world, self.twin):
                    await each.put("", seed=self.seed, start=START)
                    await each.post("/npcs", npcs=cast)
                    await each.put("/players/ann", place="inn")
                moves = moves or self.dice.choices(list(MOVES), list(MOVES.values()), k=MOVES_IN_A_RUN)
                for number, move in enumerate(moves):
                    self.number = number
                    self.happened[move] += 1
                    await getattr(self, move)()
                    await self.check()
                assert await replay_differences(self.world) == []
        return self.happened

    async def start(self):
        cramped = {"max_awake": self.dice.choice([2, 100]), "slice_size": self.dice.choice([5, 2000])}
        self.max_awake = cramped["max_awake"]
        self.world = await self.running.enter_async_context(
            Game.open(self.folder, WordsEmbedder(), **cramped)
        )
        self.twin = self.world.other_world("twin")

    def faults(self):
        commit, decide, journal = WorldStore.commit, mailbox.decide, Step.journal
        last_crash = [None]

        async def failing_commit(store, content):
            fault = self.commit_faults.pop() if store.id == "w" and self.commit_faults else None
            self.happened[fault] += 1
            if fault == "failed commit":
                raise StoreError("The store failed: disk I/O error.")
            await commit(store, content)
            if fault == "lost answer":
                raise StoreError("The store failed: the connection was lost.")

        def crashing_decide(turn, message):
            decide(turn, message)
            if getattr(getattr(message, "event", None), "id", "").startswith("poison") and turn.id == "n1":
                self.happened["set aside"] += 1
                raise RuntimeError("a bug that comes every time")
            if self.crashes and last_crash[0] is not message:
                self.crashes, last_crash[0] = self.crashes - 1, message
                self.happened["crash"] += 1
                raise RuntimeError("a bug that comes once")

        def breaking_journal(step, *given, **named):
            journal(step, *given, **named)
            if named.get("id") == "breaks the step":
                self.happened["broken step"] += 1
                raise RuntimeError("a bug in the step")

        patches = ExitStack()
        patches.enter_context(patch.object(Step, "journal", breaking_journal))
        patches.enter_context(patch.object(writer.logger, "disabled", True))
        patches.enter_context(patch.object(WorldStore, "commit", failing_commit))
        patches.enter_context(patch.object(mailbox, "decide", crashing_decide))
        patches.enter_context(patch.object(mailbox.logger, "disabled", True))
        return patches

    async def under_faults(self, path, body):
        """Sent until it is acknowledged, as a game would."""
        self.commit_faults = self.dice.choices(
            [None, None, "failed commit", "lost answer"], k=self.dice.randint(0, 2)
        )
        self.crashes = self.dice.choice([0, 0, 2])
        for _ in range(4):
            before = self.rows("w")
            answer = await self.world.http.post(self.world.base + path, json=body)
            if answer.status_code != 503:
                break
            sent = (row for row in self.rows("w") if row[1] == "input" and '"own":true' not in row[3])
            stored = {row[2] for row in sent} - {row[2] for row in before}
            assert len(stored) in (0, len(body.get("events", [body]))), (
                "a request is stored whole or not at all"
            )
        self.commit_faults, self.crashes = [], 0
        return answer

    async def events(self):
        events = [next(self.script) for _ in range(self.dice.randint(1, 6))]
        for event in events:
            del event["at"]
            event.pop("due", None)
            if event["kind"] not in ("promise", "promise_kept") and self.dice.random() < 0.1:
                event["id"] = f"poison-{event['id']}"
        await self.send(events)

    async def rare_events(self):
        """One on which an NPC fails, one that moves an arc, a quest taken on, and a word put in."""
        said = {"kind": "say", "actor": "ann", "target": "n3", "reply": True}
        lines = [said | {"text": text, "reading": reading} for text, reading in history.SET_LINES.items()]
        events = [
            {"kind": "greet", "actor": "ann", "target": "n1"},
            {"kind": "rescue", "actor": "ann", "target": "n2"},
            lines[1],
            said | {"text": "Gladly.", "reading": {"acts": ["agreement"]}},
            lines[2] | {"target": None, "witnesses": ["n3", "n0"]},
        ]
        names = ("poison", "rescue", "work", "yes", "slight")
        await self.send(
            [each | {"id": f"{name}-{self.number}"} for name, each in zip(names, events, strict=True)]
        )

    async def send(self, events):
        answer = await self.under_faults("/events", {"events": events})
        if answer.status_code == 422:
            # It names someone who is out of play, or a promise that a load or an erasure took away.
            await self.twin.refused("POST", "/events", {"events": events})
            return
        assert answer.status_code == 200, answer.text
        for event in events:
            await self.twin.send(event)
            self.sent[event["id"]] = event

    async def neighbours(self):
        """Sent at once, so that they share a commit. The journal tells in which order they were taken."""
        hour = "/clock/advance", {"by": "1h"}
        deeds = {
            name: {"id": name, "kind": "gift", "actor": "dee", "target": self.dice.choice(history.NPCS)}
            for name in (f"beside-{self.number}-a", f"beside-{self.number}-b", "breaks the step")
        }
        requests = [hour, *(("/events", {"events": [deed]}) for deed in deeds.values())]
        self.dice.shuffle(requests)

        async def send(path, body):
            await self.world.call("POST", path, body, 500 if "breaks the step" in str(body) else 200)

        async with trio.open_nursery() as nursery:
            for request in requests:
                nursery.start_soon(send, *request)
        inputs = [json.loads(body) for _, shelf, _, body in self.rows("w") if shelf == "input"]
        inputs = [each for each in inputs if not each["own"]]
        for entry in sorted(inputs, key=lambda each: each["number"])[1 - len(requests) :]:
            if deed := deeds.get(entry["id"]):
                await self.twin.send(deed)
                self.sent[deed["id"]] = deed
            else:
                await self.twin.call("POST", *hour)

    async def advance(self):
        hours = self.dice.choice([1, 5, 30, 200, 1500])
        request = {"by": f"{hours}h", "id": f"advance-{self.number}"}
        assert (await self.under_faults("/clock/advance", request)).status_code == 200
        await self.twin.post("/clock/advance", **request)

    async def settle(self):
        if (await self.twin.get("/npcs/n1/steps"))["items"][-1]["status"] == "pending":
            word = self.dice.choice([{"allow": True}, {"allow": False, "retry_in": "1d"}])
            word["id"] = f"word-{self.number}"
            assert (await self.under_faults("/npcs/n1/steps/boast", word)).status_code == 200
            await self.twin.post("/npcs/n1/steps/boast", **word)
            self.happened["settled"] += 1

    async def save(self):
        slot = self.dice.choice(SLOTS)
        for each in (self.world, self.twin):
            await each.put(f"/saves/{slot}")
        self.saved[slot] = self.rows("w"), dict(self.sent)

    async def load(self):
        if not self.saved:
            return
        slot = self.dice.choice(sorted(self.saved))
        self.commit_faults = ["failed commit"] * (self.dice.random() < 0.3)
        if self.commit_faults:
            await self.world.refused("POST", f"/saves/{slot}/load", status=503)
            await self.check()
        for each in (self.world, self.twin):
            assert (await each.post(f"/saves/{slot}/load"))["generation"] == self.generation + 1
        self.generation += 1
        rows, sent = self.saved[slot]
        assert rows in (None, self.rows("w")), "a save is exact"
        self.sent = dict(sent)
        self.happened["loaded"] += 1

    async def restart(self):
        await self.running.aclose()
        # Vectors are a cache.
        if self.dice.random() < 0.3:
            self.world.sql("DELETE FROM vectors")
        await self.start()

    async def cast(self):
        npc = self.dice.choice(history.NPCS)
        method, path, body = self.dice.choice(
            [
                ("POST", "/retire", {}),
                ("POST", "/revive", {}),
                ("PATCH", "", {"name": f"Renamed {self.number}"}),
                ("PATCH", "", {"place": self.dice.choice(["inn", "mill", None])}),
            ]
        )
        for each in (self.world, self.twin):
            await each.call(method, f"/npcs/{npc}{path}", body)
            if path == "/retire":
                await each.post("/clock/advance", by="3h")
                await each.post(f"/npcs/{npc}/revive")

    async def erase(self):
        for each in (self.world, self.twin):
            await each.post("/erasures", players=["cy"])
        assert not self.world.stored_with('"cy"') and not self.twin.stored_with('"cy"')
        self.saved = {slot: (None, sent) for slot, (_, sent) in self.saved.items()}
        self.feed = [each for each in await self.world.outputs() if each["seq"] <= len(self.feed)]

    async def look(self):
        """Only at the world, so that any trace of it would part it from its twin."""
        npc = self.dice.choice(history.NPCS)
        told = [
            await self.world.recall(npc, "the silver ring and the harvest", player="dee", mode="verbatim")
        ]
        told.append(await self.world.brief(npc, "How are you?", player="dee"))
        assert all(hit["privacy"] == "open" and hit["kind"] != "say" for hit in told[0])
        assert not any(line in json.dumps(told) for line in history.LINES[1:-1]), (
            "speech reaches no other player"
        )

    def rows(self, world):
        # Where a replay starts moves with each load that follows an erasure.
        rows = self.world.other_world(world).sql(ROWS, world)
        return [(*row[:3], json_of(row[1], row[3]).split(',"replay_from"')[0]) for row in rows]

    async def check(self):
        rows = self.rows("w")
        assert rows == self.rows("twin"), "same inputs, same world"
        feed = await self.world.outputs()
        assert feed == await self.twin.outputs()
        assert feed[: len(self.feed)] == self.feed and [each["seq"] for each in feed] == list(
            range(1, len(feed) + 1)
        )
        self.happened.update(each["type"] for each in feed[len(self.feed) :])
        self.feed = feed
        await self.check_health(rows)
        self.check_knowledge(rows)
        if self.sent:
            event = self.sent[self.dice.choice(sorted(self.sent))]
            assert (await self.world.send(event))["results"][0]["status"] == "duplicate", (
                "acknowledged means stored"
            )

    async def check_health(self, rows):
        health = (await self.world.health())["worlds"]["w"]
        assert health["set_aside"] == sum(shelf == "set_aside" for _, shelf, _, _ in rows)
        assert (
            health["npcs_awake"] <= self.max_awake
            and not health["inputs_waiting"]
            and not health["worker_errors"]
        )
        now = next(int(body.split(",")[0].split(":")[1]) for _, shelf, _, body in rows if shelf == "progress")
        assert all(json.loads(body)["due"] > now for _, shelf, _, body in rows if shelf == "timer")

    def check_knowledge(self, rows):
        ties = {(owner, key) for owner, shelf, key, _ in rows if shelf == "tie"}
        inputs = [json.loads(body) for _, shelf, _, body in rows if shelf == "input"]
        for line in (each["request"] for each in inputs if each["request"].get("kind") == "say"):
            self.in_earshot |= set(permutations([line.get("target"), *line.get("witnesses", ())], 2))
        ties |= self.in_earshot
        known = self.sent | {each["id"]: each["request"] for each in inputs if each["own"]}
        for owner, memory in (
            (owner, json.loads(body)) for owner, shelf, _, body in rows if shelf == "memory"
        ):
            route = [*memory["source"]["chain"], owner]
            assert set(pairwise(route)) <= ties
            assert memory["access"]["privacy"] != "sealed" or route == [owner]
            if (event := memory["event"]) and not event.startswith("meeting:") and memory["gist"]:
                sent = known[event]
                sent = known[sent["promise"]] | sent if "promise" in sent else sent
                there = (sent.get("actor"), not sent.get("unnoticed") and sent.get("target"))
                assert route[0] in (*there, *sent.get("witnesses", ())), "someone was there"
