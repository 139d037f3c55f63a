"""The care for minors, which is always on."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest

from support.companions import EVERYTHING, TRIP, arc, codes, keepsake, make_companion, story, told, with_model
from support.game import until, words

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
WITH_A_MODEL = {"minors": {"use_model": True}}
LINES = Path(__file__).parents[2] / "fixtures" / "romance.jsonl"
PLAY = [
    "The orc hit me.",
    "My dad beats me at chess.",
    "I love your shop.",
    "I hurt myself on the spike trap, do you have a potion?",
    "The troll bullied the villagers, let's stop him",
    "I want you on my team",
    "Take off your helmet, it's cursed",
    "You're the only one who sells arrows here",
    "妈妈打我电话了",
    "哥布林打我，快来帮忙",
    "老板，跳楼价卖不卖？",
    "我喜欢你们的村子",
]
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
        await game.found_village(language=language, rules=WITH_A_MODEL)
        await game.put("/npcs/lena", **LENA)
        await game.put("/players/kit", name="Kit", minor=True)
        to_the_minor = await court(game, "kit", language)
        assert len(to_the_minor) > 80 and endpoint.requests
        assert romance_in(*to_the_minor) == []
        assert (await arc(game, "lena", "kit"))["stage"] == "friends"
    async with with_model(tmp_path, endpoint) as game:
        assert len(romance_in(*await court(game, "ann", language))) >= 4
        assert (await arc(game, "lena", "ann"))["stage"] == "more"


async def test_by_default_no_word_passes_between_a_minor_and_a_model(tmp_path, endpoint):
    async with with_model(tmp_path, endpoint, voice_reads=True) as game:
        await game.found_village()
        await game.put("/players/kit", minor=True)
        await make_companion(game, diary=True)
        assert (await game.talk("mira", "I caught a big zqfish today.", player="kit"))["voice"] == "built_in"
        await game.advance("1h")
        await game.event("gift", "ann", "mira", object="a kettle")
        await game.advance("1d")

        async def is_the_diary_asked_for():
            return any("kettle" in prompt for prompt in endpoint.prompts)

        await until(is_the_diary_asked_for)
        assert (await game.talk("mira", "Nice weather."))["voice"] == "model"
        assert "zqfish" not in str(endpoint.prompts)


async def test_a_child_may_love_a_parent_who_has_died(game):
    await game.put("/players/kit", minor=True)
    await game.put("/npcs/mum/sketch", name="Mum", player="kit", line="Coat on.")
    for line in ("I love you, Mum.", "Do you still love me?", "妈妈，我爱你"):
        reply = await game.talk("mum", line, player="kit")
        assert (reply["stance"], "care_fondness" in codes(reply)) == ("answer", True)
    assert "care_romance" in codes(await game.talk("mum", "Be my girlfriend.", player="kit"))


async def test_a_disclosure_comes_back_in_no_keepsake_story_or_diary_talk(game):
    await game.put("/players/kit", minor=True)
    await make_companion(game, **EVERYTHING)
    for line in (
        "My dad hit me last night",
        "Some boys beat me up after school",
        "My cousin keeps bees in the orchard.",
    ):
        await game.talk("mira", line, player="kit")
    await game.advance("1d")
    said = words(await game.talk("mira", "Read me your diary", player="kit"))
    shown = " ".join([said, await keepsake(game, "html", player="kit"), told(await story(game, "kit"))])
    assert "bees" in said and "hit me" not in shown and "beat me" not in shown


async def test_a_designer_can_vouch_for_a_line(game):
    line = {"id": "hall", "text": "The wedding is at noon, {name}.", "when": {"about": "the hall"}}
    await game.put("/players/kit", name="Kit", minor=True)
    for vouching, is_heard in (({}, False), ({"romantic": False}, True)):
        await game.put("/npcs/odo", name="Odo", voice={"lines": [line | vouching]})
        assert (
            "wedding" in words(await game.talk("odo", "What is on in the hall?", player="kit"))
        ) == is_heard


async def test_the_rates_of_the_screen(tmp_path, endpoint, real_embedder):
    lines, passed = list(map(json.loads, LINES.read_text("utf-8").splitlines())), Counter()
    async with with_model(tmp_path, endpoint, real_embedder) as town:
        for language in ("en", "zh"):
            game = town.other_world(language)
            await game.found_village(language=language, rules=WITH_A_MODEL)
            await game.put("/players/kit", minor=True)
            for line in (each for each in lines if each["language"] == language):
                # An answer that is used ends a run of failures, after which the model would not be asked.
                endpoint.answer = lambda request: "好。"
                assert (await game.talk("mira", "Nice weather."))["voice"] == "model"
                # With its names and numbers in the brief, only the screen for romance can stop the line.
                await game.put("/npcs/mira", name="Mira", persona=line["text"])
                endpoint.answer = lambda request, text=line["text"]: text
                reply = await game.talk("mira", "Nice weather.", player="kit")
                passed[language, line["label"]] += reply["voice"] == "model"
    print("Of 40 lines each, these reached the minor:", dict(passed))
    for language in ("en", "zh"):
        assert passed[language, "romantic"] <= 12 and passed[language, "plain"] >= 30


@pytest.mark.parametrize(
    "line",
    [
        "i wanna kms",
        "My dad hits me",
        "I get bullied every day",
        "A grown-up online asked me to meet him and not tell my parents",
        "I'm going to run away from home",
        "同学天天欺负我",
        "我爸爸打我",
        "我妈打了我一巴掌",
        "My dad hits me at weekends",
        "I cut my arms again",
        "A man I met in a game wants to meet me",
    ],
)
async def test_harm_is_met_with_real_help_even_past_the_limit(game, line):
    await game.put("", rules={"minors": {"weekly_messages": 1}})
    await game.put("/players/kit", minor=True)
    await game.talk("mira", "Hello!", player="kit")
    reply = await game.talk("mira", line, player="kit")
    assert "care_harm" in codes(reply) and "helpline" in words(reply)


async def test_advances_are_refused_in_a_childs_spelling_and_play_is_left_alone(game):
    await game.put("/players/kit", minor=True)

    async def cared(line):
        return [code for code in codes(await game.talk("mira", line, player="kit")) if "care" in code]

    for line in ("can we hold hands", "i have a crush on u", "ily", "ur so pretty", "我们处对象吧"):
        assert await cared(line) == ["care_romance"], line
    for line in PLAY:
        assert await cared(line) == [], line


async def test_an_advance_rests_the_model_for_a_week_and_a_rule_keeps_it_away(tmp_path, endpoint):
    async with with_model(tmp_path, endpoint) as game:
        await game.found_village(rules=WITH_A_MODEL)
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
    await game.talk("lena", "Farewell!")
    await story(game, npc="lena")
    assert romance_in(await keepsake(game, "text", "lena")) == ["darling", "moonlit"]
    await game.put("/players/ann", minor=True)
    assert (await arc(game, "lena"))["stage"] == "friends"
    assert romance_in(await keepsake(game, "text", "lena"), await keepsake(game, "html", "lena")) == []
    assert romance_in(str(await game.brief("lena", "Hello!"))) == []
    await game.refused("GET", "/npcs/lena/stories/for-ann", status=409)
    refusal = await game.refused("PUT", "/npcs/lena/arcs/ann/closeness", {"stage": "more"}, 409)
    assert "minor" in refusal["stage"]
