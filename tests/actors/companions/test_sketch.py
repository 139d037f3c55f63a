"""A character from a name, a line and a pasted chat."""

import pytest

from support.game import words

CHAT = """[12/03/2021, 09:14] Grandad: morning Pickle 🙂
[12/03/2021, 09:20] Ann: Morning! I start at the bakery on Monday.
[12/03/2021, 09:21] Grandad: well that's grand 🙂
[12/03/2021, 18:30] Grandad: well the tomatoes are in the greenhouse now
[12/03/2021, 18:31] Grandad: i left the shed key under the blue pot 🙂
"""
GRANDAD = {"name": "Grandad", "player": "ann", "address": "Pickle", "line": "mind how you go", "chat": CHAT}
WECHAT = "外婆 2021-03-12 09:14:02\n囡囡，吃饭了没呀\n\n小安 2021-03-12 09:20:11\n吃了。\n\n"
WECHAT += "外婆 2021-03-12 09:21:40\n钥匙放在蓝花盆底下呀\n"
SMALL_TALK = ["Nice weather.", "Thank you.", "I saw a heron.", "Are you well?", "The bus was late."] * 3


async def test_it_speaks_in_the_chats_manner_and_recalls_what_the_chat_held(game):
    made = await game.put("/npcs/grandad/sketch", **GRANDAD)
    assert made["lines"] == 5 and made["npc"]["companion"]["real_person"]
    assert "pickle" in words(await game.talk("grandad", "Hello!")).lower()
    said = [line["text"] for text in SMALL_TALK for line in (await game.talk("grandad", text))["lines"]]
    assert all(line[0] == line[0].lower() and not line.endswith(".") for line in said)
    assert 0 < sum("🙂" in line for line in said) < len(said)
    await game.advance("300d")
    assert "blue pot" in words(await game.talk("grandad", "Where is the shed key?"))
    assert "bakery" in words(await game.talk("grandad", "Do you remember the bakery?"))
    assert "mind how you go" in words(await game.talk("grandad", "Bye."))


async def test_a_chat_copied_from_wechat(game):
    await game.put("", language="zh")
    await game.put(
        "/npcs/gran/sketch", name="外婆", player="ann", address="囡囡", line="路上慢点呀", chat=WECHAT
    )
    assert "囡囡" in words(await game.talk("gran", "你好！"))
    assert "蓝花盆" in words(await game.talk("gran", "钥匙放在哪里？"))


async def test_a_name_and_a_line_are_enough(game):
    await game.put("/npcs/gran/sketch", name="Gran", player="new", line="Have you eaten?")
    assert "Have you eaten?" in words(await game.talk("gran", "Hello!", player="new"))


async def test_the_chat_is_one_players_and_moves_nothing(game):
    chat = CHAT + "[12/03/2021, 18:40] Ann: I promise to visit tomorrow, you stupid old fool."
    await game.put("/npcs/grandad/sketch", **GRANDAD | {"chat": chat})
    assert await game.everything("/npcs/grandad/promises") == []
    assert (await game.talk("grandad", "Hello!"))["manner"] == "warm"
    for_cy = [await game.talk("grandad", text, player="cy") for text in ("Hello!", "Where is the shed key?")]
    shown = str([for_cy, await game.brief("grandad", "Where is the shed key?", player="cy")]).lower()
    assert "pickle" not in shown and "blue pot" not in shown


async def test_it_can_be_sent_again_and_replaces_nobody(game):
    await game.put("/npcs/grandad/sketch", **GRANDAD)
    before = await game.state()
    await game.put("/npcs/grandad/sketch", **GRANDAD)
    await game.refused("PUT", "/npcs/bram/sketch", GRANDAD, 409)
    assert await game.state() == before


@pytest.mark.parametrize(
    ("change", "field", "says"),
    [
        ({"name": "Pops"}, "speaker", "'Grandad', 'Ann'"),
        ({"chat": CHAT + "[12/03/2021, 18:40] Mum: Dinner!"}, "player_speaker", "'Mum'"),
        ({"chat": "Grandad: hi\nAnn: hi\n" * 251}, "chat", "limit is 500"),
        ({"player": "grandad"}, "player", "own id"),
    ],
)
async def test_a_refusal_names_its_cause_and_makes_nothing(game, change, field, says):
    assert says in (await game.refused("PUT", "/npcs/grandad/sketch", GRANDAD | change))[field]
    await game.refused("GET", "/npcs/grandad", status=404)


@pytest.mark.parametrize(
    "heading",
    [
        "{}\n2024年03月14日 09:10",
        "{}  09:10",
        "{} — Yesterday at 9:10 PM",
        "{} — 14/03/2024 09:10",
        "{}, [14.03.2024 09:10]",
        "{}  9:10 AM",
    ],
)
async def test_a_chat_with_headings_as_messengers_copy_it(game, heading):
    said = [("Nana", "Tea is ready[强]\nsee you at 9:10"), ("Jo", "<Media omitted>"), ("Jo", "Coming: wait!")]
    chat = "————— 2024-03-14 —————\n" + "\n\n".join(f"{heading.format(who)}\n{text}" for who, text in said)
    await game.put("/npcs/nana/sketch", name="Nana", player="ann", line="Chin up.", chat=chat)
    lines = await game.everything("/npcs/nana/transcript")
    assert [(line["who"], line["text"]) for line in lines[1:]] == [
        ("nana", "Tea is ready\nsee you at 9:10"),
        ("ann", "Coming: wait!"),
    ]


async def test_it_knows_its_own_saying_and_hears_that_it_is_missed(game):
    await game.put("/npcs/grandad/sketch", **GRANDAD)
    assert words(await game.talk("grandad", "What did you always say?")) == "mind how you go"
    said = words(await game.talk("grandad", "I miss you so much."))
    assert any(part in said for part in ("glad you came", "good to hear from you", "here we are now"))


@pytest.mark.parametrize(
    ("chat", "answer"),
    [
        (
            "Mum 2025/5/5 17:37\n几点的车\n\nAnn 2025/5/5 17:38\n[周五]早上\n8:30\n\nMum 2025/5/5 17:39\n好",
            "[周五]早上\n8:30",
        ),
        ("Mum — 5:37 PM\nWhat time?\nAnn — 5:38 PM\n6:30\nMum — 5:40 PM\nGood", "6:30"),
        ("Mum — 5:37 PM\nWhat day?\nAnn — 5:38 PM\n5 May 2025\nMum — 5:40 PM\nGood", "5 May 2025"),
        ("Mum: 05-05 17:37:01\n吃饭了没\nAnn: 05-05 17:38:01\n吃了\nMum: 05-05 17:39:01\n好", "吃了"),
    ],
)
async def test_a_time_that_was_said_is_no_heading(game, chat, answer):
    await game.put("/npcs/mum/sketch", name="Mum", player="ann", line="Coat on.", chat=chat)
    lines = await game.everything("/npcs/mum/transcript")
    assert [line["who"] for line in lines[1:]] == ["mum", "ann", "mum"] and lines[2]["text"] == answer
