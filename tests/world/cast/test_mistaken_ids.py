"""An event that comes before its NPC's definition."""

import pytest

from support.game import replay_differences, words

pytestmark = pytest.mark.usefixtures("either_database")

THEFT = {"id": "e1", "kind": "steal", "actor": "finn", "target": "bram", "object": "a hammer"}


async def recast(game, who, type):
    response = await game.http.post(f"{game.base}/players/{who}/recast", json={"type": type})
    assert response.status_code == 204, response.text


async def test_a_world_may_refuse_unknown_actors(game):
    await game.put("", rules={"cast": {"unknown_actors": "refuse"}})
    assert (
        "Define it first" in (await game.refused("POST", "/events", {"events": [THEFT]}))["events[0].actor"]
    )
    assert "player" in await game.refused(
        "POST", "/npcs/bram/talk", {"id": "t", "player": "finn", "text": "Hi"}
    )
    await game.refused("PUT", "/npcs/bram/bonds/finn", {"trust": 5}, status=404)
    await game.put("/npcs/finn", name="Finn")
    await game.send(THEFT)
    await game.event("greet", {"id": "dee", "type": "player"}, "bram")
    assert [each["id"] for each in await game.everything("/players")] == ["ann", "cy", "dee"]


async def test_a_player_by_mistake_becomes_the_npc_and_others_keep_what_they_know(game):
    await game.send(THEFT)
    await game.event("rescue", "finn", "odo")
    await game.put("/saves/before")
    assert "recast" in (await game.refused("PUT", "/npcs/finn", {"name": "Finn"}, status=409))["id"]
    trust = await game.trust("bram", "finn")
    await recast(game, "finn", "npc")
    await recast(game, "finn", "npc")
    assert game.stored_with('"finn","type":"npc"')
    await game.put("/npcs/finn", name="Finn Hale")
    assert (await game.memory("bram", "e1"))["text"] == "Finn Hale stole a hammer from me."
    assert (await game.send(THEFT))["results"][0]["status"] == "duplicate"
    assert words(await game.talk("finn", "Hello!"))
    await game.advance("2d")
    assert await game.memory("mira", "e1")
    await game.advance("60d")
    assert await game.trust("bram", "finn") == trust
    assert [each for each in await game.outputs() if each.get("player") == "finn"] == []
    assert (await game.health())["status"] == "ok" and not await replay_differences(game)
    await game.post("/saves/before/load")
    await game.get("/players/finn")


async def test_or_an_entity(game):
    await game.event("attack", "wolf", "bram")
    await recast(game, "wolf", "entity")
    assert not game.stored_with('"wolf","type":"player"', '"players":["wolf"]')
    await game.put("/entities/wolf", name="a wolf")
    assert "wolf" in (await game.memories("bram"))[0]["text"]
    await game.refused("GET", "/players/wolf", status=404)


async def test_one_who_has_talked_stays_a_player(game):
    await game.talk("bram", "My name is Ann.")
    assert (
        "has talked" in (await game.refused("POST", "/players/ann/recast", {"type": "npc"}, status=409))[""]
    )
    await game.get("/players/ann")
    await game.refused("POST", "/players/bram/recast", {"type": "entity"}, status=404)
