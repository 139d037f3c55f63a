"""A designer's conditions, limits and placeholders; and what is at stake in a bribe or in blackmail."""

import pytest

from support.game import words

BUYING = ["I'll take it.", "I want to buy that.", "Sold!"]
REQUEST = {"acts": ["request"]}


def with_lines(**conditions):
    return {"lines": [{"id": name, "text": name, "when": when} for name, when in conditions.items()]}


def line_of(reply):
    return reply["lines"][0]["id"]


async def test_like_is_met_by_meaning_and_by_the_nearest_examples_only(real_game):
    voice = with_lines(
        buy={"like": BUYING}, way={"like": ["How do I get to the mill?", "Which way is the mill?"]}
    )
    await real_game.put("/npcs/odo", name="Odo", voice=voice)
    lines = ("Fine, I'll buy it.", "Where's the mill?", "I won't take it.", "I'll think about it.", "Hello.")
    assert [line_of(await real_game.talk("odo", each)) for each in lines] == ["buy", "way", None, None, None]


async def test_like_moves_a_belief_and_works_on_words_alone_for_a_line_with_its_own_reading(game):
    evidence = [{"when": {"like": ["I will keep the light.", "I'll tend the lamp."]}, "change": 10}]
    companion = {"beliefs": {"heir": {"start": 0, "evidence": evidence}}}
    voice = with_lines(sure={"acts": "greeting", "belief": {"heir": {"min": 10}}})
    await game.put("/npcs/odo", name="Odo", companion=companion, voice=voice)
    await game.talk("odo", "The fish are biting.", reading={})
    assert line_of(await game.talk("odo", "Hello.", reading={"acts": ["greeting"]})) is None
    await game.talk("odo", "I will keep the light burning.", reading={})
    assert line_of(await game.talk("odo", "Hello.", reading={"acts": ["greeting"]})) == "sure"


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ({"fact": {"about": "axe", "key": "stock", "is": 3}}, True),
        ({"fact": {"about": "axe", "key": "stock", "is": 0}}, False),
        ({"fact": {"about": "axe", "key": "cursed"}}, False),
        ({"fact": {"key": "guild"}}, True),
        ({"place": ["inn", "forge"]}, True),
        ({"not": {"place": "forge"}}, False),
        ({"not": {"manner": "cold"}}, True),
        ({"any": [{"place": "inn"}, {"not": {"trust": {"min": 90}}}]}, True),
        ({"any": [{"place": "inn"}, {"trust": {"min": 90}}]}, False),
    ],
)
async def test_fact_place_not_and_any(game, when, holds):
    await game.put("/entities/axe", facts={"stock": 3, "cursed": False})
    npc = await game.put("/npcs/odo", name="Odo", place="forge", actions=[{"name": "act", "when": when}])
    assert {name: npc["actions"][0]["when"][name] is not None for name in when} == dict.fromkeys(when, True)
    await game.event(
        "observe",
        witnesses=["odo"],
        text="A badge.",
        facts=[{"about": "ann", "key": "guild", "value": "smiths"}],
    )
    assert ((await game.talk("odo", "Hello."))["action"] == "act") == holds


async def test_logic_that_is_empty_or_too_deep_is_refused(game):
    deep = {"place": "inn"}
    for _ in range(5):
        deep = {"not": deep}
    for when, why in (({"not": {}}, "is empty"), (deep, "nested over 4 deep")):
        faults = await game.refused(
            "PUT", "/npcs/odo", {"name": "Odo", "actions": [{"name": "a", "when": when}]}
        )
        assert why in str(faults)


