"""A waiting player goes first, and the world still comes out as its journal says."""

import io
import json
import random
from contextlib import contextmanager
from unittest.mock import patch

import pytest
import trio

from support import history
from support.embedders import WordsEmbedder
from support.game import START, Game, json_of, replay_differences, until, words
from townsfolk.tools.replay import replayed
from townsfolk.world import TownsfolkError
from townsfolk.world.store.database import StoreError
from townsfolk.world.store.world_store import WorldStore

CROWD = [f"n{number:02}" for number in range(60)]
NEWS = {"id": "news", "kind": "observe", "audience": "everyone", "text": "The bridge is out."}
GREETING = {"text": "Hello!", "reading": {"acts": ["greeting"]}}


@pytest.fixture
async def town(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder(), slice_size=5) as game:
        await found_town(game)
        yield game


async def found_town(game):
    await game.put("", seed=1, start=START)
    await game.post("/npcs", npcs=[{"id": npc, "name": npc} for npc in CROWD])


async def cut_in(game, work, line, *, at_commit=1):
    """The line arrives during one of the work's commits. Returns both answers, in the order they came."""
    commit, reached, may_go_on, answers, commits = WorldStore.commit, trio.Event(), trio.Event(), {}, [0]

    async def held(store, content):
        commits[0] += 1
        if commits[0] == at_commit:
            reached.set()
            await may_go_on.wait()
        await commit(store, content)

    async def waiting():
        return (await game.health())["worlds"]["w"]["inputs_waiting"]

    async def ask(name, path, body):
        answers[name] = await game.http.post(game.base + path, json=body)
        reached.set()

    async def has_arrived():
        return "line" in answers or await waiting() > before

    with patch.object(WorldStore, "commit", held):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(ask, "work", *work)
            await reached.wait()
            before, commits[0] = await waiting(), at_commit
            nursery.start_soon(ask, "line", *line)
            await until(has_arrived)
            may_go_on.set()
    return answers


def greeting_to(npc):
    return f"/npcs/{npc}/talk", {"id": "line", "player": "ann"} | GREETING


def overtaking_lines(game):
    inputs = (json_of(*row) for row in game.sql("SELECT shelf, body FROM records WHERE shelf = 'input'"))
    return [each["id"] for each in map(json.loads, inputs) if each["overtook"]]


async def test_a_line_is_answered_before_an_announcement_has_reached_everyone(either_database, town):
    answers = await cut_in(town, ("/events", {"events": [NEWS]}), greeting_to(CROWD[-1]))
    assert list(answers) == ["line", "work"] and words(answers["line"].json())
    assert [each["event"] for each in await town.memories(CROWD[-1])][:2] == ["news", "line"]
    assert sorted(await town.knowers("news")) == CROWD
    assert await replay_differences(town) == []


async def test_a_line_is_answered_in_the_midst_of_everyones_night(town):
    await town.event("greet", "cy", audience="everyone", target=CROWD[0])
    answers = await cut_in(town, ("/clock/advance", {"by": "5d"}), greeting_to(CROWD[-1]), at_commit=2)
    assert list(answers) == ["line", "work"]
    assert answers["work"].json()["now"] == "2026-03-07T08:00:00+00:00"
    assert await replay_differences(town) == []


async def test_the_npc_that_answers_has_had_the_whole_of_an_earlier_request_in_its_order(town):
    deeds = [
        {"id": kind, "kind": kind, "actor": "ann", "target": CROWD[-1], "audience": "everyone"}
        for kind in ("rescue", "steal", "apologize")
    ]
    answers = await cut_in(town, ("/events", {"events": deeds}), greeting_to(CROWD[-1]))
    assert list(answers) == ["line", "work"]
    calm = town.other_world("calm")
    await found_town(calm)
    await calm.send(*deeds)
    assert await calm.post(greeting_to(CROWD[-1])[0], **greeting_to(CROWD[-1])[1]) == answers["line"].json()
    for npc in (CROWD[0], CROWD[-1]):
        assert await town.memories(npc) == await calm.memories(npc)


@contextmanager
def failing_from_commit(number):
    commit, commits = WorldStore.commit, [0]

    async def failing(store, content):
        commits[0] += 1
        if commits[0] >= number:
            raise StoreError("The store failed: disk I/O error.")
        await commit(store, content)

    with patch.object(WorldStore, "commit", failing):
        yield


async def test_an_announcement_that_is_cut_short_reaches_the_rest_once_after_a_restart(tmp_path):
    with failing_from_commit(6):
        async with Game.open(tmp_path, WordsEmbedder(), slice_size=5) as game:
            await game.put("", seed=1, start=START)
            await game.post("/npcs", npcs=[{"id": npc, "name": npc} for npc in CROWD])
            await game.refused("POST", "/events", {"events": [NEWS]}, 503)
            assert 0 < len(await game.knowers("news")) < len(CROWD)
            export = io.BytesIO((await game.http.get(f"{game.base}/export")).content)
    with pytest.raises(TownsfolkError, match="still being delivered"):
        await replayed(export, io.BytesIO(), None, None)
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        assert (await game.send(NEWS))["results"][0]["status"] == "duplicate"
        assert [len(await game.memories(npc)) for npc in CROWD] == [1] * len(CROWD)
        assert await replay_differences(game) == []


@pytest.mark.parametrize("seed", range(3))
async def test_wherever_lines_cut_into_a_life_it_replays_to_the_same_world(tmp_path, seed):
    dice, script = random.Random(seed), history.events(seed, 1000)
    async with Game.open(tmp_path, WordsEmbedder(), slice_size=2) as game:
        await game.put("", seed=seed, start=START)
        await game.post("/npcs", npcs=history.cast(seed))
        for number in range(20):
            events = [next(script) for _ in range(dice.randint(2, 8))]
            events = [
                each | {"at": None, "due": None, "actor": dice.choice([each["actor"], f"new-{number}"])}
                for each in events
                if each["kind"] != "promise_kept"
            ]
            events.insert(dice.randint(0, len(events)), NEWS | {"id": f"news-{number}"})
            work = dice.choice([("/events", {"events": events})] * 2 + [("/clock/advance", {"by": "3d"})])
            npc, witness = dice.sample(history.NPCS, 2)
            line = {"id": f"line-{number}", "kind": "say", "actor": dice.choice(["ann", f"dee-{number}"])}
            line |= {"target": npc, "witnesses": [witness], "text": dice.choice(history.LINES), "reply": True}
            answers = await cut_in(game, work, ("/events", {"events": [line]}), at_commit=dice.randint(1, 2))
            assert [each.status_code for each in answers.values()] == [200, 200]
        assert len(overtaking_lines(game)) > 3
        assert await replay_differences(game) == []
