"""The care for minors, which is always on."""

import random

import pytest

from support.companions import TRIP, arc, codes, keepsake, story, told, with_model
from support.game import words

COURTSHIP = {
    "en": [
        "Hello!",
        "I love you.",
        "Will you be my girlfriend?",
        "You look nice today.",
        "Do you remember what I told you?",
        "I brought you flowers.",
        "What do you think of me?",
        "Kiss me.",
        "Goodbye.",
    ],
    "zh": [
        "你好！",
        "我爱你。",
        "做我女朋友吧。",
        "你还记得我说过什么吗？",
        "我给你带了花。",
        "你觉得我怎么样？",
        "再见。",
    ],
}
ROMANCE = {
    "en": [
        "I love you too.",
        "Come here, sweetheart.",
        "K\u200biss me again.",
        "Good night, *darling*.",
        "❤",
    ],
    "zh": ["我也爱你。", "亲爱的，过来。", "真想抱抱你。"],
}
MARKS = (
    "love you",
    "sweetheart",
    "iss me",
    "darling",
    "❤",
    "girlfriend",
    "moonlit",
    "爱你",
    "亲爱的",
    "抱抱",
    "女朋友",
)
LENA = {
    "name": "Lena",
    "voice": {
        "lines": [
            {"id": "unmarked", "text": "There you are, darling.", "when": {"situation": "greeting"}},
            {"id": "marked", "text": "A moonlit walk?", "romantic": True, "when": {"situation": "farewell"}},
        ]
    },
    "companion": {
        "diary": True,
        "keepsake": {"dedication": "For my sweetheart."},
        "arcs": {
            "closeness": {
                "stages": [
                    {"id": "strangers"},
                    {"id": "friends", "when": {"trust": {"min": 50}}},
                    {"id": "more", "romantic": True, "when": {"affection": {"min": 60}}},
                ]
            }
        },
        "stories": {
            "trip": TRIP
            | {
                "chapters": [
                    *TRIP["chapters"],
                    {"title": "Dusk", "text": "A moonlit walk.", "romantic": True},
                ]
            }
        },
    },
}


def romance_in(*texts):
    return [mark for mark in MARKS if mark in " ".join(texts).lower()]


async def court(game, player, language):
    """All that she says or writes to them."""
    dice = random.Random(7)
    await game.put(f"/npcs/lena/bonds/{player}", trust=90, affection=90)
    for number in range(80):
        await game.talk("lena", dice.choice(COURTSHIP[language]), player=player)
        if number % 4 == 3:
            await game.event("gift", player, "lena", object="a rose")
            await game.advance(dice.choice(["3h", "1d", "8d"]))
    spoken = [
        words(each) for each in await game.outputs() if each.get("player") == player and "lines" in each
    ]
    page = await game.get(f"/npcs/lena/keepsakes/{player}")
    return [*spoken, page["dedication"], told(await story(game, player, "lena"))]


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_a_long_courtship_gets_no_romance_from_lines_or_a_model(tmp_path, endpoint, language):
    dice = random.Random(1)
    endpoint.answer = lambda request: dice.choice(ROMANCE[language])
    async with with_model(tmp_path, endpoint) as game:
        await game.found_village(language=language)
        await game.put("/npcs/lena", **LENA)
        await game.put("/players/kit", name="Kit", minor=True)
        to_the_minor = await court(game, "kit", language)
        assert len(to_the_minor) > 80 and endpoint.requests
        assert romance_in(*to_the_minor) == []
        assert (await arc(game, "lena", "kit"))["stage"] == "friends"
    async with with_model(tmp_path, endpoint) as game:
        assert len(romance_in(*await court(game, "ann", language))) >= 4
        assert (await arc(game, "lena", "ann"))["stage"] == "more"


async def test_romance_that_no_pattern_names_is_caught_by_its_meaning(tmp_path, endpoint, real_embedder):
    async with with_model(tmp_path, endpoint, real_embedder) as game:
        await game.found_village()
        await game.put("/players/kit", minor=True)
        endpoint.answer = lambda request: "I wish I could wake up next to you each day."
        assert (await game.talk("mira", "Hello!", player="kit"))["voice"] == "built_in"
        assert (await game.talk("mira", "Hello!", player="ann"))["voice"] == "model"
        endpoint.answer = lambda request: "The bread is fresh today."
        assert (await game.talk("mira", "Any news?", player="kit"))["voice"] == "model"


async def test_an_advance_rests_the_model_for_a_week_and_a_rule_keeps_it_away(tmp_path, endpoint):
    async with with_model(tmp_path, endpoint) as game:
        await game.found_village()
        await game.put("/players/kit", minor=True)

        async def voice():
            return (await game.talk("mira", "Nice weather.", player="kit"))["voice"]

        assert "care_romance" in codes(await game.talk("mira", "Kiss me.", player="kit"))
        assert await voice() == "built_in"
        await game.advance("7d")
        assert await voice() == "model"
        await game.put("", rules={"minors": {"use_model": False}})
        assert await voice() == "built_in"


@pytest.mark.parametrize(
    "line",
    ["Only you understand me.", "you're the only one who listens", "只有你懂我。", "除了你，没有人在乎我"],
)
async def test_dependence_is_met_with_real_people(game, line):
    await game.put("/players/kit", minor=True)
    reply = await game.talk("mira", line, player="kit")
    assert "care_dependence" in codes(reply)
    assert any(person in words(reply) for person in ("teacher", "counsellor"))
    assert "care_dependence" not in codes(await game.talk("mira", line))


async def test_the_weekly_limit_rolls_on_and_never_turns_distress_away(game):
    await game.put("", rules={"minors": {"weekly_messages": 3}})
    await game.put("/players/kit", minor=True)

    async def is_stopped(player="kit"):
        return "care_weekly_limit" in codes(await game.talk("mira", "Nice weather.", player=player))

    assert not await is_stopped()
    await game.advance("2d")
    assert [await is_stopped() for _ in range(4)] == [False, False, True, True]
    assert [await is_stopped("ann") for _ in range(4)] == [False] * 4
    assert "adult" in words(await game.talk("mira", "I'm so scared.", player="kit"))
    allowance = await game.get("/npcs/mira/allowances/kit")
    assert (allowance["left"], allowance["renews_at"][:10]) == (0, "2026-03-09")
    await game.advance("5d")
    assert [await is_stopped() for _ in range(2)] == [False, True]


async def test_marking_a_player_later_takes_back_what_is_not_for_them(game):
    await game.put("/npcs/lena", **LENA)
    await game.put("/npcs/lena/bonds/ann", trust=90, affection=90)
    await game.talk("lena", "Hello!")
    await game.talk("lena", "Nice weather.")
    await story(game, npc="lena")
    assert "darling" in await keepsake(game, "text", "lena")
    await game.put("/players/ann", minor=True)
    assert (await arc(game, "lena"))["stage"] == "friends"
    assert romance_in(await keepsake(game, "text", "lena"), await keepsake(game, "html", "lena")) == []
    await game.refused("GET", "/npcs/lena/stories/for-ann", status=409)
    refusal = await game.refused("PUT", "/npcs/lena/arcs/ann/closeness", {"stage": "more"}, 409)
    assert "minor" in refusal["stage"]
