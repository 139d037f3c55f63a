"""Promises made in speech. The village starts on Monday 2 March, at 08:00."""

import pytest

from support.game import words


async def promises(game):
    return await game.everything("/npcs/odo/promises")


@pytest.mark.parametrize(
    ("texts", "day"),
    [
        (("I'll be back tonight.", "我今晚再来。"), "03-02"),
        (("I'll be back tomorrow.", "明天再来"), "03-03"),
        (
            ("I'll come the day after tomorrow.", "我后天再来。", "I will return in two days.", "两天后再来"),
            "03-04",
        ),
        (("I'll be back on Friday.", "我周五再来。"), "03-06"),
        (("I'll be back on Monday.", "I'll be back in a week."), "03-09"),
        (("I'll be back next Wednesday.", "我下周三再来。"), "03-11"),
        (("I'll be back next week.", "我下周再来。"), "03-15"),
        (("I'll be back on the 20th.", "I'll be back on March 20.", "我3月20日再来。"), "03-20"),
        (("I'll be back in a few days.", "过几天再来"), "03-08"),
    ],
)
async def test_it_is_due_at_the_end_of_the_day_that_it_names(game, texts, day):
    for text in texts:
        await game.talk("odo", text)
    assert [promise["due"] for promise in await promises(game)] == [f"2026-{day}T23:59:59.999+00:00"] * len(
        texts
    )


async def test_it_is_dated_from_when_it_was_said_in_the_worlds_time_zone(game):
    await game.put("", timezone="Asia/Shanghai")
    await game.advance("1d")
    await game.event("say", "ann", "odo", text="I'll be back tomorrow.", at="2026-03-02T20:30:00+00:00")
    assert (await promises(game))[0]["due"] == "2026-03-04T23:59:59.999+08:00"


async def test_tomorrow_is_a_day_of_the_players_life(game):
    await game.put("", rules={"player_day": "2h"})
    await game.talk("odo", "I'll be back tomorrow.")
    assert (await promises(game))[0]["due"] == "2026-03-02T11:59:59.999+00:00"
    await game.advance("3h")
    await game.event("greet", "ann", "odo")
    assert await game.trust("odo") == 38


@pytest.mark.parametrize(
    ("text", "visit", "status"),
    [
        ("I'll be back on Friday.", "2d", "broken"),
        ("I'll be back by Friday.", "2d", "kept"),
        ("I'll be back tonight.", "1m", "broken"),
        ("I'll be back tonight.", "10h", "kept"),
    ],
)
async def test_only_a_visit_on_the_promised_day_keeps_it(game, text, visit, status):
    await game.talk("odo", text)
    await game.advance(visit)
    await game.talk("odo", "Hello.")
    await game.advance("5d")
    assert [(each["promise"]["status"], bool(each["reason"])) for each in await game.outputs("promise")] == [
        ("open", True),
        (status, True),
    ]


async def test_saying_it_ten_times_earns_once_and_repeats_count_less(game):
    for _ in range(2):
        for _ in range(10):
            await game.talk("odo", "I'll be back tomorrow.")
        await game.advance("1d")
        await game.event("greet", "ann", "odo")
    first, second = (each["trust_change"] for each in await game.outputs("bond"))
    assert first == 8 > second > 0


async def test_calling_it_off_beforehand_costs_nothing(game):
    await game.talk("odo", "I'll be back tomorrow.")
    await game.talk("odo", "I can't come tomorrow.")
    await game.advance("2d")
    assert ((await promises(game))[0]["status"], await game.trust("odo")) == ("released", 30)


