"""Deleting an NPC, and deleting a world."""

import pytest
import trio

from support.game import Game, replay_differences, until, words
from townsfolk.world.store.schema import metadata

pytestmark = pytest.mark.usefixtures("either_database")


async def delete(game, path):
    response = await game.http.delete(game.base + path)
    assert response.status_code == 204, response.text


async def test_a_deleted_npc_leaves_only_what_others_remember(game):
    await game.put("/lore/recipe", text="The quench is brine.", npc="bram")
    await game.event("attack", "ann", "bram", id="e1", witnesses=["odo"])
    await game.event("promise", "bram", "mira", text="mend the gate")
    await game.talk("bram", "My dog is called Biscuit.")
    await delete(game, "/npcs/bram")
    await game.refused("GET", "/npcs/bram", status=404)
    await game.refused("DELETE", "/npcs/bram", status=404)
    assert game.sql("SELECT count(*) FROM records WHERE owner = 'bram'") == [(0,)]
    assert not game.stored_with('brine.","keys') and await game.everything("/lore") == []
    assert (await game.memory("odo", "e1"))["text"] == "Ann attacked Bram."
    assert [each["status"] for each in await game.everything("/npcs/mira/promises")] == ["released"]
    await game.call("PATCH", "/npcs/mira", {"place": "inn"})
    assert (await game.get("/npcs/mira"))["ties"] == {}
    await game.advance("40d")
    assert await game.memory("mira", "e1") is None
    assert words(await game.talk("odo", "What happened to Bram?"))
    for path in ("/graph", "/events", "/events/e1/trace", "/players/ann/export", "/npcs/odo/bonds"):
        await game.get(path)
    await game.post("/audits")
    assert (await game.health())["status"] == "ok" and not await replay_differences(game)


async def test_its_id_starts_a_new_life_and_a_save_keeps_the_old(game):
    await game.event("attack", "ann", "bram", id="e1")
    await game.event("gift", "bram", "odo")
    await game.talk("bram", "Do you remember the attack?")
    await game.put("/saves/before")
    await delete(game, "/npcs/bram")
    await game.put("/npcs/bram", name="Bram")
    await game.advance("3d")
    assert (await game.recall("bram", "attack"), await game.trust("bram")) == ([], 30)
    assert await game.trust("odo", "bram") == 30
    await game.post("/saves/before/load")
    assert await game.memory("bram", "e1")


async def test_a_player_who_waits_for_it_is_told(game):
    await game.put("/npcs/odo", name="Odo", schedule=[{"start": "07:00", "end": "12:00", "busy": True}])
    assert (await game.talk("odo", "Hello!"))["status"] == "later"
    await delete(game, "/npcs/odo")
    await game.advance("1d")
    assert [each["status"] for each in await game.outputs("reply")] == ["silent"]


async def test_a_deleted_world_leaves_nothing_and_takes_nothing_of_another(tmp_path, game):
    async with Game.open(folder := tmp_path / "own", game.embedder) as doomed:
        kept = doomed.other_world("kept")
        for each in (doomed, kept):
            await each.found_village()
            await each.talk("bram", "My dog is called Biscuit.")
            await each.put("/saves/one")
            await each.post("/audits")
        before = await kept.state()
        await doomed.refused("DELETE", "", status=409, generation=3)

        async def is_listening():
            return 'townsfolk_feed_listeners{world="w"} 1' in (await doomed.http.get("/metrics")).text

        async with trio.open_nursery() as nursery:
            nursery.start_soon(lambda: doomed.get("/outputs", after="latest", wait=60))
            await until(is_listening)
            await delete(doomed, "")
        await doomed.refused("GET", "", status=404)
        if Game.postgres:
            for table in (each.name for each in metadata.sorted_tables if "world" in each.c):
                assert doomed.sql(f"SELECT count(*) FROM {table} WHERE world = 'w'") == [(0,)]
            assert doomed.sql("SELECT count(*) FROM records WHERE space NOT IN (SELECT id FROM spaces)") == [
                (0,)
            ]
        else:
            assert [each.name for each in doomed.file.parent.glob("w-*")] == []
    async with Game.open(folder, game.embedder) as again:
        assert list((await again.health())["worlds"]) == ["kept"]
        assert await again.other_world("kept").state() == before
        await again.put("")
        assert await again.everything("/npcs") == await again.everything("/saves") == []


async def test_the_deeds_of_a_deleted_npc_stay_on_record_whoever_gets_its_id(game):
    def thief(thing):
        step = {"id": "theft", "bold": True, "do": {"kind": "steal", "target": "odo", "object": thing}}
        return {"name": "Jory", "intent": {"wants": ["loot"], "plans": [{"want": "loot", "steps": [step]}]}}

    await game.put("/npcs/jory", **thief("the cup"))
    await game.advance("2d")
    await game.put("/saves/before")
    await delete(game, "/npcs/jory")
    assert [each["text"] for each in await game.everything("/events", kind="steal")] == [
        "Jory stole the cup from Odo."
    ]
    await game.put("/npcs/jory", **thief("a hen"))
    await game.advance("2d")
    assert [each["object"] for each in await game.memories("odo") if each["kind"] == "steal"] == [
        "the cup",
        "a hen",
    ]
    await delete(game, "/npcs/jory")
    await game.post("/saves/before/load", keep_definitions=True)
    await game.refused("GET", "/npcs/jory", status=404)
