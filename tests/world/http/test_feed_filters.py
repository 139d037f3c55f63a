"""A game reads only its part of the feed, and never waits for a reply that will not come."""

import pytest
import trio

from support.game import Game, until
from townsfolk.world.core import feed, feed_tail


async def seen(game, **query):
    return [(each["type"], each["npc"]) for each in (await game.get("/outputs", **query))["items"]]


async def test_items_are_filtered_by_type_npc_and_player(game):
    await game.event("gift", "ann", "bram")
    await game.event("gift", "cy", "odo")
    await game.talk("mira", "Hello!", "cy")
    await game.event("promise", "ann", "odo", text="bring bread")
    assert await seen(game, type="reply") == [("reply", "mira")]
    assert await seen(game, type="reply,promise") == await seen(game, type=["reply", "promise"])
    assert await seen(game, player="cy", type=["bond", "reply"], npc=["odo", "bram"]) == [("bond", "odo")]
    assert await seen(game, player="ann", type="promise") == [("promise", "odo")]
    assert await seen(game, player="cy", type="promise") == []
    assert "Did you mean 'reply'" in (await game.refused("GET", "/outputs", type="replies"))["type[0]"]
    assert "latest" in (await game.refused("GET", "/outputs", after="last"))["after"]


@pytest.mark.parametrize("kept", [2, 1000])
async def test_paging_through_a_filter_misses_nothing_and_ends_at_the_end(tmp_path, game, monkeypatch, kept):
    monkeypatch.setattr(feed, "ITEMS_IN_A_STRIDE", 3)
    monkeypatch.setattr(feed_tail, "OUTPUTS_KEPT", kept)
    async with Game.open(tmp_path / "other", game.embedder) as other:
        await other.found_village()
        for number in range(25):
            await other.event("gift", f"p{number}", "odo" if number in (8, 9, 17) else "bram")
        first = await other.get("/outputs", npc="odo", limit=2)
        second = await other.get("/outputs", npc="odo", limit=2, after=first["next"])
        assert [each["toward"] for each in first["items"] + second["items"]] == ["p8", "p9", "p17"]
        assert second["next"] == str((await other.outputs())[-1]["seq"])


async def test_a_long_poll_from_latest_waits_for_an_item_that_passes(game):
    await game.talk("bram", "Hello!")
    assert await game.get("/outputs", after="latest") == {"items": [], "next": str(len(await game.outputs()))}
    found = []

    async def poll():
        found.extend(await seen(game, after="latest", type="reply", wait=60))

    async def is_waiting():
        return 'townsfolk_feed_listeners{world="w"} 1' in (await game.http.get("/metrics")).text

    async with trio.open_nursery() as nursery:
        nursery.start_soon(poll)
        await until(is_waiting)
        await game.event("gift", "ann", "odo")
        await game.talk("mira", "Hello!")
    assert found == [("reply", "mira")]


async def test_silence_is_in_the_feed_once(game):
    await game.put("", rules={"reply": {"silence_chance": 1}})
    await game.event("betray", "ann", "bram", intensity=1)
    reply = await game.talk("bram", "Nice weather.", id="t1")
    await game.talk("bram", "Nice weather.", id="t1")
    (item,) = await game.outputs("reply")
    assert reply["status"] == "silent" and reply.items() <= item.items()


async def test_a_line_that_nobody_hears_is_silent_in_the_feed(game):
    await game.post("/talk", id="t1", player="ann", text="Anyone?", place="the moor")
    (item,) = (await game.get("/outputs", player="ann"))["items"]
    assert (item["status"], item["npc"], item["in_reply_to"]) == ("silent", None, "t1")
    assert item["reasons"][0]["text"] == "No NPC was there to answer"
