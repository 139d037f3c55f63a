import pytest

from support.game import words

pytestmark = pytest.mark.usefixtures("either_database")

GUARD = {
    "name": "Guard",
    "intent": {"fears": ["fire"], "honesty": 0.9},
    "ties": {"captain": {"closeness": 0.8}},
}


async def test_npcs_are_spawned_from_a_template_with_lives_of_their_own(game):
    await game.put("/templates/guard", **GUARD)
    npcs = [{"id": "g1"}, {"id": "g2", "intent": {"honesty": 0.1}}, {"id": "captain", "name": "Captain"}]
    assert await game.post("/templates/guard/spawn", npcs=npcs) == {"created": 3, "existing": 0}
    second = await game.get("/npcs/g2")
    assert (second["name"], second["intent"]["fears"], second["intent"]["honesty"]) == (
        "Guard",
        ["fire"],
        0.1,
    )
    await game.event("rescue", "ann", "g1")
    assert (len(await game.memories("g1")), await game.memories("g2")) == (1, [])

    await game.put("/templates/guard", name="Watchman")
    assert await game.post("/templates/guard/spawn", npcs=npcs) == {"created": 0, "existing": 3}
    assert (await game.get("/npcs/g1"))["name"] == "Guard"
    assert [each["name"] for each in await game.everything("/templates")] == ["Watchman"]
    await game.refused("POST", "/templates/guard/spawn", {"npcs": [{"id": "g9"}, {"id": "ann"}]}, 409)
    await game.refused("GET", "/npcs/g9", status=404)
    assert "'guard'" in (await game.refused("POST", "/templates/gaurd/spawn", {"npcs": []}, 404))[""]


async def test_a_renamed_npc_keeps_its_life_and_definition(game):
    await game.event("rescue", "ann", "bram", id="e1", witnesses=["odo"])
    renamed = await game.call("PATCH", "/npcs/bram", {"name": '老铁 "the Smith"'})
    assert (renamed["intent"]["fears"], await game.trust("bram")) == (["fire"], 60)
    assert (await game.memory("odo", "e1"))["text"] == 'Ann rescued 老铁 "the Smith".'
    assert await game.recall("odo", "老铁")


async def test_a_retired_npc_is_still_and_comes_back_as_it_was(game):
    await game.put("/npcs/bram", name="Bram", schedule=[{"start": "07:00", "end": "12:00", "busy": True}])
    await game.event("rescue", "ann", "bram", id="before")
    await game.event("greet", "cy", "bram")
    await game.event("promise", "ann", "bram", due="2026-03-04")
    await game.talk("bram", "Hello?")
    assert (await game.post("/npcs/bram/retire"))["retired"]
    assert (await game.outputs("reply"))[-1]["reasons"][0]["code"] == "retired"
    await game.event("observe", text="A comet.", audience="everyone", id="comet")
    assert (
        "retired"
        in (await game.refused("POST", "/npcs/bram/talk", {"id": "t", "player": "ann", "text": "Hi"}))["npc"]
    )
    await game.advance("10d")
    assert await game.memory("mira", "before") is await game.memory("bram", "comet") is None

    assert not (await game.post("/npcs/bram/revive"))["retired"]
    assert (await game.everything("/npcs/bram/promises"))[0]["status"] == "released"
    await game.advance("1d6h")
    assert {memory["tier"] for memory in await game.memories("bram")} == {"long_term"}
    assert any(memory["kind"] == "summary" for memory in await game.memories("bram"))
    assert "rescued me" in words(await game.talk("bram", "Who rescued you?"))


async def test_the_dead_can_be_revived_and_gossip_again(game):
    await game.event("death", None, "bram", witnesses=["mira"])
    assert (await game.post("/npcs/bram/revive"))["alive"]
    await game.event("rescue", "bram", "cy", id="e1")
    await game.advance("1d")
    assert await game.memory("mira", "e1")
    assert [fact["value"] for fact in await game.everything("/npcs/mira/facts", about="bram")] == [True]
