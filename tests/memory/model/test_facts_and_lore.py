import pytest

from support.game import words


async def facts(game, npc="odo", **query):
    return {
        (fact["about"], fact["key"]): fact["value"]
        for fact in await game.everything(f"/npcs/{npc}/facts", **query)
    }


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Hello, my name is Ann Lee.", {"name": "Ann Lee"}),
        ("my name is ann and I love apples", {"name": "ann", "likes:apples": True}),
        ("I don't like rain any more. I live in Port Ash.", {"likes:rain": False, "home": "Port Ash"}),
        ("我叫阿安，我最喜欢吃苹果。", {"name": "阿安", "likes:苹果": True}),
        ("我不喜欢下雨了。我住在青石村", {"likes:下雨": False, "home": "青石村"}),
        ("我叫小明，你呢？我爱好钓鱼", {"name": "小明", "likes:钓鱼": True}),
        ("叫我阿安就好", {"name": "阿安"}),
        ("我叫外卖了。叫我干嘛。我叫醒了他。我爱人病了。", {}),
        ("I live in fear. I like your hat. I like to think so.", {}),
        ("Do I love apples?", {}),
        ("He thinks I love cheese.", {}),
        ('She said "my name is Eve".', {}),
        ("If I live in town, I love it.", {}),
        ("I love you. Call me later. My name is not Bob.", {}),
        ("我叫你别来。我喜欢你。我叫什么名字？", {}),
    ],
)
async def test_plain_statements_yield_facts(game, text, stated):
    await game.event("say", "ann", "odo", text=text)
    assert await facts(game) == {("ann", key): value for key, value in stated.items()}


async def test_the_latest_wins_with_history_and_the_older_line_is_lowered(real_game):
    game = real_game
    await game.event("say", "ann", "odo", id="old", text="I live in Port Ash.")
    await game.advance("1h")
    await game.event("say", "ann", "odo", id="new", text="I now live in Thornwick.")
    await game.event("say", "ann", "odo", id="late", text="I live in Mudd.", at="2026-03-01T12:00:00")
    (fact,) = await game.everything("/npcs/odo/facts", about="ann")
    assert (fact["value"], fact["event"], [each["value"] for each in fact["history"]]) == (
        "Thornwick",
        "new",
        ["Mudd", "Port Ash"],
    )
    hits = {hit["event"]: (hit["status"], hit["clarity"]) for hit in await game.recall("odo", "live")}
    assert (hits["old"], hits["new"]) == (("superseded", "fuzzy"), ("active", "clear"))
    assert "Thornwick" in words(await game.talk("odo", "Where do I live?"))


async def test_history_is_bounded(game):
    await game.send(
        *({"kind": "greet", "actor": "ann", "target": "odo", "place": f"room {n}"} for n in range(25))
    )
    (fact,) = await game.everything("/npcs/odo/facts", about="ann")
    assert (fact["value"], len(fact["history"]), fact["history"][0]["value"]) == ("room 24", 19, "room 5")


async def test_a_name_and_likes_outlast_the_lines_that_told_them(game):
    await game.talk("odo", "My name is Annika. I love apples.")
    await game.advance("400d")
    assert "Annika" in words(await game.talk("odo", "What is my name?"))
    assert "apples" in words(await game.talk("odo", "What do I like?"))
    assert "Annika" not in words(await game.talk("odo", "What is my name?", player="cy"))


async def test_deeds_settle_who_is_alive_where_and_holding_what(game):
    await game.event("steal", "cy", "ann", object="The Ring", place="docks", witnesses=["odo"])
    await game.event("death", "cy", "ann", witnesses=["odo"])
    assert await facts(game, about="ann") == {
        ("ann", "alive"): False,
        ("ann", "holds:the ring"): False,
        ("ann", "place"): "docks",
    }
    await game.event("greet", "ann", "odo")
    known = await facts(game)
    assert (known["ann", "alive"], known["cy", "holds:the ring"]) == (True, True)
    assert await facts(game, "mira") == {}


async def test_the_game_sets_facts_for_one_npc_or_through_an_event(game):
    await game.put("/npcs/odo/facts/ann/title", value="squire")
    fact = await game.put("/npcs/odo/facts/ann/title", value="knight")
    assert (fact["value"], fact["source"]["how"], fact["history"][0]["value"]) == (
        "knight",
        "given",
        "squire",
    )
    assert (await game.put("/npcs/odo/facts/ann/title", value="squire"))["value"] == "squire"
    await game.event(
        "observe",
        text="Bread is dear.",
        audience="everyone",
        facts=[{"about": "bread", "key": "price", "value": 3}],
    )
    assert await facts(game, "mira") == {("bread", "price"): 3}
    assert "true, false" in (await game.refused("PUT", "/npcs/odo/facts/ann/x", {"value": []}))["value"]


