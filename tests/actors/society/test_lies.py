import pytest

from support.game import words

SURE, SLOW = {"closeness": 1}, {"closeness": 0.75}


def npc(id, ties=None, wants=(), honesty=1, **fields):
    intent = {"wants": wants, "honesty": honesty}
    return {
        "id": id,
        "name": id.title(),
        "ties": ties or {},
        "intent": intent,
        "traits": {"talkativeness": 1},
    } | fields


def liar(*wants, **ties):
    return npc("liar", {"ear": SURE, "pip": {"closeness": 0}} | ties, wants, honesty=0)


async def story(
    game, *npcs, kind="steal", actor="ann", target="cy", witnesses=("liar",), wait="3d", **fields
):
    cast = {each["id"]: each for each in (npc("ear"), npc("pip"), *npcs)}
    await game.post("/npcs", npcs=list(cast.values()))
    await game.event(kind, actor, target, id="e", witnesses=witnesses, **fields)
    await game.advance(wait)


async def lies(game):
    return (await game.get("/events/e/trace"))["lies"]


@pytest.mark.parametrize(
    ("want", "kind", "how", "who", "intensity"),
    [
        ("ruin Pip", "steal", "shifted_blame", "pip", 0.5),
        ("把Pip赶出村子", "steal", "shifted_blame", "pip", 0.5),
        ("see Ann hanged", "steal", "exaggerated", "ann", 0.8),
        ("protect Ann", "steal", "played_down", "ann", 0.2),
        ("be thought a hero", "rescue", "took_credit", "liar", 0.5),
        ("get rid of Ann", "rescue", "played_down", "ann", 0.2),
        ("marry Ann", "rescue", "exaggerated", "ann", 0.8),
    ],
)
async def test_a_dishonest_teller_shades_a_story_to_suit_a_want(game, want, kind, how, who, intensity):
    await story(game, liar(want), kind=kind)
    (lie,), knowers = await lies(game), await game.knowers("e")
    assert (lie["npc"], lie["how"], lie["caught_by"]) == ("liar", how, [])
    assert want in lie["reason"]["text"]
    assert (knowers["ear"]["version"]["who"], knowers["ear"]["version"]["intensity"]) == (who, intensity)
    assert (knowers["ear"]["shaded_by"], knowers["liar"]["version"]["who"]) == (["liar"], "ann")
    assert "lie" not in str(await game.memory("ear", "e")).replace("believe", "")


@pytest.mark.parametrize(
    "teller", [liar("ruin Pip") | {"intent": {"wants": ["ruin Pip"], "honesty": 0.5}}, liar("bake")]
)
async def test_it_takes_both_dishonesty_and_a_motive(game, teller):
    await story(game, teller)
    assert await lies(game) == []
    assert (await game.memory("ear", "e"))["who"] == "ann"


async def test_a_culprit_tells_of_its_misdeed_only_to_blame_an_enemy(game):
    await game.post("/npcs", npcs=[liar(), npc("pip")])
    await game.put("/npcs/liar/bonds/pip", affection=5)
    await story(game, actor="liar", witnesses=())
    assert (await game.memory("ear", "e"))["text"] == "Liar says Pip stole from Cy."


async def test_a_shifted_blame_carries_no_detail_that_names_the_true_culprit(game):
    facts = [{"about": "ann", "key": "thief", "value": True}]
    await story(game, liar("ruin Pip"), text="Ann cut the purse strings", facts=facts)
    assert "ann" not in str([await game.memories("ear"), await game.get("/npcs/ear/facts")]).lower()


async def test_the_liar_keeps_the_truth_from_players_who_were_not_there(game):
    await story(game, liar("ruin Pip"), object="a purse")
    assert await game.recall("liar", "purse", player="cy")
    assert await game.recall("liar", "purse", player="dee") == []
    assert "Ann" not in words(await game.talk("liar", "Any news?", player="dee"))


