import pytest


async def test_a_stranger_has_the_starting_values(game):
    assert await game.bond("bram", "nobody") == {
        "trust": 30,
        "affection": 20,
        "familiarity": 0,
        "reasons": [],
    }


async def test_the_game_can_set_a_bond(game):
    bond = await game.put("/npcs/bram/bonds/ann", trust=80)
    assert (bond["trust"], bond["affection"], bond["reasons"][-1]["code"]) == (80, 20, "set")
    assert await game.bond("bram") == bond


async def test_deeds_have_diminishing_returns(game):
    for _ in range(3):
        await game.event("help", "ann", "odo")
    assert [each["trust_change"] for each in await game.outputs("bond")] == [5, 3.33, 2.5]


async def test_a_betrayal_caps_trust_for_good(game):
    await game.event("betray", "ann", "odo")
    for _ in range(6):
        await game.event("rescue", "ann", "odo")
    assert await game.trust("odo") == 50


async def make_a_regular(game):
    """Only someone who is missed pays for an absence."""
    await game.put("/npcs/odo/bonds/ann", familiarity=20)


@pytest.mark.parametrize(("away", "trust"), [("3d", 30), ("95h", 30), ("4d", 28), ("10d", 16), ("400d", 10)])
async def test_absence(game, away, trust):
    await make_a_regular(game)
    await game.event("greet", "ann", "odo")
    await game.advance(away)
    assert await game.trust("odo") == trust
    await game.event("greet", "ann", "odo")
    await game.advance("3d")
    assert await game.trust("odo") == trust


async def test_absence_spares_the_unmet_the_earned_and_what_is_under_the_floor(game):
    await game.event("rescue", "ann", "bram")
    await game.event("attack", "cy", "odo")
    await game.advance("2d")
    by_hearsay = await game.trust("mira")
    await game.advance("200d")
    assert (await game.trust("bram"), await game.trust("odo", "cy")) == (10 + 30, 8)
    assert await game.trust("mira") == by_hearsay > 30


async def test_a_change_of_rules_does_not_rewrite_past_absence(game):
    await make_a_regular(game)
    await game.event("greet", "ann", "odo")
    await game.advance("5d")
    await game.put("", rules={"absence": {"daily_loss": 5}})
    await game.advance("1d")
    assert await game.trust("odo") == 30 - 2 * 2 - 5


async def test_player_day_scales_absence_and_visits(game):
    await make_a_regular(game)
    await game.put("", rules={"player_day": "10d"})
    await game.event("greet", "ann", "odo")
    await game.advance("4h")
    assert len(await game.memories("odo", tier="session")) == 1
    await game.advance("40d")
    assert await game.trust("odo") == 28


async def test_talk_is_capped_for_each_local_day(game):
    for number in range(8):
        await game.talk("odo", f"The harvest in valley {number} was plentiful.")
        await game.talk("odo", "You are so kind.")
    bond = await game.bond("odo")
    assert (bond["trust"], bond["affection"]) == (33, 23)
    await game.advance("16h")
    await game.talk("odo", "The river froze over near the mill.")
    assert await game.trust("odo") == 34


async def test_contempt_costs_trust_and_disagreement_does_not(game):
    await game.talk("odo", "I disagree.")
    assert await game.trust("odo") == 30
    await game.talk("odo", "You are a fool.")
    assert await game.trust("odo") == 28


async def promise(game):
    await game.event(
        "promise", "ann", "odo", id="p", text="promised {target} a horse", due="2026-03-03T08:00:00"
    )


async def statuses(game):
    return (await game.get("/npcs/odo/promises"))["items"][0]["status"], (await game.memory("odo", "p"))[
        "status"
    ]


async def test_a_kept_promise(game):
    await promise(game)
    assert (await game.memory("odo", "p"))["tier"] == "long_term"
    await game.advance("1d")
    assert await statuses(game) == ("open", "open")
    await game.event("promise_kept", promise="p")
    await game.event("promise_kept", promise="p")
    assert (await statuses(game), await game.trust("odo")) == (("kept", "kept"), 38)


async def test_a_broken_promise_and_its_excuse(game):
    await promise(game)
    await game.advance("1d1s")
    assert (await statuses(game), await game.trust("odo")) == (("broken", "broken"), 18)
    await game.event("promise_excused", "ann", "odo", promise="p")
    assert (await statuses(game), await game.trust("odo")) == (("excused", "excused"), 30)
    assert [each["promise"]["status"] for each in await game.outputs("promise")] == [
        "open",
        "broken",
        "excused",
    ]


async def test_a_released_promise_never_breaks(game):
    await promise(game)
    await game.event("promise_released", promise="p", id="r")
    await game.advance("2d")
    assert (await statuses(game), await game.trust("odo")) == (("released", "released"), 30)


async def test_a_due_date_means_the_end_of_that_day_and_keeping_it_late_earns_nothing(game):
    await game.event("promise", "ann", "odo", id="p", due="2026-03-03")
    await game.post("/clock/advance", to="2026-03-03T23:59:59")
    assert await statuses(game) == ("open", "open")
    await game.advance("1s")
    await game.event("promise_kept", promise="p", witnesses=["bram"])
    assert await statuses(game) == ("kept", "kept")
    assert (await game.trust("odo"), await game.trust("bram")) == (18, 30)


async def test_a_private_promise_is_settled_in_private(game):
    await game.event("promise", "ann", "bram", id="p", privacy="sealed")
    await game.event("promise_kept", promise="p")
    await game.advance("3d")
    assert await game.recall("bram", "kept a promise", player="cy") == await game.memories("mira") == []


async def test_an_excuse_does_not_end_an_absence_and_a_jest_costs_nothing(game):
    await make_a_regular(game)
    await game.event("promise", "ann", "odo", id="p", due="2026-03-03", intensity=0)
    await game.advance("3d")
    await game.event("promise_excused", promise="p")
    await game.advance("2d")
    assert await game.trust("odo") == 26


async def test_grave_news_cannot_be_farmed_for_trust(game):
    for number in range(20):
        await game.talk("odo", f"My mother died {number} days ago.")
    assert 33 < await game.trust("odo") < 50
