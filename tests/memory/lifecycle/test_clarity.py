"""Clarity in replies and in recall."""

from support.game import words

LINE = "My cousin Zed buried forty coins beneath the lighthouse."


async def say_and_wait(game, wait):
    await game.event("say", "ann", "odo", id="line", text=LINE)
    await game.advance(wait)


async def test_a_memory_is_found_at_any_age_and_told_by_its_clarity(game):
    await say_and_wait(game, "1d")
    told = []
    for wait in ("4d", "30d", "1s"):
        (hit,) = await game.recall("odo", "coins lighthouse", player="ann")
        told.append((hit["clarity"], hit["text"]))
        await game.advance(wait)
    fuzzy, trace = "Ann talked to me about the lighthouse.", "There was something to do with Ann."
    assert told == [("clear", LINE), ("fuzzy", fuzzy), ("trace", trace)]


async def test_the_request_beats_the_player_who_beats_the_world(game):
    await say_and_wait(game, "30d")

    async def is_verbatim(**fields):
        return (await game.recall("odo", "coins lighthouse", player="ann", **fields))[0]["text"] == LINE

    await game.put("", rules={"memory_mode": "verbatim"})
    assert await is_verbatim()
    await game.put("/players/ann", memory_mode="human")
    assert (await is_verbatim(), await is_verbatim(mode="verbatim")) == (False, True)
    await game.put("/players/ann", memory_mode="verbatim")
    reply = await game.talk("odo", "Where are the forty coins buried?")
    assert (LINE in words(reply), reply["telling"]["mode"]) == (True, "verbatim")


async def test_asking_lifts_a_trace_to_its_topic_and_the_reply_logs_it(game):
    await say_and_wait(game, "14d")
    reply = await game.talk("odo", "Where are the coins buried?")
    assert "about coins" in words(reply)
    assert not any(detail in str(reply) for detail in ("Zed", "forty", "lighthouse"))
    assert reply["telling"] == {
        "mode": "human",
        "clear": 0,
        "fuzzy": 1,
        "trace": 0,
        "highest_retention": 0.135,
    }


async def test_a_trace_comes_up_once_a_week_without_apology(game):
    await say_and_wait(game, "30d")
    traces = []
    for remark, wait in (
        ("Buried coins are rare.", "167h"),
        ("Coins get buried here.", "1h"),
        ("Lighthouse coins, buried!", "1s"),
    ):
        reply = await game.talk("odo", remark)
        traces.append([hit["clarity"] for hit in reply["recalled"] if hit["event"] == "line"])
        assert "sorry" not in words(reply).lower()
        for said in await game.recall("odo", remark, mode="verbatim"):
            if said["text"] == remark:
                await game.http.delete(f"{game.base}/npcs/odo/memories/{said['id']}")
        await game.advance(wait)
    assert traces == [["trace"], [], ["trace"]]


async def test_taking_a_memory_up_refreshes_it_and_passing_over_it_hardly_does(game):
    await game.event("gift", "ann", "odo", id="e1", object="a brass lantern")
    await game.advance("5d")
    await game.talk("odo", "Do you remember the brass lantern?")
    await game.talk("odo", "Never mind.")
    passed = await game.memory("odo", "e1")
    await game.talk("odo", "Do you still have the brass lantern?")
    await game.talk("odo", "A fine lantern.")
    taken = await game.memory("odo", "e1")
    assert [(each["mentions"], each["clarity"]) for each in (passed, taken)] == [
        (0.05, "fuzzy"),
        (0.55, "clear"),
    ]


async def test_repeated_lines_show_once_in_human_mode(game):
    await game.send(*[{"kind": "say", "actor": "ann", "target": "odo", "text": LINE}] * 3)
    assert [len(await game.recall("odo", "coins", mode=mode)) for mode in ("human", "verbatim")] == [1, 3]


async def test_mood_colours_fuzzy_memories_only_with_the_trait_and_the_record_stays_true(game):
    await game.put("/npcs/odo", name="Odo", traits={"distortion": True})
    for npc in ("odo", "mira"):
        await game.event("gift", "ann", npc, id=npc, object="a lantern")
    await game.advance("5d")

    async def told(npc):
        hit = (await game.recall(npc, "gave lantern"))[0]
        return hit["text"], hit["distorted"]

    assert await told("odo") == ("Ann gave me a gift.", False)
    for npc in ("odo", "mira"):
        await game.event("attack", "cy", npc)
    assert await told("odo") == ("Ann gave me a gift, and it left a bad taste.", True)
    assert await told("mira") == ("Ann gave me a gift.", False)
    assert (await game.memory("odo", "odo"))["text"] == "Ann gave me a lantern."
    await game.advance("2d")
    assert not (await told("odo"))[1]


async def test_only_the_forgetful_forget_and_never_what_matters(game):
    await game.put("/npcs/odo", name="Odo", traits={"forgetful": True})
    lines = {
        "name": "My name is Annika.",
        "secret": "Don't tell anyone about my limp.",
        "plain": "The ferry leaves at dawn.",
    }
    for npc in ("odo", "mira"):
        await game.event("rescue", "ann", npc, id=f"{npc}-rescue")
        await game.send(
            *(
                {"id": f"{npc}-{key}", "kind": "say", "actor": "ann", "target": npc, "text": text}
                for key, text in lines.items()
            )
        )
    await game.advance("10d")
    for npc in ("odo", "mira"):
        await game.send(*[{"kind": "say", "actor": "ann", "target": npc, "text": "Hm."}] * 60)

    async def still_held(npc):
        return [
            query
            for query in ("Annika", "limp", "ferry", "rescued")
            if await game.recall(npc, query, mode="verbatim")
        ]

    assert await still_held("odo") == ["Annika", "limp", "rescued"]
    assert await still_held("mira") == ["Annika", "limp", "ferry", "rescued"]
    assert "sorry" not in words(await game.talk("odo", "When does the ferry leave?")).lower()
