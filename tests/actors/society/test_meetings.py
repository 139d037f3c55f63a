from collections import Counter
from datetime import datetime

import pytest

from support.game import words

EVENINGS = [{"start": "19:00", "end": "22:00", "place": "inn"}]
QUARRELSOME = {"meetings": {"chance": 1, "quarrel": 1}}
PEACEABLE = {"meetings": {"chance": 1, "quarrel": 0, "help": 0}}


async def regulars(game, *names, schedule=EVENINGS, **fields):
    await game.post(
        "/npcs", npcs=[{"id": who, "name": who.title(), "schedule": schedule, **fields} for who in names]
    )


async def test_those_who_share_a_place_meet_help_and_quarrel_there(game):
    await regulars(game, "ada", "bo", "cal")
    await regulars(game, "early", schedule=[{"start": "09:00", "end": "11:00", "place": "inn"}])
    await regulars(game, "cook", schedule=[EVENINGS[0] | {"busy": True}])
    await game.advance("60d")
    meetings = await game.outputs("meeting")
    kinds = Counter(each["kind"] for each in meetings)
    assert kinds["chat"] > kinds["help"] > 0 and kinds["quarrel"] > 0
    assert {each["npc"] for each in meetings} == {each["other"] for each in meetings} == {"ada", "bo", "cal"}
    assert all(19 <= datetime.fromisoformat(each["at"]).hour < 22 for each in meetings)
    last = meetings[-1]
    for npc in (last["npc"], last["other"]):
        memory = await game.memory(npc, last["event"])
        assert (memory["who"], memory["whom"], memory["place"]) == (last["npc"], last["other"], "inn")
    assert set((await game.get("/npcs/ada"))["ties"]) <= {"bo", "cal"}
    assert {each["npc"] for each in await game.outputs("tie")} == {"ada", "bo", "cal"}


async def test_a_quarrel_cools_both_is_seen_and_is_mentioned_later(game):
    await game.put("", rules=QUARRELSOME)
    await regulars(game, "ada", ties={"bo": {"closeness": 0.01}})
    await game.post("/npcs", npcs=[{"id": who, "name": who.title(), "place": "inn"} for who in ("bo", "cal")])
    await game.advance("1d")
    (quarrel,) = await game.outputs("meeting")
    other = quarrel["other"]
    assert (await game.bond("ada", other))["affection"] < 20 > (await game.bond(other, "ada"))["affection"]
    hows = Counter(each["how"] for each in (await game.knowers(quarrel["event"])).values())
    assert hows == {"lived": 2, "witnessed": 1}
    assert "Ada quarrelled with me" in words(await game.talk(other, "Hello!"))
    assert f"I quarrelled with {other.title()}" in words(await game.talk("ada", "What have you been up to?"))


async def test_friends_make_up(game):
    await game.put("", rules={"meetings": {"chance": 1, "quarrel": 0, "making_up": 1}})
    await regulars(game, "ada", ties={"bo": {"closeness": 1}})
    await game.put("/npcs/bo", name="Bo", place="inn")
    await game.event("quarrel", "ada", "bo", id="row")
    await game.advance("3d")
    assert [each["kind"] for each in await game.outputs("meeting")].count("apologize") == 1
    assert (await game.memory("bo", "row"))["status"] == "mended"


async def test_news_passes_face_to_face_along_a_tie_too_slight_to_carry_it_otherwise(game):
    await game.put("", rules=PEACEABLE | {"society": {"slowest": "300d"}})
    await regulars(game, "ada", ties={"bo": {"closeness": 0.5}})
    await regulars(game, "bo")
    await game.event("rescue", "ann", "ada", id="open")
    await game.event("rescue", "cy", "ada", id="sealed", privacy="sealed")
    await game.event("rescue", "cy", "bo", id="no tie")
    await game.advance("3d")
    assert (await game.memory("bo", "open"))["source"]["chain"] == ["ada"]
    assert await game.memory("bo", "sealed") is await game.memory("ada", "no tie") is None


async def test_a_hermit_and_a_world_without_meetings_keep_no_timer(game):
    await regulars(game, "ada")
    await game.advance("3d")
    assert game.sql("SELECT count(*) FROM records WHERE shelf = 'timer'") == [(0,)]
    await game.put("", rules={"meetings": {"chance": 0}})
    await regulars(game, "bo")
    await game.advance("3d")
    assert game.sql("SELECT count(*) FROM records WHERE shelf = 'timer'") == [(0,)]
    await game.put("", rules=PEACEABLE)
    await game.advance("3d")
    assert len(await game.outputs("meeting")) == 6


async def test_the_start_can_move_until_npcs_have_met(game):
    await regulars(game, "ada", "bo", rules=PEACEABLE)
    await game.put("", start="2030-01-01T08:00:00")
    await game.advance("1d")
    assert [each["at"][:10] for each in await game.outputs("meeting")] == ["2030-01-01"] * 2
    assert "seed" in await game.refused("PUT", "", {"seed": 9}, 409)


