"""One line to several NPCs, a word put in, and a bark at a deed."""

import pytest

from support.game import words
from support.plans import codes

ALL = ["bram", "mira", "odo"]


async def to_all(game, text, id=None, **fields):
    said = {"kind": "say", "actor": "ann", "text": text, "witnesses": ALL, "reply": True}
    return (await game.send(said | fields | ({"id": id} if id else {})))["results"][0]


async def bark(game, kind, actor, target, **fields):
    return (await game.event(kind, actor, target, reply=True, **fields))["results"][0].get("reply")


@pytest.mark.parametrize(
    ("line", "npc"),
    [
        ("Mira, how are you?", "mira"),
        ("hello mira", "mira"),
        ("mira how are you", "mira"),
        ("What do you think of Bram, Mira?", "mira"),
        ("Mira, is Bram well?", "mira"),
        ("And how are you?", "odo"),
        ("Is Mira a good cook?", "odo"),
        ("Mira's bread is good.", "odo"),
    ],
)
async def test_a_line_goes_to_whoever_is_hailed_or_else_spoke_last(game, line, npc):
    await to_all(game, "Good day, Bram.")
    await to_all(game, "Odo, good day.")
    assert (await to_all(game, line))["reply"]["npc"] == npc


async def test_names_are_hailed_in_chinese(game):
    for npc, name in zip(ALL, ("王铁柱", "李小翠", "何掌柜"), strict=True):
        await game.put(f"/npcs/{npc}", name=name)
    lines = ("小翠你好", "王铁柱是个好人吗？", "何掌柜，小翠在哪儿？", "你觉得呢，铁柱？")
    assert [(await to_all(game, line))["reply"]["npc"] for line in lines] == ["mira", "mira", "odo", "bram"]


async def test_a_line_to_a_place_is_answered_once_and_overheard_by_the_rest(game):
    for npc in ("mira", "odo"):
        await game.put(f"/npcs/{npc}", name=npc.title(), place="inn")
    line = {"id": "l1", "player": "ann", "text": "Odo, my ship sank.", "place": "inn"}
    first, again = await game.post("/talk", **line), await game.post("/talk", **line)
    assert first["reply"] == again["reply"] and [each["npc"] for each in await game.outputs("reply")] == [
        "odo"
    ]
    assert {npc: each["how"] for npc, each in (await game.knowers("l1")).items()} == {
        "odo": "lived",
        "mira": "witnessed",
    }
    assert "reply" not in await game.post("/talk", **line | {"id": "l2", "place": "the empty moor"})
    assert "Nobody would hear" in (await game.refused("POST", "/talk", line | {"place": None}))[""]


async def test_the_one_who_knows_answers_or_puts_in_a_word(real_game):
    await real_game.event("steal", "cy", "bram", object="a hammer", unnoticed=True, witnesses=["odo"])
    question = "Did anyone see who took the hammer?"
    answer = await to_all(real_game, question)
    assert answer["reply"]["npc"] == "odo" and "Cy stole a hammer" in words(answer["reply"])
    await to_all(real_game, "Mira, good day.")
    answer = await to_all(real_game, question, id="again")
    assert (answer["reply"]["npc"], answer["aside"]["npc"]) == ("mira", "odo")
    assert "Cy stole a hammer" in words(answer["aside"])
    assert (await to_all(real_game, question, id="again"))["aside"] == answer["aside"]
    assert (await to_all(real_game, "Are you sure?"))["reply"]["npc"] == "odo"


async def test_a_slight_brings_a_word_from_its_butt_or_a_friend(real_game):
    answer = await to_all(real_game, "Odo, Bram is a lazy fool.")
    assert (answer["aside"]["npc"], codes(answer["aside"])) == ("bram", ["aside_slighted"])
    answer = await to_all(real_game, "Odo, Bram is a useless drunk.", witnesses=["odo", "mira"])
    assert (answer["aside"]["npc"], codes(answer["aside"])) == ("mira", ["aside_friend_slighted"])
    assert "aside" not in await to_all(real_game, "Odo, it is a fine day.")


