"""Moving NPCs, and reading many at once."""

from support.game import replay_differences


async def ids(game, path, **query):
    return [each.get("id") or each["npc"] for each in await game.everything(path, **query)]


async def test_a_moved_npc_hears_what_happens_at_its_new_place(game):
    before = await game.get("/npcs/bram")
    assert await game.call("PATCH", "/npcs/bram", {"place": "inn"}) == before | {"place": "inn"}
    await game.send({"id": "e1", "kind": "observe", "text": "A brawl", "audience": {"place": "inn"}})
    assert (await game.call("PATCH", "/npcs/bram", {"name": "Big Bram"}))["place"] == "inn"
    await game.call("PATCH", "/npcs/bram", {"place": None})
    await game.send({"id": "e2", "kind": "observe", "text": "A fire", "audience": {"place": "inn"}})
    assert [each["event"] for each in await game.memories("bram")] == ["e1"]
    assert "changes nothing" in (await game.refused("PATCH", "/npcs/bram", {}))[""]
    assert not await replay_differences(game)


async def test_npcs_and_their_minds_are_read_by_id_place_and_faction(game):
    mornings = [{"start": "07:00", "end": "12:00", "place": "mill", "activity": "grinding"}]
    await game.put("/npcs/odo", name="Odo", place="inn", faction="guild", schedule=mornings)
    await game.call("PATCH", "/npcs/mira", {"place": "inn"})
    await game.event("attack", "ann", "bram")
    for path in ("/npcs", "/minds"):
        assert await ids(game, path, id=["odo", "bram", "nobody"]) == ["bram", "odo"]
        assert await ids(game, path, place="inn") == ["mira"]
        assert await ids(game, path, place="mill", faction="guild") == ["odo"]
    for mind in await game.everything("/minds"):
        assert mind == await game.get(f"/npcs/{mind['id']}/mind") | {"id": mind["id"]}


async def test_all_opinions_of_a_player_come_in_one_call(game):
    await game.event("attack", "ann", "bram", witnesses=["mira"])
    opinions = await game.everything("/players/ann/bonds")
    assert [(each["name"], each["known"]) for each in opinions] == [
        ("Bram", True),
        ("Mira", True),
        ("Odo", False),
    ]
    assert [each["trust"] for each in opinions] == [await game.trust(each["npc"]) for each in opinions]
    assert await ids(game, "/players/ann/bonds", known=True) == ["bram", "mira"]
    assert "'ann'" in (await game.refused("GET", "/players/anne/bonds", status=404))[""]
