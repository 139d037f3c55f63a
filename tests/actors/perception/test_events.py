"""Who perceives an event, and what each makes of it."""

import pytest

from townsfolk.actors.model.kinds import BUILT_IN_KINDS
from townsfolk.actors.model.wording.phrases import phrases

HUG = {"wording": {"en": "{actor} hugged {target}", "zh": "{actor}拥抱了{target}"}, "affection": 7}


async def test_the_victim_a_friend_and_a_stranger_take_one_theft_differently(game):
    await game.event("steal", "ann", "bram", id="e1", object="a purse", witnesses=["mira", "odo"])
    victim, friend, stranger = [await game.memory(npc, "e1") for npc in ("bram", "mira", "odo")]
    assert victim["text"] == "Ann stole a purse from me."
    assert friend["text"] == stranger["text"] == "Ann stole a purse from Bram."
    assert [each["source"]["how"] for each in (victim, friend)] == ["lived", "witnessed"]
    assert victim["importance"] > friend["importance"] > stranger["importance"]
    assert [each["tier"] for each in (victim, friend, stranger)] == ["long_term", "long_term", "recent"]
    assert 12 == await game.trust("bram") < await game.trust("mira") < await game.trust("odo") < 30
    assert (await game.bond("mira"))["reasons"][-1]["event"] == "e1"


async def test_an_enemys_loss_moves_nobody(game):
    await game.put("/npcs/odo/bonds/bram", affection=0)
    await game.event("attack", "ann", "bram", witnesses=["odo"])
    assert await game.trust("odo") == 30


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_every_built_in_kind_says_who_did_what_to_whom(game, language):
    await game.put("", language=language)
    await game.event("promise", "ann", "bram", id="made")
    for name, kind in sorted(BUILT_IN_KINDS.items(), key=lambda each: each[1].effect == "death"):
        fields = {"text": "Hello"} if name == "say" else {"promise": "made"} if kind.settles_promise else {}
        await game.event(name, "ann", "bram", id=name, witnesses=["odo"], **fields)
        if name != "say":
            text = (await game.memory("odo", name))["text"]
            assert "Ann" in text and "Bram" in text and "{" not in text


def test_both_languages_have_every_phrase():
    def required(language):
        return {
            key for key in phrases(language) if not key.endswith(("_1", "_2", ".is", ".was", ".has", ".does"))
        }

    assert required("en") == required("zh")


@pytest.mark.parametrize(
    ("text", "for_target", "for_witness"),
    [
        (
            "pulled {target} out of the river",
            "Ann pulled me out of the river.",
            "Ann pulled Bram out of the river.",
        ),
        ("mended {target}'s roof", "Ann mended my roof.", "Ann mended Bram's roof."),
        ("{target} is taught by {actor}.", "I am taught by Ann.", "Bram is taught by Ann."),
        ("lent {target} {actor}'s cart", "Ann lent me Ann's cart.", "Ann lent Bram Ann's cart."),
        (
            "the roof fell on {target}",
            "Ann helped me (the roof fell on me).",
            "Ann helped Bram (the roof fell on Bram).",
        ),
        (
            "一块石头砸中了{target}",
            "Ann helped me (一块石头砸中了我).",
            "Ann helped Bram (一块石头砸中了Bram).",
        ),
        ("Teaches cooking", "Ann helped me (Teaches cooking).", "Ann helped Bram (Teaches cooking)."),
        ("把{target}拉上了岸", "Ann把我拉上了岸。", "Ann把Bram拉上了岸。"),
        ("gave {target} {0} {x.y} %s", "Ann gave me {0} {x.y} %s.", "Ann gave Bram {0} {x.y} %s."),
    ],
)
async def test_the_games_text_is_worded_from_each_side(game, text, for_target, for_witness):
    await game.event("help", "ann", "bram", id="e1", text=text, witnesses=["odo"])
    assert (await game.memory("bram", "e1"))["text"] == for_target
    assert (await game.memory("odo", "e1"))["text"] == for_witness