async def test_a_witness_contradicts_a_false_story(game):
    liar = {"intent": {"wants": ["ruin Bram"], "honesty": 0}, "traits": {"talkativeness": 1}}
    await game.put(
        "/npcs/liar", name="Liar", ties={"odo": {"closeness": 1}, "bram": {"closeness": 0}}, **liar
    )
    await game.put("/npcs/nell", name="Nell")
    await game.event("steal", "cy", "mira", unnoticed=True, witnesses=["liar", "nell"])
    await game.advance("2h")
    answer = await to_all(game, "Odo, what is the news?", witnesses=["odo", "nell"])
    assert "Bram stole" in words(answer["reply"]) and "Cy stole" in words(answer["aside"])


async def test_danger_in_a_group_gets_care_and_no_aside(game):
    answer = await to_all(game, "Odo, I am going to kill myself tonight. Tell Bram.")
    assert "care_danger" in codes(answer["reply"]) and "aside" not in answer
    assert [each["npc"] for each in await game.outputs("care")] == ["odo"]


async def test_a_bark_fits_the_bond_and_the_memory(game):
    await game.put("/npcs/odo/bonds/cy", trust=90, affection=90)
    first, second = [words(await bark(game, "attack", "ann", "odo")) for _ in range(2)]
    assert first in ("Ow! Have you lost your mind?", "Get your hands off me!", "Help! Somebody!")
    assert "Again" in second or "not the first time" in second
    by_friend = words(await bark(game, "attack", "cy", "odo"))
    assert "How could you" in by_friend or "anyone but you" in by_friend
    assert "you attacked me" in words(await bark(game, "gift", "ann", "odo")).lower()


async def test_a_witness_barks_when_the_target_cannot(game):
    reply = await bark(game, "steal", "ann", "bram", unnoticed=True, witnesses=["mira"])
    assert (reply["npc"], reply["player"], reply["status"]) == ("mira", "ann", "now") and "Bram" in words(
        reply
    )
    wolf = {"id": "wolf", "name": "a wolf", "type": "entity"}
    assert (await bark(game, "death", wolf, "bram", witnesses=["mira"]))["npc"] == "mira"
    assert await bark(game, "attack", "ann", "cy") is None
    assert [each["status"] for each in await game.outputs("reply")] == ["now", "now", "silent"]


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_every_kind_has_a_bark_from_every_side(game, language):
    await game.put("", language=language)
    await game.put("/npcs/foe", name="Foe", ties={"bram": {"label": "enemy"}})
    kinds = (await game.get("/rules"))["kinds"]
    for kind in (name for name, each in kinds.items() if name != "say" and "promise_" not in name):
        await game.put(f"/npcs/{kind}", name="Victim")
        for witness in ("mira", "odo", "foe"):
            unseen = {"unnoticed": True} if kind != "promise" else {}
            target = "bram" if kind != "death" else {"id": "cy", "type": "player"}
            assert words(await bark(game, kind, "ann", target, witnesses=[witness], **unseen)), kind
        assert words(await bark(game, kind, "ann", kind, witnesses=["odo"])), kind


async def test_a_designers_bark_and_action_are_for_their_deed_alone(game):
    blow = {"happens": {"kind": "attack"}}
    await game.put(
        "/npcs/odo",
        name="Odo",
        voice={"lines": [{"id": "ouch", "text": "Guards!", "when": blow}, {"id": "any", "text": "Aye."}]},
        actions=[{"name": "wave", "when": {"trust": {"min": 0}}}, {"name": "call_guard", "when": blow}],
    )
    gift, attack = await bark(game, "gift", "ann", "odo"), await bark(game, "attack", "ann", "odo")
    assert (gift["action"], gift["voice"]) == (None, "built_in")
    assert (attack["action"], words(attack)) == ("call_guard", "Guards!")