async def test_causes_form_a_chain_as_far_as_the_npc_knows(game):
    await game.event("insult", "cy", "odo", id="a")
    await game.event("attack", "odo", "cy", id="b", cause="a", witnesses=["bram"])
    await game.event("death", "cy", "mira", id="c", cause="b", witnesses=["odo", "bram"])

    async def chain(npc):
        memory = await game.get(f"/npcs/{npc}/memories/{(await game.memory(npc, 'c'))['id']}")
        return [cause["event"] for cause in memory["causes"]]

    assert (await chain("odo"), await chain("bram")) == (["b", "a"], ["b"])


async def test_lore_is_given_to_a_world_a_faction_or_one_npc(game):
    await game.put("/npcs/odo", name="Odo", faction="pedlars")
    assert await game.recall("odo", "tower") == []
    await game.put("/lore/all", text="The tower is haunted.")
    await game.put("/lore/some", text="The tower has a cellar.", faction="pedlars")
    await game.put("/lore/one", text="The tower key is lost.", npc="bram")

    async def known(npc):
        return {hit["id"] for hit in await game.recall(npc, "tower") if hit["source"]["how"] == "given"}

    assert [await known(npc) for npc in ("mira", "odo", "bram")] == [
        {"lore:all"},
        {"lore:all", "lore:some"},
        {"lore:all", "lore:one"},
    ]
    await game.advance("900d")
    assert "The tower is haunted." in words(await game.talk("mira", "What about the tower?"))
    assert (await game.http.delete(f"{game.base}/lore/all")).status_code == 204
    assert await known("mira") == set()


async def test_lore_keys_are_whole_words_and_chinese_is_found_inside_a_sentence(game):
    await game.put("/lore/ale", text="Brewed by monks.", keys=["ale", "black beer"])
    await game.put("/lore/snow", text="北山口每年都出事。", keys=["雪崩"])
    queries = (
        "Any ales for sale?",
        "Is this for sale?",
        "a black beer",
        "beer is black",
        "听说昨天发生了雪崩",
        "下雪了，山要崩",
    )
    assert [
        [hit["id"] for hit in await game.recall("odo", query) if hit["score"] > 1] for query in queries
    ] == [
        ["lore:ale"],
        [],
        ["lore:ale"],
        [],
        ["lore:snow"],
        [],
    ]
    assert await game.recall("odo", "Is this for sale?") == []


async def test_lore_that_is_not_open_reaches_no_player(game):
    await game.put("/lore/x", text="The mayor is a vampire.", privacy="sealed")
    assert await game.recall("odo", "vampire mayor")
    assert await game.recall("odo", "vampire mayor", player="ann") == []
    assert "vampire" not in words(await game.talk("odo", "Is the mayor a vampire?"))


async def test_a_change_of_address_does_not_supersede_a_bereavement(game):
    await game.event("say", "ann", "odo", id="both", text="I live in Oakdale. My mother died last night.")
    await game.event("say", "ann", "odo", text="I moved to Riverton.")
    memory = await game.memory("odo", "both")
    assert (memory["status"], memory["clarity"], await facts(game)) == (
        "active",
        "clear",
        {("ann", "home"): "Riverton"},
    )


async def test_the_forgetful_lose_a_memory_and_keep_its_facts(game):
    await game.put(
        "/npcs/odo", name="Odo", traits={"forgetful": True}, rules={"forgetting": {"old_chance": 1}}
    )
    await game.event("gift", "ann", "odo", id="e1", object="the ring")
    await game.advance("10d")
    await game.talk("odo", "Hello!")
    assert (await game.memory("odo", "e1"), (await facts(game))["odo", "holds:the ring"]) == (None, True)


async def test_a_correction_moves_only_the_facts_of_whom_it_replaces(game):
    await game.event("steal", "ann", "odo", id="e1", object="the ring", privacy="sealed")
    path = f"/npcs/odo/memories/{(await game.memory('odo', 'e1'))['id']}"
    await game.call("PATCH", path, {"who": "cy", "text": "{actor} lifted {target}'s ring"})
    assert await facts(game) == {("cy", "holds:the ring"): True, ("odo", "holds:the ring"): False}
    assert [bool(await game.recall("odo", "ring", player=player)) for player in ("ann", "cy")] == [
        False,
        True,
    ]


async def test_forgetting_the_newer_statement_restores_the_older(game):
    await game.event("say", "ann", "odo", id="old", text="I live in Oakdale.")
    await game.event("say", "ann", "odo", id="new", text="I moved to Riverton.")
    await game.http.delete(f"{game.base}/npcs/odo/memories/{(await game.memory('odo', 'new'))['id']}")
    assert ((await game.memory("odo", "old"))["status"], await facts(game)) == (
        "active",
        {("ann", "home"): "Oakdale"},
    )
