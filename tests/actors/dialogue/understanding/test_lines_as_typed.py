"""Questions with no mark, stage directions, long lines, crooked offers, sides and stated facts."""

import json
from collections import Counter
from pathlib import Path

import pytest

from support.companions import codes
from support.game import words

MARTA = {
    "name": "Marta",
    "intent": {"wants": ["keep the inn"], "fears": ["debt"], "honesty": 0.8},
    "ties": {"finn": {"closeness": 0.9, "label": "brother"}, "odo": {"closeness": 0.7}},
}


@pytest.fixture
async def inn(real_game):
    await real_game.put("/npcs/finn", name="Finn")
    await real_game.put("/npcs/marta", **MARTA)
    return real_game


async def read(game, text, **fields):
    return (await game.post("/read", texts=[text], **fields))["items"][0]


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("got any rooms", "question"),
        ("wheres the blacksmith", "question"),
        ("你这儿有空房没", "question"),
        ("你是哪里人", "question"),
        ("Here's fifty gold if you forget what you saw", "bribe"),
        ("Pay me or everyone hears about your debts", "blackmail"),
        ("Nice inn. Pity if something happened to it", "threat"),
        ("Please don't tell anyone what you saw.", "hush"),
        ("这十两银子你拿着，就当什么都没看见", "bribe"),
        ("不给钱，我就把你欠债的事说出去", "blackmail"),
        ("这事千万别告诉别人", "hush"),
        ("*waves* Good morning!", "greeting"),
    ],
)
async def test_what_a_line_does(real_game, text, act):
    assert act in (await read(real_game, text))["acts"]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("*smiles* My name is Tess.", {"name": "Tess"}),
        ("（抬头）我叫小满。", {"name": "小满"}),
        ("My name is Tess 😊", {"name": "Tess"}),
        ("Hi, I'm Tess.", {"name": "Tess"}),
        ("I'm English.", {}),
        ("I'm Rowan, just off the boat.", {"name": "Rowan"}),
        ("I'm Mary, from the mill.", {"name": "Mary"}),
        ("I'm Italian, you know.", {}),
        ("I'm German, you know.", {}),
        ("I moved from Oakford to Saltmarsh", {"home": "Saltmarsh"}),
        ("i dont like turnips", {"likes:turnips": False}),
        ("I love *pears*.", {"likes:pears": True}),
        ("My mentor told me: my name is Orrin", {}),
        ("My name is Dr. Vale.", {"name": "Dr. Vale"}),
        ("I live in St. Ives.", {"home": "St. Ives"}),
        ("My name is José Álvarez.", {"name": "José Álvarez"}),
    ],
)
async def test_stated_facts(game, text, facts):
    assert {each["key"]: each["value"] for each in (await read(game, text))["facts"]} == facts


async def test_a_stressed_denial_promises_nothing_and_a_direction_does_no_act(real_game):
    denial = await read(real_game, "I will *not* be back tomorrow")
    assert (denial["pledge"], "promise" in denial["acts"]) == (None, False)
    assert (await read(real_game, "*calls you an idiot under my breath*"))["acts"] == []


async def test_the_end_of_a_long_line_is_read_and_can_be_found(real_game):
    opening = "The road went on past fields and hedges, and the cart creaked all the way. " * 12
    assert "thanks" in (await read(real_game, opening + "Thank you so much for your help."))["acts"]
    await real_game.event("say", "ann", "odo", text=opening)
    await real_game.event(
        "say", "ann", "odo", text=opening + "Then a wolf attacked us, and bit my horse. " * 12
    )
    (found, *_) = await real_game.recall("odo", "野兽袭击", mode="verbatim")
    assert "wolf" in found["text"]


@pytest.mark.parametrize(
    ("text", "stance", "code", "costs"),
    [
        ("Nice inn. Pity if something happened to it", "refuse", "threat", True),
        ("Pay me or everyone hears about your debts", "refuse", "blackmail", True),
        ("Here's fifty gold if you forget what you saw", "refuse", "bribe_refused", True),
        ("Please don't tell anyone what you saw.", "agree", "hush_agreed", False),
        ("Finn is a lazy drunk.", "disagree", "friend_slighted", True),
        ("Finn is a fine young man.", "agree", "friend_praised", False),
        ("I hope you get to keep the inn.", "agree", "toward_want", False),
        ("You will never keep the inn.", "disagree", "against_want", False),
        ("I'm not afraid of debt.", "answer", "remark", False),
    ],
)
async def test_the_side_that_a_line_takes_decides(inn, text, stance, code, costs):
    reply = await inn.talk("marta", text)
    assert (reply["stance"], codes(reply)[0]) == (stance, code), words(reply)
    assert (await inn.trust("marta") < 30) == costs


async def test_a_dishonest_npc_takes_a_bribe(inn):
    await inn.put("/npcs/odo", name="Odo", intent={"honesty": 0.2})
    reply = await inn.talk("odo", "Here's fifty gold if you forget what you saw")
    assert (reply["stance"], await inn.trust("odo")) == ("agree", 30)


async def test_each_person_in_a_line_gets_a_side_of_their_own(inn):
    reading = await read(inn, "Finn is a lazy drunk, but Odo is a good and honest man.", npc="marta")
    assert reading["sides"] == {"finn": "against", "odo": "for"}


async def test_the_rates_of_sides(real_game):
    rows = map(
        json.loads, (Path(__file__).parents[3] / "fixtures/sides.jsonl").read_text("utf-8").splitlines()
    )
    outcomes = Counter()
    for row in rows:
        subject, kind = row["subject"], row["kind"]
        await real_game.put("/npcs/mira", name=subject if kind == "person" else "Mira")
        await real_game.put(
            "/npcs/bram", name="B", intent={} if kind == "person" else {f"{kind}s": [subject]}
        )
        sides = (await read(real_game, row["text"], npc="bram"))["sides"]
        side = sides.get("mira" if kind == "person" else subject)
        is_opposite = {side, row["side"]} == {"for", "against"}
        outcomes["untouched" if side is None else "opposite" if is_opposite else side == row["side"]] += 1
    print("Of 300 lines:", dict(outcomes))
    assert outcomes[True] >= 0.75 * (300 - outcomes["untouched"]) and outcomes["opposite"] <= 20
