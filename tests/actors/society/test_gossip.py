import pytest


async def chain_of(game, length, closeness=1.0, **traits):
    npcs = [
        {
            "id": f"n{place}",
            "name": f"N{place}",
            "traits": traits,
            "ties": {f"n{place + 1}": {"closeness": closeness}},
        }
        for place in range(length)
    ]
    await game.post("/npcs", npcs=npcs)


async def test_a_weighty_deed_reaches_a_sister_and_not_a_stranger(game):
    await game.event("rescue", "ann", "bram", id="e1")
    assert await game.memory("mira", "e1") is None
    await game.advance("1d")
    memory = await game.memory("mira", "e1")
    assert (memory["text"], memory["who"], memory["whom"]) == (
        "Ann rescued Bram, or so Bram says.",
        "ann",
        "bram",
    )
    assert (memory["source"]["how"], memory["source"]["chain"]) == ("heard", ["bram"])
    assert 30 < await game.trust("mira") < await game.trust("bram")
    assert await game.memories("odo") == []


async def test_closer_ties_hear_more_often_and_sooner(game):
    pairs = range(60)
    for closeness in (0.9, 0.4):
        tellers = [
            {"id": f"t{closeness}-{n}", "name": "T", "ties": {f"l{closeness}-{n}": {"closeness": closeness}}}
            for n in pairs
        ]
        await game.post("/npcs", npcs=tellers + [{"id": f"l{closeness}-{n}", "name": "L"} for n in pairs])
        await game.send(*({"kind": "rescue", "actor": "ann", "target": teller["id"]} for teller in tellers))

    async def told(closeness):
        return sum([bool(await game.memories(f"l{closeness}-{n}")) for n in pairs])

    await game.advance("1d")
    close, distant_soon = await told(0.9), await told(0.4)
    await game.advance("10d")
    assert close >= 58
    assert distant_soon < await told(0.4) < 45


async def test_confidence_falls_with_each_hop_and_rumours_end(game):
    await chain_of(game, 8, talkativeness=1)
    await game.event("death", "ann", "odo", id="e1", witnesses=["n0"])
    await game.advance("10d")
    heard = [memory for place in range(1, 8) if (memory := await game.memory(f"n{place}", "e1"))]
    confidences = [memory["source"]["confidence"] for memory in heard]
    assert 2 <= len(heard) <= 4
    assert confidences == sorted(set(confidences), reverse=True)
    assert heard[1]["source"]["chain"] == ["n0", "n1"]


@pytest.mark.parametrize(
    ("setup", "event", "travels"),
    [
        ({}, {}, True),
        ({"closeness": 0}, {}, False),
        ({"talkativeness": 0}, {}, False),
        ({}, {"kind": "greet"}, False),
        ({"discretion": 0}, {"privacy": "sealed"}, False),
        ({}, {"privacy": "confided"}, False),
        ({"discretion": 0}, {"privacy": "confided"}, True),
        ({"discretion": 0, "closeness": 0.79}, {"privacy": "confided"}, False),
        ({}, {"kind": "steal", "actor": "n0", "target": "ann"}, False),
    ],
)
async def test_what_travels(game, setup, event, travels):
    await chain_of(game, 2, **setup)
    await game.send({"kind": "rescue", "actor": "ann", "target": "n0"} | event)
    await game.advance("10d")
    assert bool(await game.memories("n1")) == travels


async def test_a_story_heard_twice_is_one_firmer_memory(game):
    await game.put("/npcs/odo", name="Odo", ties={"mira": {"closeness": 1}})
    await game.event("rescue", "ann", "bram", id="twice", witnesses=["odo"])
    await game.event("rescue", "cy", "bram", id="once")
    await game.advance("2d")
    twice, once = await game.memories("mira")
    assert once["source"]["confidence"] < twice["source"]["confidence"] < 1


async def test_the_dead_tell_nothing(game):
    await game.event("rescue", "ann", "bram")
    await game.event("death", None, "bram")
    await game.advance("2d")
    assert await game.memories("mira") == []


async def test_an_echo_of_one_witness_adds_less_than_another_witness(game):
    close = {"closeness": 1}
    tellers = [
        {"id": who, "name": who, "ties": {"odo": close}, "traits": {"talkativeness": 1}} for who in ("a", "b")
    ]
    await game.post("/npcs", npcs=[*tellers, {"id": "w", "name": "W", "ties": {"a": close, "b": close}}])
    await game.post("/npcs", npcs=[{"id": f"w{who}", "name": "W", "ties": {who: close}} for who in "ab"])
    await game.event("rescue", "ann", "cy", id="echo", witnesses=["w"])
    await game.event("rescue", "cy", "ann", id="two", witnesses=["wa", "wb"])
    await game.advance("1d")
    echo, two = [(await game.knowers(event))["odo"] for event in ("echo", "two")]
    assert {echo["teller"], *echo["also_from"]} == {two["teller"], *two["also_from"]} == {"a", "b"}
    assert echo["confidence"] < two["confidence"]


async def test_a_distrusted_teller_is_believed_less(game):
    await game.event("rescue", "ann", "bram", id="trusted")
    await game.advance("1d")
    await game.put("/npcs/mira/bonds/bram", trust=0)
    await game.event("rescue", "cy", "bram", id="distrusted")
    await game.advance("1d")
    assert [each["source"]["confidence"] for each in await game.memories("mira")] == [0.765, 0.51]


async def test_daily_tellings_are_bounded_and_go_to_the_closest_npcs(game):
    ties = {f"n{place}": {"closeness": 1 - place / 100} for place in range(5)} | {"cy": {"closeness": 1}}
    await game.post("/npcs", npcs=[{"id": who, "name": who} for who in ties if who != "cy"])
    await game.put("/npcs/odo", name="Odo", ties=ties, rules={"society": {"daily_tellings": 2}})
    await game.event("rescue", "ann", "odo", id="e1")
    await game.advance("5d")
    assert set(await game.knowers("e1")) == {"odo", "n0", "n1"}


async def test_nobody_passes_on_what_touches_their_own_secret(game):
    secret = {"about": "the old mill", "truth": "I burned it."}
    await game.put("/npcs/bram", name="Bram", intent={"secrets": [secret]})
    await game.event("rescue", "ann", "bram", id="e1", text="dragged {target} from the old mill")
    await game.advance("5d")
    assert set(await game.knowers("e1")) == {"bram"}


@pytest.mark.parametrize("hush", ["cut", "forget"])
async def test_a_witness_can_be_hushed_before_it_tells(game, hush):
    await game.event("steal", "ann", "odo", id="e1", witnesses=["bram"])
    if hush == "cut":
        await game.put("/npcs/bram/ties/mira", closeness=0)
        await game.event("gift", "mira", "bram")
        assert (await game.get("/npcs/bram"))["ties"]["mira"]["closeness"] == 0
    else:
        await game.http.delete(f"{game.base}/npcs/bram/memories/{(await game.memory('bram', 'e1'))['id']}")
    await game.advance("5d")
    assert await game.memory("mira", "e1") is None
