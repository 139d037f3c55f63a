"""What each stage of recall adds: every test also switches its stage off."""

import pytest


async def found(game, query, **fields):
    return [hit["event"] for hit in await game.recall("odo", query, **fields)]


async def say(game, id, text, actor="ann", target="odo", **fields):
    await game.event("say", actor, target, id=id, text=text, **fields)


async def test_an_answer_comes_with_its_question_even_when_reported_late(game):
    await say(game, "asked", "Where do you keep bees?", "odo", "ann", at="2026-03-02T09:00:00")
    await say(game, "later", "Lovely soup.", at="2026-03-02T15:00:00")
    assert await found(game, "keep bees") == ["asked"]
    await say(game, "answer", "Behind the chapel.", at="2026-03-02T09:01:00")
    assert await found(game, "keep bees") == ["asked", "answer"]
    assert await found(game, "keep bees", stages={"exchange": False}) == ["asked"]


async def test_a_forgotten_or_hidden_line_lends_nothing(game):
    await say(game, "asked", "Where is the treasure map?", "odo", "cy")
    await say(game, "answer", "Never mind that.", "cy", "odo", witnesses=["ann"])
    assert await found(game, "treasure map", player="cy") == ["asked", "answer"]
    assert await found(game, "treasure map", player="ann") == []
    await game.http.delete(f"{game.base}/npcs/odo/memories/{(await game.memory('odo', 'asked'))['id']}")
    assert await found(game, "treasure map") == []


@pytest.mark.parametrize(
    ("name", "mention", "decoy", "query"),
    [
        ("Will", "I saw Will at the mill.", "Will you mend it? I will pay.", "Who is Will?"),
        ("Manning", "Manning owes rent.", "A man owes rent.", "Manning"),
        ("不在", "我去找不在喝酒。", "我去找朋友喝酒。", "不在是谁？"),
    ],
)
async def test_a_name_is_kept_from_the_tokenizer(game, name, mention, decoy, query):
    await say(game, "mention", mention)
    await say(game, "decoy", decoy)
    await game.put("/players/p", name=name)
    await game.event("greet", "p", "odo", id="met")
    assert sorted(await found(game, query)) == ["mention", "met"]
    assert sorted(await found(game, query, stages={"names": False})) != ["mention", "met"]


async def test_the_one_who_is_named_must_be_concerned(game):
    await game.event("greet", "cy", "odo")
    await say(game, "ann", "I lost my spectacles.")
    assert await found(game, "When did Ann lose the spectacles?") == ["ann"]
    assert await found(game, "When did Cy lose the spectacles?") == []


async def test_time_words_pick_among_things_alike(game):
    for day in ("03-03", "03-11", "03-17"):
        await say(game, day, f"I sold honey, {day[-2:]} jars.", at=f"2026-{day}T10:00:00")
    assert (await found(game, "honey sold last week"))[0] == "03-11"
    assert (await found(game, "honey sold last week", stages={"time": False}))[0] == "03-17"
    assert (await found(game, "上周发生了什么"))[0] == "03-11"
    assert await found(game, "What did Ann say on 3 March?") == ["03-03", None]  # And its week's summary.
    assert await found(game, "What happened last spring?") == []


async def test_causes_and_things_bring_up_what_shares_no_word(game):
    await game.event("insult", "cy", "odo", id="insult", text="called {target} a donkey")
    await game.event("steal", "odo", "cy", id="theft", object="a hammer", cause="insult")
    await game.event("attack", "cy", "odo", id="blow", text="broke {target}'s nose", cause="theft")
    await game.event("trade", "cy", "odo", id="unrelated", object="eggs")
    assert await found(game, "broken nose") == ["blow", "theft", "insult"]
    assert await found(game, "broken nose", stages={"links": False}) == ["blow"]
    await game.event(
        "rescue", "ann", "odo", id="rescue", text="hauled {target} from the quarry", object="the silk rope"
    )
    await game.event("steal", "cy", "odo", id="rope", object="the silk rope")
    assert await found(game, "hauled from the quarry") == ["rescue", "rope"]


async def test_age_takes_nothing_from_a_score(game):
    await say(game, "bees", "My sister keeps bees.")
    (fresh,) = await game.recall("odo", "sister bees", mode="verbatim", k=1)
    await game.advance("400d")
    (old,) = await game.recall("odo", "sister bees", mode="verbatim", k=1)
    assert old["event"] == "bees"
    assert old["score"] == pytest.approx(fresh["score"], rel=0.1)


