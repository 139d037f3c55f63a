"""Slow work never holds up the step."""

from contextlib import closing

import psutil
import trio
import trio.testing

from support.embedders import WordsEmbedder
from support.game import Game, until, words
from townsfolk.memory.search.embedder import SentenceEmbedder


async def test_a_stalled_embedder_delays_only_the_speech_that_needs_it(game):
    game.embedder.running.clear()
    replies = []

    async def talk():
        replies.append(await game.talk("bram", "Hello there!"))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(talk)
        await game.event("rescue", "ann", "bram", id="e1")
        await game.advance("1d")
        assert await game.memory("mira", "e1")
        assert words(await game.talk("odo", "Hello!", reading={"acts": ["greeting"]}))
        await game.put("/saves/one")
        assert replies == []
        game.embedder.running.set()
    assert words(replies[0])


async def test_speech_is_read_once_however_many_hear_it(game):
    await game.event("say", "ann", "bram", text="The harvest is in.", witnesses=["mira", "odo"])
    for npc in ("bram", "mira", "odo"):
        assert await game.recall(npc, "harvest")
    assert game.embedder.embedded.count("The harvest is in.") == 1


async def test_routine_needs_no_vector_and_the_backlog_goes_by_weight(game):
    game.embedder.running.clear()
    small = [
        {"kind": "help", "actor": f"p{number}", "target": "odo", "object": f"chore {number}"}
        for number in range(40)
    ]
    await game.send(
        {"kind": "greet", "actor": "ann", "target": "odo"},
        *small,
        {"kind": "rescue", "actor": "ann", "target": "odo"},
    )
    game.embedder.running.set()

    async def is_done():
        return game.sql("SELECT count(*) FROM backlog") == [(0,)]

    await until(is_done)
    assert len(game.embedder.embedded) == 41
    assert "Someone rescued someone." in game.embedder.embedded[:16]


async def test_a_recall_embeds_a_bounded_number_and_finds_the_rest_by_words(tmp_path):
    embedder = WordsEmbedder()
    async with Game.open(tmp_path, embedder, recall_embeds=5) as game:
        await game.found_village()
        embedder.broken = True
        await game.send(
            *(
                {"id": f"e{n}", "kind": "help", "actor": f"p{n}", "target": "odo", "object": f"chore{n}"}
                for n in range(20)
            )
        )

        async def backlog_gave_up():
            return (await game.health())["status"] == "degraded"

        await until(backlog_gave_up)
        embedder.broken = False
        answer = await game.post("/npcs/odo/recall", query="chore19", all=True)
        assert (answer["pending"], answer["items"][0]["event"]) == (15, "e19")
        assert len(embedder.embedded) == 1 + 5


async def test_a_broken_embedder_is_named_and_loses_nothing(game):
    game.embedder.broken = True
    line = {"id": "t", "player": "ann", "text": "Hello"}
    assert "no such model" in (await game.refused("POST", "/npcs/bram/talk", line, 503))[""]
    assert (await game.http.get("/healthz")).status_code == 200
    game.embedder.broken = False
    assert words(await game.post("/npcs/bram/talk", **line))


async def test_an_embedder_that_hangs_is_given_up(tmp_path):
    embedder = WordsEmbedder()
    embedder.running.clear()
    async with Game.open(tmp_path, embedder, embedder_timeout_seconds=0.05) as game:
        response = await game.http.post("/v1/read", json={"texts": ["Hello"]})
        assert (response.status_code, "no answer" in response.text) == (503, True)


async def test_live_talk_overtakes_bulk_speech(game):
    await game.talk("bram", "Hello!")
    game.embedder.running.clear()
    bulk = [
        {"kind": "say", "actor": "cy", "target": "odo", "text": f"bulk {number}"} for number in range(100)
    ]
    async with trio.open_nursery() as nursery:
        nursery.start_soon(game.send, *bulk)
        await trio.testing.wait_all_tasks_blocked(0.1)
        nursery.start_soon(game.talk, "bram", "live")
        await trio.testing.wait_all_tasks_blocked(0.1)
        game.embedder.running.set()
    order = [text for text in game.embedder.embedded if text.startswith(("bulk", "live"))]
    assert 0 < order.index("live") <= 16


async def test_an_embedders_process_that_freezes_is_noticed_soon_and_replaced(tmp_path):
    with closing(SentenceEmbedder()) as embedder:
        async with Game.open(tmp_path, embedder, embedder_answer_seconds=3) as game:
            await game.found_village()
            others = psutil.Process().children()
            await game.talk("odo", "Hello")
            (worker,) = set(psutil.Process().children()) - set(others)
            worker.suspend()
            line = {"id": "line", "player": "ann", "text": "Where is the mill?"}
            with trio.fail_after(60):
                assert "no answer in 3 s" in (await game.refused("POST", "/npcs/odo/talk", line, 503))[""]
            assert (await game.health())["status"] == "failing" and not worker.is_running()
            # Loading takes longer than an answer may.
            assert words(await game.post("/npcs/odo/talk", **line))
            assert (await game.health())["status"] == "ok"
