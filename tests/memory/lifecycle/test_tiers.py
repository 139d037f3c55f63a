from collections import Counter


async def tiers(game, npc="odo"):
    return Counter(memory["tier"] for memory in await game.memories(npc) if memory["kind"] != "summary")


async def test_working_memory_holds_the_last_16_exchanges_of_each_player(game):
    for number in range(17):
        await game.talk("odo", f"Line {number}", id=f"t{number}")
    await game.talk("odo", "Hello", player="cy")
    working = await game.memories("odo", tier="working", about="ann")
    assert [memory["event"] for memory in working if memory["who"] == "ann"] == [
        f"t{n}" for n in range(1, 17)
    ]
    assert await tiers(game) == {"working": 2 * 17, "session": 2}


async def test_a_visit_ends_after_30_idle_minutes(game):
    await game.event("gift", "ann", "odo")
    await game.advance("20m")
    await game.talk("odo", "The harvest was good in the south.", id="line")
    await game.advance("29m59s")
    assert await tiers(game) == {"session": 1, "working": 2}
    await game.advance("1s")
    assert await tiers(game) == {"recent": 1}
    (hit,) = await game.recall("odo", "harvest")
    assert (hit["type"], hit["tier"], hit["event"], hit["text"]) == (
        "line",
        "transcript",
        "line",
        "The harvest was good in the south.",
    )


async def test_a_farewell_ends_a_visit_at_once(game):
    await game.event("gift", "ann", "odo")
    await game.talk("odo", "Goodbye!")
    assert await tiers(game) == {"recent": 1}


async def test_what_matters_is_long_term_at_once_and_a_greeting_is_near_zero(game):
    for kind in ("greet", "promise", "attack", "betray"):
        await game.event(kind, "ann", "odo", id=kind)
    greeting, *weighty = await game.memories("odo")
    assert max(greeting["scores"].values()) < 0.05
    assert len(greeting["scores"]) == 5
    for memory in weighty:
        assert (memory["tier"], memory["reasons"][0]["code"]) == ("long_term", "kept")
        assert sum(score > 0.5 for score in memory["scores"].values()) >= 3


async def test_the_tenth_gift_is_not_novel_but_two_thefts_are_two_memories(game):
    await game.send(*[{"kind": "gift", "actor": "ann", "target": "odo", "object": "an apple"}] * 10)
    gifts = await game.memories("odo")
    assert gifts[0]["scores"]["novelty"] > 0.3 > 0.05 > gifts[-1]["scores"]["novelty"]
    await game.send(*[{"kind": "steal", "actor": "cy", "target": "odo"}] * 2)
    assert len(await game.memories("odo", tier="long_term")) == 2


async def test_wants_and_fears_make_an_event_relevant(game):
    await game.event("observe", id="e1", text="A fire was lit in the square.", audience="everyone")
    fearful, calm = await game.memory("bram", "e1"), await game.memory("odo", "e1")
    assert fearful["scores"]["relevance"] >= 0.7 > 0.1 > calm["scores"]["relevance"]
    assert fearful["tier"] == "recent"
