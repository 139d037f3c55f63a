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
