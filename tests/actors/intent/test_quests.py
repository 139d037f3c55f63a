"""Steps that an NPC asks of a player."""

import pytest

from support.game import words
from support.plans import RICH, codes, deeds, planner, step_of

REWARD = {"name": "give_gold", "args": {"amount": 5}}
HERBS = {
    "id": "herbs",
    "do": {"kind": "gift", "object": "moonleaf"},
    "quest": {"within": "3d", "reward": REWARD},
    "meets_want": True,
}
YES = {"acts": ["agreement"]}


async def asked(game, step=HERBS, *others, player="ann"):
    await planner(game, step, *others)
    await game.put(f"/npcs/odo/bonds/{player}", trust=50)
    return await game.talk("odo", "Hello!", player=player)


async def accepted(game, *steps):
    await asked(game, *steps)
    await game.talk("odo", "Yes.", reading=YES)
    (promise,) = await game.everything("/npcs/odo/promises")
    return promise


async def statuses(game):
    return [each["status"] for each in await game.outputs("quest")]


async def test_it_asks_only_one_whom_it_trusts(game):
    assert "if you gave me moonleaf" in words(await asked(game))
    for line in ("Hello!", "Is there anything I can do for you?"):
        assert "moonleaf" not in words(await game.talk("odo", line, player="cy"))
    await game.advance("20d")
    assert await deeds(game) == [] and await statuses(game) == ["offered"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Sure.", "accepted"),
        ("You can count on me.", "accepted"),
        ("I'll go and pick some now.", "accepted"),
        ("好的。", "accepted"),
        ("行，交给我吧。", "accepted"),
        ("No.", "declined"),
        ("Sorry, I haven't the time.", "declined"),
        ("Let me think about it.", "declined"),
        ("不行，我没空。", "declined"),
        ("Where does it grow?", "offered"),
    ],
)
async def test_the_answer_is_given_in_words(real_game, line, status):
    await asked(real_game)
    await real_game.talk("odo", line)
    assert (await step_of(real_game, "herbs"))["players"] == {"ann": status}
    assert len(await real_game.everything("/npcs/odo/promises")) == (status == "accepted")


async def test_a_yes_to_something_else_takes_on_nothing(game):
    await asked(game)
    await game.talk("odo", "Is it raining?", reading={"acts": ["question"]})
    await game.talk("odo", "Yes.", reading=YES)
    assert await statuses(game) == ["offered"]
    await game.talk("odo", "I'll do it.", reading={"acts": ["promise"], "move": "accept"})
    assert await statuses(game) == ["offered", "accepted"]


async def test_the_games_event_meets_it_and_is_rewarded_once(game):
    feast = {"id": "feast", "do": {"kind": "gift", "target": "mira"}, "after": "herbs"}
    promise = await accepted(game, HERBS | {"meets_want": False}, feast)
    assert (promise["by"], promise["due"]) == ("ann", "2026-03-05T08:00:00+00:00")
    await game.event("gift", "ann", "odo", object="a turnip")
    await game.event("gift", "cy", "odo", object="moonleaf")
    assert await statuses(game) == ["offered", "accepted"]
    for _ in range(2):
        await game.event("gift", "ann", "odo", object="a bunch of moonleaf")
    (thanks,) = await game.outputs("message")
    assert (thanks["player"], thanks["action"], thanks["args"]) == ("ann", "give_gold", {"amount": 5})
    assert (await game.everything("/npcs/odo/promises"))[0]["status"] == "kept"
    await game.advance("1d")
    assert await deeds(game, "step") == [("feast",)]


async def test_a_bark_at_the_deed_is_the_thanks(game):
    await accepted(game, HERBS | {"quest": {"thanks": "Bless you, {name}.", "reward": REWARD}})
    (result,) = (await game.event("gift", "ann", "odo", object="moonleaf", reply=True))["results"]
    assert (words(result["reply"]), result["reply"]["action"]) == ("Bless you, Ann.", "give_gold")
    assert await game.outputs("message") == [] and (await game.get("/npcs/odo/mind"))["wants"] == []