async def test_a_deed_is_found_in_any_tense(game):
    await game.event("trade", "ann", "odo", id="e1", text="bought turnips from {target}")
    assert await found(game, "buy") == ["e1"]


async def test_a_pasted_conversation_is_embedded_line_by_line_without_its_labels(game):
    await say(game, "bees", "My sister keeps bees.")
    assert await found(game, "Cy: Fine weather.\n[Odo]: Your sister keeps bees, I hear.") == ["bees"]
    assert game.embedder.embedded[-2:] == ["Fine weather.", "Your sister keeps bees, I hear."]


async def test_explain_accounts_for_every_score_and_changes_none(game):
    await say(game, "bees", "My sister keeps bees.")
    await say(game, "soup", "Sister soup is what I call it, with leeks, barley, mutton and thyme.")
    asked = {"query": "Do you remember Ann's sister and her bees today?", "all": True}
    plain, explained = (
        await game.post("/npcs/odo/recall", **asked),
        await game.post("/npcs/odo/recall", **asked, explain=True),
    )
    explain = explained.pop("explain")
    assert explained == plain
    assert (explain["topic"], explain["names"], explain["time"]["words"]) == (
        "sister and her bees ?",
        ["Ann"],
        "today",
    )
    stages = {stage["stage"]: stage for stage in explain["stages"]}
    assert list(stages) == [
        "meaning",
        "words",
        "names",
        "gate",
        "exchange",
        "statements",
        "time",
        "links",
        "weight",
    ]
    assert (stages["names"]["matches"], stages["gate"]["matches"]) == (2, 1)
    (hit,) = plain["items"]
    assert sum(stage["added"].get(hit["id"], 0) for stage in stages.values()) == pytest.approx(
        hit["score"], abs=0.001
    )


async def test_a_stage_that_is_unknown_or_not_there_is_refused(game):
    asked = {"query": "bees", "all": True}
    assert (
        "'links'"
        in (await game.refused("POST", "/npcs/odo/recall", asked | {"stages": {"link": False}}))[
            "stages.link"
        ]
    )
    refusal = await game.refused("POST", "/npcs/odo/recall", asked | {"stages": {"rerank": True}})
    assert "TOWNSFOLK_RERANKER" in refusal["stages.rerank"]


async def test_addressing_the_npc_and_half_a_name_hide_nothing(game):
    await game.put("/lore/dragon", text="The dragon sleeps under the hill.")
    await say(game, "dress", "A red dress hangs in my wardrobe.")
    await game.event("greet", {"id": "p", "name": "Red Wolf", "type": "player"}, "odo")
    assert [
        hit["id"] for hit in await game.recall("odo", "Odo, where does the dragon sleep?", player="ann")
    ] == ["lore:dragon"]
    assert await found(game, "Red dress") == ["dress"]


async def test_a_weighty_line_that_only_stands_beside_a_match_does_not_pass_it(game):
    await say(game, "gold", "I buried gold under the oak.")
    await say(game, "echo", "So you buried gold under the oak?", "odo", "ann")
    await say(game, "other", "My mother died last night.")
    assert (await found(game, "Do you remember the gold?"))[0] == "gold"


async def test_a_weak_match_comes_up_beside_a_convincing_one_but_not_alone_nor_in_a_brief(game):
    query = "sister bees honey"
    await say(game, "weak", "I sold honey at the fair.")
    assert await found(game, query, mode="verbatim") == ["weak"]
    assert await found(game, query) == []
    await game.advance("1h")
    await say(game, "bees", "My sister keeps bees.")
    assert await found(game, query) == ["bees", "weak"]
    await game.advance("1h")
    brief = str(await game.brief("odo", query))
    assert "keeps bees" in brief and "at the fair" not in brief


async def test_a_long_conversation_brings_up_what_one_part_of_it_is_about(real_game):
    await say(real_game, "kite", "I flew a red kite on the beach with my cousin.")
    talk = "Ann: The wind is strong today.\nOdo: Good for drying laundry, bad for my chimney.\nAnn: {}"
    ending = "\nOdo: Wear a coat, and be home before supper.\nAnn: Only if you save me some pudding."
    assert await found(real_game, talk.format("I might take a kite down to the beach.") + ending) == ["kite"]
    assert await found(real_game, talk.format("I might take a letter to the judge.") + ending) == []
