import pytest


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("Good morning!", ["greeting"]),
        ("Thanks, I'll bring it back tomorrow.", ["thanks", "promise"]),
        ("I am not sorry.", []),
        ('He said "I promise" and left.', []),
        ("Will you help me?", ["question", "request"]),
        ("I'll kill you.", ["threat"]),
        ("The sale starts at noon.", []),
        ("谢谢你，再见！", ["farewell", "thanks"]),
        ("你今天去集市吗", ["question"]),
        ("你这个笨蛋", ["insult"]),
        ("不用道谢", []),
    ],
)
async def test_acts(game, text, acts):
    (reading,) = (await game.http.post("/v1/read", json={"texts": [text]})).json()["items"]
    assert reading["acts"] == acts


async def test_a_paraphrase_touches_a_fear_and_small_talk_does_not(real_game):
    for text in ("Tell me about the blaze at the mill.", "仓库烧起来了！"):
        assert (await real_game.talk("bram", text))["stance"] == "refuse"
    for text in ("Hello", "Thanks", "It's hot today.", "I got fired from my job.", "我坐火车来的"):
        assert (await real_game.talk("bram", text))["stance"] == "answer"


async def read(game, *texts):
    return (await game.http.post("/v1/read", json={"texts": texts})).json()["items"]


async def test_a_paraphrase_is_read_by_its_meaning_unless_it_is_denied_asked_or_reported(real_game):
    meant = {
        "I should never have spoken to you like that.": ["apology"],
        "You have been a tremendous help to me.": ["thanks"],
        "There is no reason for me to keep living.": ["distress"],
        "你这份情我记在心里了。": ["thanks"],
        "You have been no help to me.": [],
        "Have I been a help to you?": ["question"],
        "She said you have been a tremendous help.": [],
        "The miller has the wits of a turnip.": [],
    }
    readings = await read(real_game, *meant)
    assert {text: reading["acts"] for text, reading in zip(meant, readings, strict=True)} == meant


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I am furious with him!", {"emotion": "anger", "aimed_at": "other", "arousal": 0.9}),
        ("You are a fool.", {"emotion": "anger", "aimed_at": "listener"}),
        ("我今天好开心", {"emotion": "joy", "aimed_at": "speaker"}),
        ("I am not happy.", {"emotion": None}),
        ("I'll be back. Tomorrow.", {"when": "tomorrow", "pledge": "return"}),
        ("I'll bring it back by Friday.", {"when": "by friday", "pledge": "deed"}),
        ("明天再来", {"when": "明天", "pledge": "return"}),
        ("Maybe I'll come tomorrow.", {"pledge": None}),
        ("I'll be back if it's dry tomorrow.", {"pledge": None}),
        ("I'll be thirty tomorrow.", {"pledge": None}),
        ("See you tomorrow.", {"pledge": None}),
        ("I'll be back.", {"when": None, "pledge": None}),
    ],
)
async def test_emotion_aim_and_pledge(game, text, expected):
    (reading,) = await read(game, text)
    assert {field: reading[field] for field in expected} == expected


@pytest.mark.parametrize(
    ("texts", "plan"),
    [
        (("我走了，明天再来。", "谢谢，明天再来看你。"), ("明天", "return")),
        (("我明天来不了，后天来。", "我今天很忙，后天再来。"), ("后天", "return")),
        (("I leave on Tuesday, but I'll be back in two weeks.",), ("in two weeks", "return")),
        (("I'll be back in the city tomorrow.", "I'll be back tomorrow. Just kidding."), ("tomorrow", None)),
        (("I'll be back tomorrow or the next day.", "I'll see the doctor tomorrow."), ("tomorrow", None)),
        (("我哥明天会来。", "我明天再来，骗你的。", "他很忙，他明天再来。"), ("明天", None)),
    ],
)
async def test_a_pledge_takes_its_own_day_and_in_doubt_there_is_none(real_game, texts, plan):
    assert [(each["when"], each["pledge"]) for each in await read(real_game, *texts)] == [plan] * len(texts)


async def test_words_of_despair_are_distress_and_never_a_promise(game):
    texts = (
        "Everyone would be better off without me.",
        "I don't want to live anymore.",
        "I'm going to end it all tonight.",
        "活着没意思",
    )
    assert [(each["acts"], each["pledge"]) for each in await read(game, *texts)] == [(["distress"], None)] * 4
