"""Hidden beliefs move on evidence alone, and show only in attitude."""

import json
import random

import pytest

from support.companions import EVERYTHING, HEIR, keepsake, make_companion, story, with_model

IDLE = ["Hello!", "Lovely weather today.", "You are wonderful.", "Thank you.", "How are you?", "Goodbye."]


async def belief(game, player="ann"):
    return (await game.get(f"/npcs/mira/beliefs/{player}"))["items"][0]["value"]


async def test_it_stays_put_through_a_hundred_idle_chats_and_moves_on_evidence(game):
    await make_companion(game, beliefs={"heir": HEIR})
    dice = random.Random(3)
    for _ in range(100):
        await game.talk("mira", dice.choice(IDLE))
        await game.advance(dice.choice(["5m", "1d", "4d"]))
    assert await belief(game) == 20
    await game.talk("mira", "I would never keep the light.")
    assert await belief(game) == 20
    for line in ("I will keep the light.", "Let me keep the light for you."):
        await game.talk("mira", line)
    assert await belief(game) == 40
    await game.event("rescue", "ann", "odo", witnesses=["mira"], id="seen")
    (held,) = (await game.get("/npcs/mira/beliefs/ann"))["items"]
    assert (held["value"], held["reasons"][-1]["event"]) == (75, "seen")
    assert await belief(game, "cy") == 20


async def test_what_it_never_learned_is_no_evidence_and_hearsay_counts_for_less(game):
    await make_companion(game, beliefs={"heir": HEIR})
    await game.event("rescue", "cy", "odo", privacy="sealed")
    await game.event("rescue", "ann", "bram")
    assert await belief(game) == 20
    await game.advance("5d")
    assert 20 < await belief(game) < 55 and await belief(game, "cy") == 20


async def test_it_shows_in_attitude_and_in_nothing_that_a_player_can_read(tmp_path, endpoint):
    async with with_model(tmp_path, endpoint) as game:
        await game.found_village()
        await make_companion(game, **EVERYTHING | {"beliefs": {"zqheir": HEIR | {"start": 53.37}}})
        assert (await game.talk("mira", "Nice weather."))["manner"] == "plain"
        await game.talk("mira", "I will keep the light.")
        assert (await game.talk("mira", "What do you think of me?"))["manner"] == "warm"
        assert await belief(game) == 73.37
        await game.advance("1d")
        readable = [
            await game.outputs(),
            await game.brief("mira", "Am I the one?"),
            await game.get("/npcs/mira/diary"),
            await game.get("/npcs/mira/mind", player="ann"),
            await game.get("/npcs/mira/arcs/ann"),
            await game.get("/players/ann/export"),
            await game.memories("mira"),
            await game.bond("mira"),
            await story(game),
            [await keepsake(game, format) for format in ("json", "html", "text")],
            endpoint.prompts,
        ]
    assert [mark for mark in ("zqheir", "73.37", "53.37") if mark in json.dumps(readable)] == []


@pytest.mark.parametrize(
    ("when", "says"),
    [
        ({"familiarity": {"min": 50}}, "never time"),
        ({"after": "30d", "acts": "greeting"}, "never time"),
        ({"happens": {"kind": "rescu"}}, "Did you mean 'rescue'"),
        ({"says": "light", "belief": {"hier": {"min": 1}}}, "Did you mean 'heir'"),
    ],
)
async def test_time_as_evidence_and_unknown_names_are_refused(game, when, says):
    companion = {"beliefs": {"heir": {"evidence": [{"when": when, "change": 5}]}}}
    assert says in (await game.refused("PUT", "/npcs/mira", {"name": "Mira", "companion": companion}))[""]


async def test_a_deed_counts_for_its_doer_and_words_once_a_day(game):
    evidence = [
        {"when": {"happens": {"kind": "rescue"}}, "change": 30},
        {"when": {"happens": {"kind": "attack", "player_is": "target"}}, "change": 1},
        {"when": {"says": "mind the bees"}, "change": 10},
    ]
    await make_companion(game, beliefs={"heir": {"start": 0, "evidence": evidence}})
    await game.event("rescue", "mira", "ann")
    await game.talk("mira", "Who will mind the bees?")
    await game.event("attack", "cy", "ann", witnesses=["mira"])
    assert (await belief(game), await belief(game, "cy")) == (1, 0)
    for line in ("I will mind the bees.", "ok I will mind the bees"):
        await game.talk("mira", line)
    assert await belief(game) == 11
    await game.advance("1d")
    await game.talk("mira", "I shall mind the bees again.")
    assert await belief(game) == 21
