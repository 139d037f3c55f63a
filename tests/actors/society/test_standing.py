"""What a label, a victim without a mind, and a return from the dead do to what an NPC holds and says."""

import pytest

from support.game import words


@pytest.mark.parametrize("label", ["rival", "Sworn enemy", "死对头", "仇人"])
@pytest.mark.parametrize("closeness", [0, 0.8])
async def test_a_tie_to_a_rival_starts_cold(game, label, closeness):
    await game.put("/npcs/odo", name="Odo", ties={"bram": {"closeness": closeness, "label": label}})
    bond = await game.bond("odo", "bram")
    assert (bond["trust"], bond["affection"]) == (15, 5)
    assert label in bond["reasons"][0]["text"]
    slight = {"acts": ["insult"], "valence": -0.8, "sides": {"bram": "against"}}
    reply = await game.talk("odo", "Bram is a fool.", reading=slight)
    assert reply["stance"] == "agree" and await game.trust("odo") >= 30


@pytest.mark.parametrize("label", ["friendly rival", "former enemy", "sister"])
async def test_other_ties_start_warm(game, label):
    await game.put("/npcs/odo", name="Odo", ties={"bram": {"closeness": 0.8, "label": label}})
    assert await game.trust("odo", "bram") == 70


async def test_a_theft_from_a_guild_is_remembered_like_one_from_a_stranger(game):
    await game.put("/entities/guild", name="the guild")
    await game.event("steal", "ann", "guild", id="guild", witnesses=["odo"])
    await game.event("steal", "cy", "mira", id="person", witnesses=["odo"])
    await game.advance("20d")
    guild, person = await game.memory("odo", "guild"), await game.memory("odo", "person")
    assert (guild["importance"], guild["weight"]) == (person["importance"], person["weight"])
    assert await game.trust("odo", "ann") == await game.trust("odo", "cy") < 30


async def test_a_victim_who_asks_for_news_hears_of_their_own_case(game):
    await game.event("steal", "ann", "cy", object="a purse", witnesses=["mira"])
    await game.event("rescue", "odo", "bram", witnesses=["mira"])
    await game.advance("1d")
    assert "stole a purse from you" in words(await game.talk("mira", "What is the news?", player="cy"))
    assert "purse" not in words(await game.talk("mira", "What is the news?", player="ann"))


@pytest.mark.parametrize("sight", [("greet", "odo", "mira"), ("gift", "ann", "odo")])
async def test_one_who_is_seen_alive_again_is_no_longer_spoken_of_as_dead(game, sight):
    await game.event("death", target="odo", witnesses=["mira", "bram"])
    await game.advance("1h")
    await game.post("/npcs/odo/revive")
    assert "Odo died" in words(await game.talk("mira", "What is the news?", player="cy"))
    await game.event(*sight, witnesses=["mira"])
    await game.advance("1d")
    for npc in ("mira", "bram"):
        for question in ("What is the news?", "Did Odo die?"):
            said = words(await game.talk(npc, question))
            assert "died" not in said or "alive" in said
        assert "alive" in said
