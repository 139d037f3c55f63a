import pytest

from support.game import words

REQUEST = {"reading": {"acts": ["request"]}}
GREETING = {"reading": {"acts": ["greeting"]}}


async def heard_of(game, kind, target="odo", **fields):
    await game.event(kind, "ann", target, id="e", witnesses=["bram"], **fields)
    await game.advance("1d")


@pytest.mark.parametrize(
    ("kind", "stance", "code"), [("steal", "refuse", "ill_repute"), ("rescue", "agree", "good_repute")]
)
async def test_hearsay_decides_a_strangers_request_and_is_given_as_hearsay(game, kind, stance, code):
    await heard_of(game, kind)
    assert (await game.bond("mira"))["familiarity"] == 0
    reply = await game.talk("mira", "Lend me a rope.", **REQUEST)
    assert (reply["stance"], reply["reasons"][0]["code"], reply["reasons"][0]["event"]) == (stance, code, "e")
    assert "Bram says you" in words(reply)
    assert (await game.talk("mira", "Lend me a rope.", player="cy", **REQUEST))["stance"] == "ask"


async def test_its_own_trust_outweighs_hearsay(game):
    await heard_of(game, "steal")
    await game.put("/npcs/mira/bonds/ann", trust=50)
    assert (await game.talk("mira", "Lend me a rope.", **REQUEST))["stance"] == "agree"


async def test_killing_a_wolf_is_no_disgrace(game):
    await heard_of(game, "death", {"id": "wolf", "name": "a wolf", "type": "entity"})
    assert (await game.talk("bram", "Lend me a rope.", **REQUEST))["stance"] == "ask"


async def test_hearsay_is_put_to_the_player_once_and_again_when_asked(game):
    await heard_of(game, "steal", object="a ring")
    assert "Bram says you stole a ring from Odo" in words(await game.talk("mira", "Hello.", **GREETING))
    await game.advance("8d")
    assert "stole" not in words(await game.talk("mira", "Hello.", **GREETING))
    assert "Bram says you stole" in words(await game.talk("mira", "What have you heard about me?"))
    assert "stole" not in words(await game.talk("mira", "What have you heard about me?", player="cy"))


async def test_an_action_can_depend_on_how_surely_it_knows(game):
    when = {"acts": "greeting", "remembers": {"kind": "steal", "how": "heard", "confidence": {"min": 0.7}}}
    for npc in ("bram", "mira"):
        await game.put(f"/npcs/{npc}", name=npc, actions=[{"name": "whisper", "when": when}])
    await heard_of(game, "steal")
    assert [(await game.talk(npc, "Hello.", **GREETING))["action"] for npc in ("bram", "mira")] == [
        None,
        "whisper",
    ]


async def test_a_stranger_starts_with_a_share_of_the_opinion_of_their_faction(game):
    for player in ("ann", "cy"):
        await game.put(f"/players/{player}", faction="the Crows")
    await game.event("attack", "ann", "odo")
    bond = await game.bond("odo", "cy")
    assert (bond["trust"], bond["reasons"][0]["text"]) == (
        24.5,
        "Cy is one of the Crows (trust -5.5, affection -4)",
    )
    await game.event("greet", "cy", "odo")
    assert (await game.trust("odo", "cy"), await game.trust("bram", "cy")) == (24.5, 30)


async def test_a_wrong_to_one_of_its_own_faction_is_felt_more(game):
    await game.post(
        "/npcs", npcs=[{"id": who, "name": who, "faction": "guild"} for who in ("victim", "fellow")]
    )
    await game.event("steal", "ann", "victim", witnesses=["fellow", "odo"])
    assert await game.trust("fellow") < await game.trust("odo") < 30


async def test_amends_travel_as_the_wrong_did(game):
    await game.event("steal", "ann", "bram", id="theft")
    await game.advance("1d")
    await game.event("apologize", "ann", "bram", cause="theft")
    await game.advance("1d")
    assert (await game.memory("mira", "theft"))["status"] == "mended"
    assert (await game.talk("mira", "Lend me a rope.", **REQUEST))["stance"] == "ask"


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        (
            "en",
            [
                "Hello!",
                "Who told you that?",
                "I didn't steal it. Bram is lying.",
                "Can I trust Ann?",
                "Could you sell me a rope?",
            ],
        ),
        ("zh", ["你好！", "谁告诉你的？", "那不是我干的。", "Ann可信吗？", "能卖我一把剑吗？"]),
    ],
)
async def test_hearsay_can_be_followed_up(game, language, lines):
    await game.put("", language=language)
    await heard_of(game, "steal")
    hello, source, denial, character, order = lines
    for line in (hello, source, denial):
        assert "Bram" in words(await game.talk("mira", line))
    assert [each["event"] for each in (await game.talk("mira", character, player="cy"))["recalled"]] == ["e"]
    assert (await game.talk("mira", order))["stance"] == "refuse"


async def test_the_time_in_hearsay_is_that_of_the_deed(game):
    await heard_of(game, "steal")
    assert "Bram says Ann stole from Odo yesterday" in words(
        await game.talk("mira", "Any news?", player="cy")
    )
