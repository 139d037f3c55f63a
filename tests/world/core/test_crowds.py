"""What one caller costs does not depend on how many others there are."""

from unittest.mock import patch

import pytest
import trio

from support.embedders import WordsEmbedder
from support.game import Game, until, words
from townsfolk.world.core import feed_tail
from townsfolk.world.store import rows
from townsfolk.world.store.world_store import WorldStore

LINES = ("What is the news?", "Do you remember the geese?", "Who stole the silver?", "Nice weather today.")


async def visited_by(game, players):
    await game.put("", rules={"recall": {"of_other_players": 5}})
    await game.put("/players/p0", name="Zelda")
    await game.event("rescue", "p0", "odo", id="first", text="pulled {target} out of the well")
    for kind in ("steal", "help", "greet", "say"):
        deed = {"kind": kind, "target": "odo"} | ({"text": "I keep geese."} if kind == "say" else {})
        await game.send(*(deed | {"actor": f"p{number}"} for number in range(1, players)))
    await game.advance("1h")


async def rows_read_after_a_restart(folder, players):
    async with Game.open(folder, WordsEmbedder()) as game:
        await game.found_village()
        await visited_by(game, players)

        async def is_indexed():
            return game.sql("SELECT count(*) FROM backlog") == [(0,)]

        await until(is_indexed)
    async with Game.open(folder, WordsEmbedder()) as game:
        with patch.object(rows, "decode", wraps=rows.decode) as decode:
            for number, line in enumerate(LINES):
                assert words(await game.talk("odo", line, player="p0", id=f"line-{number}"))
            assert await game.memories("odo", about="p0")
        return decode.call_count


async def test_replies_read_no_more_with_ten_times_the_players(tmp_path):
    few, many = [await rows_read_after_a_restart(tmp_path / str(each), each) for each in (20, 200)]
    assert 0 < many <= 1.1 * few


async def test_a_player_who_is_named_is_remembered_however_many_came_since(game):
    await visited_by(game, 60)
    assert "well" in words(await game.talk("odo", "Do you remember when Zelda pulled you out of the well?"))


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("Who killed Mira?", "Carl"),
        ("Who stole the golden chalice?", "Carl"),
        ("Do you remember who pulled you out of the well?", "Zelda"),
    ],
)
async def test_a_deed_that_a_line_mentions_is_remembered_however_many_came_since(
    either_database, game, line, answer
):
    await game.put("/players/carl", name="Carl")
    await game.event("death", "carl", "mira", witnesses=["odo"])
    await game.event("steal", "carl", "odo", object="the golden chalice")
    await visited_by(game, 30)
    assert answer in words(await game.talk("odo", line))


async def test_listeners_are_woken_without_a_read_each(game):
    after, heard = (await game.get("/outputs"))["next"], []

    async def listen():
        heard.append((await game.get("/outputs", after=after, wait=30))["items"])

    async def all_wait():
        return 'townsfolk_feed_listeners{world="w"} 50.0' in (await game.http.get("/metrics")).text

    with patch.object(WorldStore, "outputs_after", side_effect=AssertionError):
        async with trio.open_nursery() as nursery:
            for _ in range(50):
                nursery.start_soon(listen)
            await until(all_wait)
            await game.talk("odo", "Hello!")
    assert heard == [await game.everything("/outputs", after=after)] * 50 and heard[0]


@pytest.mark.parametrize("page", [1, 4, 1000])
async def test_a_reader_far_behind_gets_the_whole_feed_in_order(tmp_path, monkeypatch, page):
    monkeypatch.setattr(feed_tail, "OUTPUTS_KEPT", 3)
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        for _ in range(8):
            await game.talk("odo", "Hello!")
        seen = []
        while items := (await game.get("/outputs", after=len(seen), limit=page))["items"]:
            seen += [each["seq"] for each in items]
        assert seen == list(range(1, len(seen) + 1)) and len(seen) >= 8


async def test_many_players_who_speak_to_one_npc_at_once_are_all_answered(game):
    replies = []

    async def speak(player):
        replies.append(await game.talk("odo", "Do you remember the geese?", player))

    async with trio.open_nursery() as nursery:
        for number in range(30):
            nursery.start_soon(speak, f"p{number}")
    assert len(replies) == 30 and all(map(words, replies))