async def test_a_rescue_makes_a_tie_and_a_betrayal_loosens_one(game):
    await game.event("rescue", "odo", "bram")
    await game.event("betray", "mira", "bram")
    ties = (await game.get("/npcs/bram"))["ties"]
    assert ties == {
        "mira": {"closeness": 0.75, "label": "sister"},
        "odo": {"closeness": 0.357, "label": None},
    }
    assert (await game.get("/npcs/odo"))["ties"] == {}


async def test_nobody_seeks_out_a_tie_that_is_cut(game):
    await regulars(game, "ada", ties={"bo": {"closeness": 0}})
    await regulars(game, "bo", ties={"ada": {"closeness": 0}})
    await game.advance("20d")
    assert await game.outputs("meeting") == []


EVENING = {"place": "inn", "schedule": [{"start": "19:00", "end": "21:00"}]}


async def sought_by_odo(game, **odo):
    for npc in ("bram", "mira", "nell", "pip"):
        await game.put(f"/npcs/{npc}", name=npc.title(), place="inn")
    await game.put("/npcs/odo", name="Odo", **EVENING, **odo)
    await game.advance("150d")
    return await game.outputs("meeting")


@pytest.mark.parametrize(
    ("want", "kind", "never"), [("ruin Pip", "quarrel", "help"), ("protect Pip", "help", "quarrel")]
)
async def test_a_want_steers_whom_it_seeks_out_and_what_comes_of_it(game, want, kind, never):
    meetings = await sought_by_odo(game, intent={"wants": [want]})
    with_pip = [each for each in meetings if each["other"] == "pip"]
    kinds = [each["kind"] for each in with_pip]
    assert len(with_pip) > len(meetings) / 2 and kinds.count(kind) > len(kinds) / 4 and never not in kinds
    assert want in with_pip[0]["reason"]["text"]


@pytest.mark.parametrize(
    "odo", [{"intent": {"fears": ["Pip"]}}, {"ties": {"pip": {"closeness": 0.1, "label": "enemy"}}}]
)
async def test_it_keeps_away_from_one_whom_it_fears_or_hates(game, odo):
    others = [each["other"] for each in await sought_by_odo(game, **odo)]
    assert others.count("pip") < len(others) / 8


async def test_it_brings_up_a_grudge_and_a_want_to_a_face_that_it_knows(game):
    await game.put(
        "/npcs/odo", name="Odo", intent={"wants": ["buy a boat"]}, ties={"bram": {"closeness": 0.2}}
    )
    await game.put("/npcs/odo/bonds/ann", familiarity=20)
    await game.event("attack", "bram", "odo")
    said = [words(await game.talk("odo", "Hello!")) for _ in range(3)]
    assert "Bram attacked me" in said[0] and "buy a boat" in said[1] and "boat" not in said[2]
    assert "boat" not in words(await game.talk("odo", "Hello!", player="cy"))


async def test_a_slot_holds_on_its_days_and_past_their_midnight(game):
    friday_night = {"start": "22:00", "end": "02:00", "days": ["周五"], "place": "inn"}
    await game.put("/npcs/bram", name="Bram", place="inn")
    await game.put("/npcs/odo", name="Odo", place="mill", schedule=[friday_night])
    for time, place in (
        ("05T23", "mill"),
        ("06T01", "mill"),
        ("06T23", "inn"),
        ("07T01", "inn"),
        ("07T23", "mill"),
    ):
        await game.post("/clock/advance", to=f"2026-03-{time}:00:00")
        assert (await game.get("/npcs/odo/mind"))["place"] == place
    await game.advance("70d")
    days = {datetime.fromisoformat(each["at"]).strftime("%a") for each in await game.outputs("meeting")}
    assert days == {"Fri", "Sat"}


@pytest.mark.parametrize("privacy", ["open", "confided"])
async def test_a_player_overhears_what_is_really_passed_on_unless_it_is_whispered(game, privacy):
    await game.put("", rules={"meetings": {"chance": 1, "quarrel": 0}, "society": {"quickest": "30d"}})
    await game.put("/npcs/nell", name="Nell", place="inn")
    traits = {"talkativeness": 1, "discretion": 0}
    await game.put("/npcs/odo", name="Odo", traits=traits, ties={"nell": {"closeness": 1}}, **EVENING)
    await game.put("/players/cy", place="inn")
    await game.event("steal", "ann", "bram", id="theft", witnesses=["odo"], privacy=privacy)
    await game.advance("1d")
    (exchange,) = await game.outputs("exchange")
    assert (await game.knowers("theft"))["nell"]["since"][:19] == exchange["at"][:19]
    assert (
        exchange["players"] == ["cy"] and [line["npc"] for line in exchange["lines"]] == ["odo", "nell"] * 2
    )
    assert (
        ("Ann stole from Bram" in words(exchange)) == (exchange["told"] == ["theft"]) == (privacy == "open")
    )
    await game.put("/players/cy", place="mill")
    await game.advance("3d")
    assert len(await game.outputs("exchange")) == 1