async def test_an_eyewitness_undoes_a_second_hand_lie_and_the_correction_travels(game):
    witness = npc("eye", {"liar": SURE, "ear": SLOW})
    cast = (witness, liar("ruin Pip"), npc("ear", {"far": SURE}), npc("far"))
    await story(game, *cast, witnesses=["eye"], object="a purse", wait="2h")
    assert await game.trust("ear", "pip") < 30 == await game.trust("ear", "ann")
    assert (await game.memory("far", "e"))["who"] == "pip"

    await game.advance("2d")
    assert await game.trust("ear", "ann") < 30 == await game.trust("ear", "pip")
    caught = (await game.bond("ear", "liar"))["reasons"][-1]
    assert (await game.trust("ear", "liar"), caught["code"], caught["event"]) == (15, "caught_lying", "e")
    (memory,) = await game.memories("ear")
    assert (memory["who"], memory["reasons"][-1]["code"]) == ("ann", "changed_mind")
    assert [fact["about"] for fact in await game.everything("/npcs/ear/facts")] == ["ann", "cy"]
    assert (await game.memory("far", "e"))["who"] == "ann"
    assert (await lies(game))[0]["caught_by"] == ["ear"]
    assert [each["who"] for each in (await game.knowers("e"))["ear"]["disbelieves"]] == ["pip"]


async def test_seeing_beats_hearing_and_the_witness_sets_the_teller_right(game):
    quiet = npc("eye", {"ear": {"closeness": 0.05}})
    await story(game, quiet, liar("ruin Pip"), npc("ear", {"eye": SURE}), witnesses=["eye", "liar"])
    knowers = await game.knowers("e")
    assert (knowers["eye"]["version"]["who"], knowers["eye"]["confidence"]) == ("ann", 1)
    assert (await game.trust("eye", "liar"), await game.trust("eye", "ear")) == (22.5, 32.5 - 7.5)
    assert (knowers["ear"]["version"]["who"], knowers["ear"]["chain"]) == ("ann", ["eye"])


async def test_one_word_against_another_leaves_doubt_and_blames_nobody(game):
    ear = npc("ear", {"liar": {"closeness": 0.2}})
    await story(game, npc("eye", {"ear": SURE}), liar("ruin Pip"), ear, witnesses=["eye", "liar"])
    believed = (await game.knowers("e"))["ear"]
    assert (believed["version"]["who"], believed["confidence"]) == ("pip", round(0.646 * (1 - 0.612 / 2), 3))
    assert [each["who"] for each in believed["disbelieves"]] == ["ann"]
    assert (await game.trust("ear", "liar"), await game.trust("ear", "eye")) == (40, 30)


async def test_the_victims_word_settles_it_and_clears_an_honest_teller(game):
    cast = (
        npc("eye", {"go": SURE}),
        npc("go", {"ear": SURE}),
        npc("victim", {"ear": SLOW}),
        liar("ruin Pip"),
    )
    await story(game, *cast, target="victim", witnesses=["eye", "liar"], wait="2h")
    assert (await game.trust("ear", "go"), await game.trust("ear", "liar")) == (22.5, 30)
    await game.advance("2d")
    assert (await game.trust("ear", "go"), await game.trust("ear", "liar")) == (30, 15)
    assert (await game.memory("ear", "e"))["who"] == "ann"


async def test_a_designers_correction_is_not_talked_away(game):
    await story(game, npc("eye", {"liar": SURE, "ear": SLOW}), liar("ruin Pip"), witnesses=["eye"], wait="2h")
    await game.call("PATCH", f"/npcs/ear/memories/{(await game.memory('ear', 'e'))['id']}", {"who": "odo"})
    await game.advance("2d")
    assert (await game.memory("ear", "e"))["who"] == "odo"


async def test_the_audit_takes_a_believed_lie_for_no_fault(game):
    await story(game, liar("ruin Pip"), npc("ear", {"cy": SURE}), kind="attack")
    assert (await game.memory("ear", "e"))["tier"] == "long_term"
    assert (await game.post("/audits", month="2026-03"))["flags"] == []


async def test_a_liar_who_was_caught_is_named(game):
    await story(
        game,
        npc("eye", {"liar": SURE, "ear": SLOW}),
        liar("ruin Pip"),
        npc("ear", {"liar": SLOW}),
        witnesses=["eye"],
    )
    said = words(await game.talk("ear", "What do you think of Liar?", player="dee"))
    assert "Liar in a lie" in said or "Liar has lied" in said
    assert "caught Liar in a lie" in str(await game.brief("ear", "Did Liar lie?", player="dee"))
