"""Same inputs, same world."""

import random
from datetime import datetime

import pytest

from support import history
from support.embedders import WordsEmbedder
from support.game import START, Game
from townsfolk.world.core import timers

END = "2026-07-01T00:00:00"


async def play(folder, embedder, seed, *, batch, events=220, restarts=0, small_steps=False, **settings):
    """Trio shuffles its tasks anew in every run."""
    script, dice = list(history.events(seed, events)), random.Random(batch)
    batches = [script[start : start + batch] for start in range(0, len(script), batch)]
    lives = [
        batches[len(batches) * life // (restarts + 1) : len(batches) * (life + 1) // (restarts + 1)]
        for life in range(restarts + 1)
    ]
    for number, life in enumerate(lives):
        async with Game.open(folder, embedder, **settings) as game:
            if number == 0:
                await game.put("", seed=seed, start=START)
                await game.post("/npcs", npcs=history.cast(seed))
            for events_sent in life:
                if small_steps:
                    await creep(game, events_sent[0]["at"], dice)
                await game.send(*events_sent)
            if number == restarts:
                middle = await game.state()
                if small_steps:
                    await creep(game, END, dice)
                await game.post("/clock/advance", to=END)
                return {"middle": middle, "end": await game.state(), "outputs": await game.outputs()}
    raise AssertionError


async def creep(game, goal, dice):
    for _ in range(2):
        now = datetime.fromisoformat((await game.get("/clock"))["now"]).replace(tzinfo=None)
        await game.advance(f"{int((datetime.fromisoformat(goal) - now).total_seconds() * dice.random())}s")


@pytest.mark.parametrize("seed", [1, 2])
async def test_batches_clock_steps_sleep_and_restarts_change_nothing(tmp_path, seed, monkeypatch):
    whole = await play(tmp_path / "whole", WordsEmbedder(), seed, batch=1000)
    replies = [output for output in whole["outputs"] if output["type"] == "reply"]
    memories = [memory for npc in history.NPCS for memory in whole["end"][npc]["memories"]]
    assert {reply["status"] for reply in replies} == {"now", "later"}
    assert any(reply["recalled"] for reply in replies)
    assert any(len(memory["source"]["chain"]) > 1 for memory in memories)
    assert any(memory["kind"] == "summary" for memory in memories)
    assert {"meeting", "deed", "quest", "suspicion", "aside"} <= {
        output["type"] for output in whole["outputs"]
    }

    assert await play(tmp_path / "singly", WordsEmbedder(), seed, batch=1, small_steps=True) == whole
    monkeypatch.setattr(timers, "WINDOW", 3)
    cramped = {"max_awake": 1, "mailbox_size": 1, "slice_size": 3, "max_indexed": 1}
    assert await play(tmp_path / "restarted", WordsEmbedder(), seed, batch=7, restarts=5, **cramped) == whole


async def test_the_same_holds_with_the_real_embedder(tmp_path, real_embedder):
    whole = await play(tmp_path / "whole", real_embedder, 3, batch=1000, events=100)
    assert await play(tmp_path / "parts", real_embedder, 3, batch=3, events=100, restarts=1) == whole


async def test_the_seed_decides_who_hears_and_when(game):
    heard_by_seed = set()
    for seed in range(6):
        world = game.other_world(f"seed-{seed}")
        await world.put("", seed=seed, start=START)
        ties = {f"n{number}": {"closeness": 0.5} for number in range(8)}
        await world.post(
            "/npcs",
            npcs=[
                {"id": "bram", "name": "Bram", "ties": ties},
                *({"id": each, "name": each} for each in ties),
            ],
        )
        await world.event("rescue", "ann", "bram", id="e1")
        await world.advance("5d")
        heard_by_seed.add(tuple([npc for npc in ties if await world.memory(npc, "e1")]))
    assert len(heard_by_seed) > 1


async def test_trivia_in_a_batch_does_not_crowd_out_what_a_reply_finds_by_meaning(real_game):
    rescue = {
        "kind": "rescue",
        "actor": "ann",
        "target": "bram",
        "text": "pulled {target} out of the avalanche",
    }
    trades = [{"kind": "trade", "actor": "cy", "target": "bram", "object": f"{n} nails"} for n in range(60)]
    question = {"kind": "say", "actor": "ann", "target": "bram", "reply": True}
    question["text"] = "Do you remember who saved you on the snowy mountain?"
    answer = await real_game.send(rescue, *trades, question)
    assert [memory["kind"] for memory in answer["results"][-1]["reply"]["recalled"]] == ["rescue"]