async def test_once_and_cooldown_hold_for_each_player_and_args_come_back(game):
    actions = [
        {"name": "give", "args": {"item": "key"}, "once": True, "when": {"says": "key"}},
        {"name": "give", "args": {"item": "bread"}, "cooldown": "1d", "when": {"says": "bread"}},
    ]
    voice = {"lines": [{"id": "welcome", "text": "Welcome!", "once": True, "when": {"acts": "greeting"}}]}
    await game.put("/npcs/odo", name="Odo", actions=actions, voice=voice)

    async def visit(player="ann"):
        await game.put(f"/npcs/odo/bonds/{player}", trust=60)
        replies = [
            await game.talk("odo", f"Give me the {each}.", player, reading=REQUEST)
            for each in ("key", "bread")
        ]
        greeting = await game.talk("odo", "Hello.", player)
        return [(each["stance"], each["args"].get("item")) for each in replies], line_of(greeting)

    everything = ([("agree", "key"), ("agree", "bread")], "welcome")
    assert await visit() == everything
    assert await visit() == ([("refuse", None), ("refuse", None)], None)
    assert await visit("cy") == everything
    await game.advance("1d")
    assert await visit() == ([("refuse", None), ("agree", "bread")], None)


async def test_an_action_belongs_to_the_request_and_comes_once(real_game):
    action = {"name": "give_bread", "when": {"about": "bread", "situation": "request_granted"}}
    await real_game.put("/npcs/odo", name="Odo", actions=[action])
    lines = ("Could you give me some bread?", "Because my children are starving", "Because they are hungry.")
    assert [(await real_game.talk("odo", each))["action"] for each in lines] == [None, "give_bread", None]


async def test_an_unknown_placeholder_is_warned_of_and_spoken_as_it_stands(game):
    voice = {"lines": [{"id": "hi", "text": "Hello, {player}. I'm {me}.", "when": {"acts": "greeting"}}]}
    (warning,) = (await game.put("/npcs/odo", name="Odo", voice=voice))["warnings"]
    assert warning.startswith("The line 'hi' holds {player}")
    assert (await game.post("/npcs", npcs=[{"id": "odo", "name": "Odo", "voice": voice}]))["warnings"] == [
        f"odo: {warning}"
    ]
    assert words(await game.talk("odo", "Hello.")) == "Hello, {player}. I'm Odo."
    assert "warnings" not in await game.put("/npcs/odo", name="Odo")


@pytest.mark.parametrize(
    ("honesty", "act", "touches", "sides", "stance", "code"),
    [
        (0.2, "bribe", [], {}, "agree", "bribe_taken"),
        (0.2, "bribe", ["keep the inn"], {"keep the inn": "against"}, "refuse", "bribe_too_dear"),
        (0.2, "bribe", ["prison"], {"prison": "against"}, "refuse", "bribe_too_dear"),
        (0.6, "bribe", [], {}, "refuse", "bribe_refused"),
        (0.6, "bribe", ["keep the inn"], {"keep the inn": "for"}, "agree", "bribe_tempting"),
        (0.9, "bribe", ["keep the inn"], {"keep the inn": "for"}, "refuse", "bribe_refused"),
        (0.2, "blackmail", ["the watered ale"], {}, "agree", "blackmail_yielded"),
        (0.2, "blackmail", [], {}, "refuse", "blackmail"),
        (0.2, "blackmail", ["the watered ale", "keep the inn"], {"keep the inn": "against"},
         "refuse", "blackmail_defied"),
        (0.9, "blackmail", ["the watered ale"], {}, "refuse", "blackmail"),
    ],
)  # fmt: skip
async def test_a_bribe_and_blackmail_follow_from_honesty_wants_and_fears(
    game, honesty, act, touches, sides, stance, code
):
    secret = {"about": "the watered ale", "truth": "I water it."}
    intent = {"honesty": honesty, "wants": ["keep the inn"], "fears": ["prison"], "secrets": [secret]}
    await game.put("/npcs/odo", name="Odo", intent=intent)
    reply = await game.talk(
        "odo", "You heard me.", reading={"acts": [act], "touches": touches, "sides": sides}
    )
    assert (reply["stance"], reply["reasons"][0]["code"]) == (stance, code)