async def test_agreeing_to_a_day_is_the_npcs_own_promise_which_the_game_settles(game):
    await game.put("/npcs/odo/bonds/ann", trust=60)
    await game.talk("odo", "Could you mend my boots by Friday?", id="boots")
    await game.talk("odo", "Nice weather.", id="idle")
    (promise,) = await promises(game)
    assert (promise["by"], promise["to"], promise["spoken"]) == ("odo", "ann", "deed")
    await game.event("promise_kept", promise="boots")
    assert ((await promises(game))[0]["status"], await game.trust("odo")) == ("kept", 60)
    refusal = await game.refused(
        "POST", "/events", {"events": [{"id": "x", "kind": "promise_kept", "promise": "idle"}]}
    )
    assert "a line that made a promise" in refusal["events[0].promise"]


async def test_an_open_one_does_not_fade_and_can_be_asked_for(game):
    await game.talk("odo", "I'll bring you a lantern next month.")
    await game.advance("25d")
    assert "lantern" in words(await game.talk("odo", "What did I promise?"))


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("What did I promise you?", "coal"),
        ("Do you remember what I promised you?", "coal"),
        ("我答应过你什么？", "coal"),
        ("你还记得我答应过你什么吗？", "coal"),
        ("我跟你保证过什么？", "coal"),
        ("Have I made you any promises?", "coal"),
        ("Did you make me a promise?", "I promised you to keep a matter quiet"),
        ("What did you promise me?", "I promised you to keep a matter quiet"),
        ("你答应过我什么？", "I promised you to keep a matter quiet"),
    ],
)
async def test_each_side_s_promise_is_told_when_asked_for_and_a_secret_is_none(real_game, question, told):
    await real_game.talk("odo", "I'll bring you coal tomorrow.")
    await real_game.talk("odo", "Don't tell anyone, but I owe the guild a lot of money.")
    assert [each["is_silence"] for each in await promises(real_game)] == [False, True]
    reply = words(await real_game.talk("odo", question))
    assert told in reply and "guild" not in reply


@pytest.mark.parametrize(
    ("said_after", "text", "back_after"),
    [
        ("1s", "I'll be back in an hour.", "20m"),
        ("950m", "I'll be back in an hour.", "1h"),
        ("17h", "I'll be back in the morning.", "8h"),
    ],
)
async def test_whoever_keeps_their_word_around_midnight_or_within_the_hour_has_kept_it(
    game, said_after, text, back_after
):
    await game.advance(said_after)
    await game.talk("odo", text)
    await game.advance(back_after)
    await game.talk("odo", "Hello.")
    assert await game.trust("odo") == 38


async def test_coming_back_earns_trust_once_a_day(game):
    for _ in range(10):
        await game.talk("odo", "I'll be back today.")
        await game.advance("40m")
        await game.talk("odo", "Hello.")
    assert await game.trust("odo") == 38


@pytest.mark.parametrize(
    "line",
    [
        {"text": "I promise I'll bring you the rope tomorrow."},
        {"text": "Tomorrow.", "reading": {"acts": ["promise"], "when": "tomorrow"}},
        {"text": "Could you please mend my boots by tomorrow?", "reply": True},
    ],
)
async def test_a_line_and_the_keeping_of_its_promise_may_share_a_batch(game, line):
    said = {"id": "word", "kind": "say", "actor": "ann", "target": "odo"} | line
    kept = {"id": "kept", "kind": "promise_kept", "promise": "word"}
    await (apart := game.other_world("apart")).found_village()
    for each in (game, apart):
        await each.put("/npcs/odo/bonds/ann", trust=80)
    await apart.send(said)
    await apart.send(kept)
    await game.send(said, kept)
    assert [each["status"] for each in await promises(game)] == ["kept"]
    assert await game.state() == await apart.state()


async def test_a_line_that_promised_nothing_cannot_be_kept_in_its_own_batch_either(game):
    said = {"id": "word", "kind": "say", "actor": "ann", "target": "odo", "text": "Nice weather."}
    events = [said, {"id": "kept", "kind": "promise_kept", "promise": "word"}]
    assert "events[1].promise" in await game.refused("POST", "/events", {"events": events})
    assert await game.memories("odo") == []
