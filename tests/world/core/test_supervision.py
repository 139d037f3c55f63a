"""One NPC's failure is its own, and every queue is bounded."""

import sqlite3

import trio
import trio.testing

from support.embedders import WordsEmbedder
from support.game import Game, words
from townsfolk.actors.runtime import mailbox


def fail_after_deciding(monkeypatch, should_fail):
    """The worst moment: every change is made, and none may survive."""
    decide = mailbox.decide

    def failing(turn, message):
        decide(turn, message)
        if should_fail(turn, message):
            raise RuntimeError("a bug")

    monkeypatch.setattr(mailbox, "decide", failing)


async def test_an_npc_that_fails_once_restarts_and_counts_the_message_once(game, monkeypatch):
    failures = iter([False, True])
    fail_after_deciding(monkeypatch, lambda *_: next(failures, False))
    await game.send(
        {"kind": "gift", "actor": "ann", "target": "odo"}, {"kind": "steal", "actor": "ann", "target": "odo"}
    )
    assert (len(await game.memories("odo")), await game.trust("odo")) == (2, 30 + 2 - 18)
    assert len(await game.outputs("bond")) == 2
    assert (await game.health())["status"] == "ok"


async def test_a_message_that_fails_again_is_set_aside_and_shown(tmp_path, monkeypatch):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        fail_after_deciding(monkeypatch, lambda turn, message: (turn.id, message.event.id) == ("odo", "bad"))
        gift = {"kind": "gift", "actor": "ann", "target": "odo", "witnesses": ["mira"]}
        await game.send(gift | {"id": "first"}, gift | {"id": "bad"}, gift | {"id": "last"})
        assert [memory["event"] for memory in await game.memories("odo")] == ["first", "last"]
        assert len(await game.memories("mira")) == 3
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        health = await game.health()
        (aside,) = health["worlds"]["w"]["latest_set_aside"]
        assert (health["status"], aside["npc"], aside["event"], aside["error"]) == (
            "degraded",
            "odo",
            "bad",
            "RuntimeError",
        )


async def test_a_caller_is_answered_even_by_an_npc_with_a_damaged_row(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.event("greet", "ann", "odo")
        game.sql("UPDATE records SET body = packed(shelf, '{}') WHERE owner = 'odo' AND shelf = 'bond'")
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        reply = await game.talk("odo", "Hello!")
        assert (reply["status"], reply["reasons"][0]["code"]) == ("silent", "set_aside")
        assert words(await game.talk("bram", "Hello!"))


async def test_a_full_mailbox_makes_the_writer_wait_and_drops_nothing(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder(), mailbox_size=1) as game:
        await game.found_village()
        await game.send(
            *({"id": f"e{n}", "kind": "greet", "actor": "ann", "target": "odo"} for n in range(300))
        )
        assert [memory["event"] for memory in await game.memories("odo")] == [f"e{n}" for n in range(300)]


async def test_a_full_inbox_refuses_whole_requests_and_the_waiting_share_a_commit(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder(), inbox_size=10) as game:
        await game.found_village()
        game.sql("CREATE TABLE commits (id)")
        game.sql(
            "CREATE TRIGGER counted AFTER UPDATE OF feed ON worlds BEGIN INSERT INTO commits VALUES (1); END"
        )
        greet = {"kind": "greet", "actor": "ann", "target": "odo"}
        blocker = sqlite3.connect(game.file)
        blocker.execute("BEGIN IMMEDIATE")
        async with trio.open_nursery() as nursery:
            for _ in range(4):
                nursery.start_soon(game.send, greet, greet)
                await trio.testing.wait_all_tasks_blocked(0.05)
            too_many = {"events": [greet | {"id": f"refused{n}"} for n in range(3)]}
            response = await game.http.post(f"{game.base}/events", json=too_many)
            blocker.close()
        assert (response.status_code, response.headers["retry-after"]) == (429, "1")
        assert len(await game.memories("odo")) == 8
        assert game.sql("SELECT count(*) FROM commits") == [(2,)]


async def test_the_reading_queue_is_bounded(tmp_path):
    embedder = WordsEmbedder()
    embedder.running.clear()
    async with Game.open(tmp_path, embedder, reading_queue_size=30) as game, trio.open_nursery() as nursery:
        texts = {"texts": [f"line {number}" for number in range(20)]}
        nursery.start_soon(lambda: game.http.post("/v1/read", json=texts))
        await trio.testing.wait_all_tasks_blocked(0.05)
        assert (await game.http.post("/v1/read", json=texts)).status_code == 429
        embedder.running.set()