async def test_any_wolf_will_do_and_the_game_may_also_say_that_it_is_done(game):
    hunt = {"id": "hunt", "do": {"kind": "death", "target": "wolf"}, "quest": {}, "times": 2}
    await accepted(game, hunt)
    await game.event(
        "death", "ann", {"id": "w88", "name": "a grey wolf", "type": "entity"}, witnesses=["odo"]
    )
    await game.advance("4d")
    await game.talk("odo", "Any work?", reading={"acts": ["question"], "move": "errand"})
    await game.talk("odo", "Yes.", reading=YES)
    await game.event("promise_kept", promise=(await game.outputs("quest"))[-1]["promise"])
    assert await statuses(game) == ["offered", "accepted", "done"] * 2
    assert (await step_of(game, "hunt"))["status"] == "done"


async def test_it_remembers_being_let_down_and_asks_someone_else(game):
    await accepted(game)
    assert "moonleaf" not in words(await asked(game, player="cy"))
    before = await game.trust("odo")
    await game.advance("73h")
    assert (await statuses(game))[-1] == "failed" and await game.trust("odo") == before - 12
    reply = await game.talk("odo", "Hello!")
    assert "promised me help with moonleaf" in words(reply) and "stood_up_asks" in codes(reply)
    assert "moonleaf" in words(await game.talk("odo", "Hello!", player="cy"))


async def test_a_day_that_the_player_names_is_the_one(game):
    await asked(game)
    await game.talk("odo", "I'll bring it tomorrow.", reading={"acts": ["promise"]})
    held = [each for each in await game.everything("/npcs/odo/promises") if each["status"] == "open"]
    assert [each["due"][:16] for each in held] == ["2026-03-03T23:59"]


async def test_nobody_is_held_to_a_quest_whose_want_has_ended(game):
    await accepted(game)
    await planner(game, HERBS, intent={"turning_points": [{"want": RICH, "on": {"kind": "rescue"}}]})
    await game.event("rescue", "cy", "odo")
    before = await game.trust("odo")
    await game.advance("3d1h")
    assert (await statuses(game))[-1] == "released" and await game.trust("odo") == before


@pytest.mark.parametrize(
    "line",
    [
        "I'll be back tomorrow.",
        "我明天再来。",
        "Here, have an apple.",
        "Yes, it's cold today.",
        "Yes, I heard about that.",
    ],
)
async def test_a_line_about_something_else_takes_on_nothing(real_game, line):
    await asked(real_game)
    await real_game.talk("odo", line)
    assert "accepted" not in await statuses(real_game)


async def test_no_other_player_hears_of_it(game):
    await accepted(game)
    await game.advance("1h")
    assert "Ann" not in words(await game.talk("odo", "What is the news?", player="cy"))
    assert await game.recall("odo", "promised help with moonleaf", player="cy") == []


async def test_one_done_late_is_paid_once_and_frees_whoever_had_taken_it_over(game):
    step = HERBS | {"meets_want": False}
    await accepted(game, step)
    await game.advance("4d")
    await asked(game, step, player="cy")
    await game.talk("odo", "Yes.", player="cy", reading=YES)
    for player in ("ann", "cy"):
        await game.event("gift", player, "odo", object="moonleaf")
    assert (await step_of(game, "herbs"))["players"] == {"ann": "done", "cy": "released"}
    assert [each["player"] for each in await game.outputs("message") if each["action"]] == ["ann"]


async def test_one_player_finishing_leaves_it_open_to_the_next(game):
    step = HERBS | {"times": 2}
    await accepted(game, step)
    await asked(game, step, player="cy")
    await game.event(
        "gift", "ann", "odo", object="bread", text="gave {target} bread, having found no moonleaf"
    )
    await game.event("gift", "ann", "odo", object="moonleaf")
    await game.talk("odo", "Yes.", player="cy", reading=YES)
    assert await statuses(game) == ["offered", "accepted", "offered", "done", "accepted"]
