from support.game import words


async def path_of(game, event, npc="odo"):
    return f"/npcs/{npc}/memories/{(await game.memory(npc, event))['id']}"


async def forget(game, path):
    return (await game.http.delete(game.base + path)).status_code


async def test_a_locked_memory_stays_whole_and_clear_until_it_is_unlocked(game):
    await game.event("trade", "ann", "odo", id="e1", object="turnips")
    path = await path_of(game, "e1")
    await game.call("PATCH", path, {"locked": True})
    await game.advance("500d")
    assert [(hit["text"], hit["clarity"]) for hit in await game.recall("odo", "turnips")] == [
        ("Ann traded turnips with me.", "clear")
    ]
    assert await forget(game, path) == 409
    await game.call("PATCH", path, {"locked": False})
    await game.advance("1d")
    await game.refused("GET", path, status=404)


async def test_a_line_can_be_locked_after_its_memory_was_folded(game):
    await game.event("say", "ann", "odo", text="Nice weather")
    await game.advance("30d")
    (line,) = await game.recall("odo", "weather", mode="verbatim")
    await game.call("PATCH", f"/npcs/odo/memories/{line['id']}", {"locked": True})
    assert [hit["text"] for hit in await game.recall("odo", "weather")] == ["Nice weather"]


async def test_the_51st_lock_for_a_player_is_refused(game):
    await game.send(
        *({"kind": "greet", "actor": "ann" if n < 51 else "cy", "target": "odo"} for n in range(52))
    )
    *fifty, one_more, anothers = [
        f"/npcs/odo/memories/{memory['id']}" for memory in await game.memories("odo")
    ]
    for path in (*fifty, fifty[0], anothers):
        await game.call("PATCH", path, {"locked": True})
    assert "Unlock one first" in (await game.refused("PATCH", one_more, {"locked": True}, 409))["locked"]
    await game.call("PATCH", fifty[0], {"locked": False})
    assert (await game.call("PATCH", one_more, {"locked": True}))["locked"]


async def test_recall_follows_a_correction_at_once(game):
    await game.event("rescue", "ann", "odo", id="e1", text="pulled {target} from the avalanche", place="pass")
    assert "avalanche" in words(await game.talk("odo", "Do you remember the avalanche?", id="asked"))
    corrected = await game.call(
        "PATCH", await path_of(game, "e1"), {"text": "{actor} fished {target} out of the river", "who": "cy"}
    )
    assert (corrected["text"], corrected["who"], corrected["corrected"]) == (
        "Cy fished me out of the river.",
        "cy",
        True,
    )
    assert [hit["text"] for hit in await game.recall("odo", "avalanche")] == [
        "Do you remember the avalanche?"
    ]
    assert [hit["event"] for hit in await game.recall("odo", "river")] == ["e1"]
    assert [memory["event"] for memory in await game.memories("odo", about="cy")] == ["e1"]


async def test_a_line_and_its_facts_share_a_correction(game):
    await game.event("say", "ann", "odo", id="e1", text="My name is Anika.")
    await game.call("PATCH", await path_of(game, "e1"), {"text": "My name is Annika."})
    await game.advance("1d")
    assert [hit["text"] for hit in await game.recall("odo", "name")] == ["My name is Annika."]
    assert [(fact["value"], fact["history"]) for fact in await game.everything("/npcs/odo/facts")] == [
        ("Annika", [])
    ]


async def test_forgetting_takes_the_line_its_facts_and_its_echoes(game):
    await game.event("say", "ann", "odo", id="e1", text="I live in Zedport.", witnesses=["mira"])
    path = await path_of(game, "e1")
    assert "Zedport" in words(await game.talk("odo", "Where do I live?"))
    assert await forget(game, path) == 204
    assert (
        await game.recall("odo", "Zedport", mode="verbatim") == await game.everything("/npcs/odo/facts") == []
    )
    assert "Zedport" not in str(await game.memories("odo")) + words(
        await game.talk("odo", "Where do I live?")
    )
    assert await game.recall("mira", "Zedport")
    assert await forget(game, path) == 404


async def test_edits_that_make_no_sense_are_explained(game):
    await game.event("gift", "ann", "odo", id="e1")
    await game.event("greet", "cy", "odo")
    await game.advance("5d")
    path, summary = await path_of(game, "e1"), await path_of(game, None)
    assert "changes nothing" in (await game.refused("PATCH", path, {}))["body"]
    assert "'ann'" in (await game.refused("PATCH", path, {"who": "anne"}))["who"]
    assert "give both" in (await game.refused("PATCH", path, {"who": "odo"}))["whom"]
    assert "summary" in (await game.refused("PATCH", summary, {"text": "x"}, 409))[""]


async def test_memories_are_derived_afresh_only_after_a_preview(game):
    await game.put("", rules={"tiers": {"long_term_importance": 0.95}})
    for event, text in (
        ("grave", "My mother died."),
        ("again", "My mother died."),
        ("slight", "Nice weather."),
    ):
        await game.event("say", "ann", "odo", id=event, text=text)
    await game.advance("40d")
    await game.put("", rules={})
    before = await game.state()

    preview = await game.post("/npcs/odo/rederive")
    assert ([memory["event"] for memory in preview["added"]], preview["removed"], preview["lines"]) == (
        ["grave"],
        [],
        3,
    )
    assert (
        "Preview it again"
        in (await game.refused("POST", "/npcs/odo/rederive", {"token": "guess"}, 409))["token"]
    )
    assert await game.state() == before

    assert (await game.post("/npcs/odo/rederive", token=preview["token"]))["applied"]
    assert (await game.memory("odo", "grave"))["tier"] == "long_term"
    assert await game.bond("odo") == before["odo"]["bonds"]["ann"]
    assert (await game.post("/npcs/odo/rederive"))["added"] == []

    await game.put("", rules={"tiers": {"long_term_importance": 0.95}})
    await game.post("/npcs/odo/rederive", token=(await game.post("/npcs/odo/rederive"))["token"])
    assert (await game.memory("odo", "grave"))["tier"] == "recent"
