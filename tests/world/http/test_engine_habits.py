"""What game engines send is taken as it was meant."""

import pytest

from support.game import replay_differences, words

GIFT = {"kind": "gift", "actor": "ann", "target": "bram"}


async def test_a_whole_number_may_be_written_with_a_point(game):
    other = game.other_world("x")
    world = await other.put("", seed=3.0, generation=0.0, rules={"reply": {"most_waiting": 4.0}})
    assert (world["seed"], (await other.get("/rules"))["reply"]["most_waiting"]) == (3, 4)
    await game.send(GIFT, GIFT | {"facts": [{"about": "ann", "key": "swords", "value": 3.0}]})
    assert len(await game.recall("bram", "gift", k=1.0)) == 1
    assert [repr(each["value"]) for each in await game.everything("/npcs/bram/facts")] == ["3"]
    for wrong in (1.5, True, "1", 1e300):
        assert "seed" in await game.other_world("y").refused("PUT", "", {"seed": wrong})


@pytest.mark.parametrize("empty", [None, {}, []])
async def test_any_empty_collection_stands_for_any_other(game, empty):
    bare = await game.put("/npcs/odo", name="Odo")
    parts = dict.fromkeys(("ties", "schedule", "biography", "traits", "rules"), empty)
    assert await game.put("/npcs/odo", name="Odo", intent={"wants": empty, "plans": empty}, **parts) == bare
    assert (await game.post("/events", events=empty))["results"] == []
    event = GIFT | {"id": "e1"}
    await game.send(event | {"witnesses": empty, "facts": empty})
    assert (await game.send(event))["results"][0]["status"] == "duplicate"
    rules = await game.get("/rules")
    await game.put("", rules={"kinds": empty, "bonds": empty})
    assert await game.get("/rules") == rules


async def test_null_still_leaves_a_part_as_it_is_where_it_did(game):
    await game.put("", rules={"bonds": {"trust": 40}})
    assert (await game.put("", rules=None))["rules"] == {"bonds": {"trust": 40}}


@pytest.mark.parametrize(
    "name",
    [
        "\x1b(c@#ff0000)Steel Sword\x1b(c@#ffffff)",
        "\x1b(T@default)\x1bFSteel\x1bE Sword\x1bE",
        "\x1b[1;31mSteel Sword\x1b[0m",
        "Steel\r\n\tSword\x00",
        "\x1b(c@#ff0000)" * 30 + "Steel Sword",
    ],
)
async def test_a_name_loses_its_colours_and_line_breaks(game, name):
    await game.send(GIFT | {"id": "e1", "object": name})
    memory = await game.memory("bram", "e1")
    assert memory["object"] == "Steel Sword" and "Steel Sword" in memory["text"]
    for path in ("/entities/sword", "/npcs/odo", "/players/cy"):
        assert (await game.put(path, name=name))["name"] == "Steel Sword"


async def test_a_text_loses_its_colours_and_keeps_its_lines(game):
    await game.talk("bram", "I like \x1b(c@red)apples\x1b(c@white).\nAnd you?")
    assert (await game.everything("/npcs/bram/transcript"))[0]["text"] == "I like apples.\nAnd you?"
    assert "blank" in (await game.refused("PUT", "/entities/x", {"name": "\x1b(c@red)\n"}))["name"]


async def test_a_partial_batch_applies_the_good_and_names_each_fault(game):
    await game.send(GIFT | {"id": "old"})
    events = [
        GIFT | {"id": "a"},
        GIFT | {"id": "b", "target": "brm"},
        GIFT | {"id": "c", "intensity": "high"},
        GIFT,
        "nonsense",
        GIFT | {"id": "old", "object": "a hat"},
        GIFT | {"id": "old"},
        {"id": "d", "kind": "say", "actor": "ann", "target": "bram", "text": "Hello!", "reply": True},
    ]
    results = (await game.post("/events", events=events, partial=True))["results"]
    assert [
        (each["id"], each["status"], [e["field"] for e in each.get("errors", ())]) for each in results
    ] == [
        ("a", "applied", []),
        ("b", "rejected", ["events[1].target"]),
        ("c", "rejected", ["events[2].intensity"]),
        ("", "rejected", ["events[3].id"]),
        ("", "rejected", ["events[4]"]),
        ("old", "rejected", ["events[5].id"]),
        ("old", "duplicate", []),
        ("d", "applied", []),
    ]
    assert "Did you mean 'bram'" in results[1]["errors"][0]["message"] and words(results[-1]["reply"])
    assert [each["id"] for each in await game.everything("/events")] == ["old", "a", "d"]
    assert "events[2].intensity" in await game.refused("POST", "/events", {"events": events})
    assert not await replay_differences(game)


async def test_a_rejected_event_leaves_no_player_death_time_or_id_behind(game):
    now = (await game.get("/clock"))["now"]
    killing = {"id": "k", "kind": "death", "actor": "zed", "target": "bram", "at": "2026-04-01T00:00:00"}
    answer = await game.send(
        killing | {"witnesses": ["nobody"]},
        GIFT | {"target": "zed"},
        {"id": "k", "kind": "greet", "actor": "bram", "target": "ann"},
        partial=True,
    )
    assert [each["status"] for each in answer["results"]] == ["rejected", "rejected", "applied"]
    assert answer["now"] == now and (await game.get("/npcs/bram"))["alive"]


async def test_a_clock_that_went_back_may_advance_to_at_least_a_time(game):
    later = await game.post("/clock/advance", at_least="2026-03-03T08:00:00")
    assert later["now"].startswith("2026-03-03T08:00")
    assert await game.post("/clock/advance", at_least="2026-03-02T09:00:00") == later
    assert "at_least" in (await game.refused("POST", "/clock/advance", {"to": "2026-03-02T09:00:00"}))["to"]
    assert "at_least" in await game.refused("POST", "/clock/advance", {"at_least": "2099-01-01T00:00:00"})
    assert not await replay_differences(game)


async def test_a_post_may_stand_for_another_method(game):
    async def post(path, meant, **body):
        return await game.http.post(
            f"/v1/worlds/x{path}", json=body, headers={"X-HTTP-Method-Override": meant}
        )

    assert "X-HTTP-Method-Override: PUT" in (await game.http.post("/v1/worlds/x", json={})).json()["detail"]
    assert (await post("", "PUT", seed=7)).json()["seed"] == 7
    await post("/npcs/bram", "put", name="Bram")
    assert (await post("/npcs/bram", "PATCH", place="inn")).json()["place"] == "inn"
    assert (await post("", "BREW")).status_code == 400
    assert (
        await game.http.get("/v1/worlds/x", headers={"X-HTTP-Method-Override": "DELETE"})
    ).status_code == 400
    assert (await post("", "DELETE")).status_code == 204


async def test_head_tells_of_health(game):
    assert (await game.http.head("/healthz")).status_code == 200