async def test_speech_is_untouched_and_filed_under_its_speaker(game):
    await game.event("say", "ann", "bram", id="e1", text="{actor} says Cy robbed {target}")
    memory = await game.memory("bram", "e1")
    assert (memory["who"], memory["text"]) == ("ann", "Ann said to me, “{actor} says Cy robbed {target}”.")


async def test_intensity_scales_a_bond_and_zero_moves_none(game):
    await game.event("attack", "ann", "bram", id="spar", intensity=0, witnesses=["mira"])
    assert await game.trust("bram") == await game.trust("mira") == 30
    assert (await game.memory("bram", "spar"))["tier"] != "long_term"
    await game.event("help", "cy", "odo", intensity=1)
    assert await game.trust("odo", "cy") == 40


async def test_audiences(game):
    market = [{"start": "08:00", "end": "12:00", "place": "market"}]
    await game.put("/npcs/bram", name="Bram", place="forge", faction="guild", schedule=market)
    await game.put("/npcs/mira", name="Mira", place="market")

    async def reached(event, audience):
        await game.event("observe", id=event, text="A bell rang.", audience=audience)
        return [npc for npc in ("bram", "mira", "odo") if await game.memory(npc, event)]

    assert await reached("all", "everyone") == ["bram", "mira", "odo"]
    assert await reached("morning", {"place": "market"}) == ["bram", "mira"]
    assert await reached("members", "guild") == ["bram"]
    await game.advance("5h")
    assert await reached("afternoon", "market") == ["mira"]
    assert await reached("nobody", None) == []


async def test_only_npcs_stay_dead(game):
    wolf = {"id": "wolf-88", "name": "a wolf", "type": "entity"}
    await game.event("death", wolf, "bram", id="e1", witnesses=["mira"])
    assert (await game.memory("mira", "e1"))["text"] == "A wolf killed Bram."
    assert not (await game.get("/npcs/bram"))["alive"]
    await game.event("observe", text="Rain.", id="rain", audience="everyone")
    assert await game.memory("bram", "rain") is None
    assert (
        "dead"
        in (await game.refused("POST", "/npcs/bram/talk", {"id": "t", "player": "ann", "text": "Hi"}))["npc"]
    )

    await game.event("death", None, "ann", id="e2", witnesses=["odo"])
    await game.event("death", "ann", "wolf-88", witnesses=["odo"])
    assert (await game.memory("odo", "e2"))["text"] == "Ann died."
    assert await game.trust("odo") == 30, "killing a wolf is no crime"
    assert (await game.talk("odo", "Hello!"))["lines"]


async def test_an_unknown_actor_becomes_a_player(game):
    await game.send(
        {"kind": "greet", "actor": "p9", "target": "odo"}, {"kind": "gift", "actor": "odo", "target": "p9"}
    )
    assert (await game.get("/players/p9"))["name"] == "p9"
    assert [memory["text"] for memory in await game.memories("odo")] == [
        "p9 greeted me.",
        "I gave p9 a gift.",
    ]


async def test_a_world_adds_kinds_and_an_npc_overrides_the_world(game):
    await game.put("", rules={"kinds": {"hug": HUG, "gift": {"trust": 10}}, "bonds": {"trust": 40}})
    await game.put(
        "/npcs/mira", name="Mira", rules={"kinds": {"hug": {"affection": -3}}, "bonds": {"trust": 5}}
    )
    for npc in ("odo", "mira"):
        await game.event("hug", "ann", npc, id=npc)
        await game.event("gift", "ann", npc)
    assert (await game.memory("odo", "odo"))["text"] == "Ann hugged me."
    assert [((bond := await game.bond(npc))["trust"], bond["affection"]) for npc in ("odo", "mira")] == [
        (50, 32),
        (15, 22),
    ]
    assert "cannot go" in (await game.refused("PUT", "", {"rules": {}}, 409))["rules.kinds.hug"]


async def test_a_text_that_leaves_out_the_object_does_not_lose_it(game):
    await game.event("steal", "ann", "bram", id="e1", object="a hammer", text="crept up on {target}")
    assert (await game.memory("bram", "e1"))["text"] == "Ann stole a hammer from me (crept up on me)."
