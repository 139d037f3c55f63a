"""The diary: one entry for each local day with real contact."""

from datetime import datetime, timedelta

import pytest

from support.companions import diary, make_companion, with_model
from support.embedders import WordsEmbedder
from support.game import Game, until, words
from townsfolk.actors.model.wording.persons import reported

DEBT = "Keep this between us. I owe the miller forty crowns."


async def test_the_day_is_the_worlds_own(game):
    game = game.other_world("shanghai")
    await game.found_village(timezone="Asia/Shanghai")
    await make_companion(game, diary=True)
    await game.event("gift", "ann", "mira", object="a kettle", at="2026-03-02T15:59:00Z")
    await game.event("gift", "ann", "mira", object="a lantern", at="2026-03-02T20:30:00Z")
    await game.advance("2d")
    entries = await diary(game)
    assert list(entries) == ["2026-03-02", "2026-03-03"]
    assert ["lantern" in text for text in entries.values()] == [False, True]
    assert [each["date"] for each in await game.outputs("diary")] == list(entries)


async def test_a_day_of_a_thousand_events_keeps_its_evening_and_says_how_many_it_used(game):
    await make_companion(game, diary=True)
    start = datetime.fromisoformat("2026-03-02T08:00:00")
    # The morning's are many and weightier, so neither the first nor the heaviest would reach the evening.
    gifts = [
        {"kind": "gift", "object": f"cup {number}", "at": (start + timedelta(seconds=number)).isoformat()}
        for number in range(999)
    ]
    evening = {"kind": "trade", "object": "a candle", "at": "2026-03-02T22:30:00"}
    await game.send(*({"actor": "ann", "target": "mira"} | each for each in (*gifts, evening)))
    await game.advance("1d")
    (entry,) = await game.everything("/npcs/mira/diary")
    assert "candle" in entry["passages"][-1]["text"]
    assert (entry["used"], entry["total"]) == (20, 1000)
    assert "20 of" in entry["note"] and "1000" in entry["note"].replace(",", "")


async def test_routine_is_told_once_with_its_count(game):
    await make_companion(game, diary=True)
    await game.send(*[{"kind": "greet", "actor": "ann", "target": "mira"}] * 30)
    await game.advance("1d")
    (entry,) = await game.everything("/npcs/mira/diary")
    assert [each["count"] for each in entry["passages"]] == [30]
    assert (entry["used"], entry["note"]) == (30, None)


async def test_a_new_name_keeps_one_diary(game):
    await make_companion(game, diary=True)
    await game.event("gift", "ann", "mira", object="a kettle")
    await game.advance("1d")
    await game.call("PATCH", "/npcs/mira", {"name": "Miranda"})
    await game.put("/players/ann", name="Annika")
    await game.event("gift", "ann", "mira", object="a lantern")
    await game.advance("1d")
    assert (await game.get("/npcs/mira/diary"))["title"] == "Miranda's diary"
    assert ["Annika" in text for text in (await diary(game)).values()] == [True, True]


async def test_switched_off_nothing_is_written(game):
    await game.event("rescue", "ann", "mira")
    await game.advance("1d")
    await make_companion(game, diary=True)
    await game.event("rescue", "ann", "mira")
    await make_companion(game, diary=False)
    await game.advance("3d")
    assert await game.outputs("diary") == []
    assert game.sql("SELECT shelf FROM records WHERE shelf LIKE 'diary%'") == []


async def test_a_day_without_contact_is_logged_and_has_no_entry(game):
    await make_companion(game, diary={"exclude": "trade"})
    await game.event("trade", "ann", "mira", object="nails")
    await game.event("greet", "bram", "mira")
    await game.advance("1d")
    await game.event("trade", "ann", "mira", object="nails")
    await game.event("gift", "ann", "mira", object="a kettle")
    await game.advance("1d")
    runs = await game.everything("/npcs/mira/diary/runs")
    assert [run["outcome"] for run in runs] == ["no_contact", "written"]
    (text,) = (await diary(game)).values()
    assert "kettle" in text and "nails" not in text


async def test_it_catches_up_after_downtime_and_never_overwrites(tmp_path, either_database):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await make_companion(game, diary=True)
        await game.event("gift", "ann", "mira", object="a kettle")
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.advance("40d")
        written = await diary(game)
        assert "kettle" in written["2026-03-02"]
        await game.event("rescue", "ann", "mira", at="2026-03-02T12:00:00")
        await game.advance("1d")
        later = await diary(game)
        assert later["2026-03-02"] == written["2026-03-02"]
        assert "rescued" in later["2026-04-11"]


async def test_a_player_meets_only_what_they_may_hear_of(game):
    await make_companion(game, diary=True)
    await game.talk("mira", DEBT, player="cy")
    await game.event("rescue", "ann", "mira", id="river", text="pulled {target} out of the river")
    await game.advance("1d")
    assert "forty" in str(await diary(game)) and "forty" in str(await diary(game, player="cy"))
    met = [
        await game.get("/npcs/mira/diary", player="ann"),
        await game.brief("mira", "Good morning."),
        await game.talk("mira", "Good morning!"),
        await game.talk("mira", "What did you write in your diary?"),
    ]
    assert "forty" not in str(met)
    assert met[0]["items"][0]["total"] is None
    assert "river" in words(met[2])


async def test_what_a_designer_has_it_forget_leaves_the_diary(game):
    await make_companion(game, diary=True)
    await game.event("gift", "ann", "mira", object="a kettle")
    await game.event("attack", "ann", "mira", id="bug")
    await game.advance("1d")
    assert "attacked" in str(await diary(game))
    await game.http.delete(f"{game.base}/npcs/mira/memories/{(await game.memory('mira', 'bug'))['id']}")
    assert "attacked" not in str(await diary(game)) and "kettle" in str(await diary(game))


async def test_a_model_rewords_each_readers_passages_apart(tmp_path, endpoint):
    endpoint.answer = lambda request: "\n".join(
        f"Well now. {row}" for row in request["messages"][-1]["content"].splitlines()
    )
    async with with_model(tmp_path, endpoint) as game:
        await game.found_village()
        await game.put("/players/kit", minor=True)
        await make_companion(game, diary=True)
        await game.event("say", "cy", "mira", text=DEBT)
        await game.event("gift", "ann", "mira", object="a kettle")
        await game.advance("1d")

        async def is_reworded():
            return str(await diary(game)).count("Well now.") == 2

        await until(is_reworded)
        assert not any("forty" in prompt and "kettle" in prompt for prompt in endpoint.prompts)
        for_a_minor = str(await diary(game, player="kit"))
        assert "kettle" in for_a_minor and "Well now." not in for_a_minor


async def test_a_death_that_it_only_saw_is_written_down(game):
    await make_companion(game, diary=True)
    await game.event("death", target="bram", witnesses=["mira"])
    await game.advance("1d")
    assert "Bram" in (await diary(game))["2026-03-02"]


async def test_it_answers_about_the_day_and_the_person_that_were_asked_about(game):
    await make_companion(game, diary=True)
    await game.event("gift", "ann", "mira", object="a night lily")
    await game.advance("1d")
    await game.event("rescue", "ann", "mira")
    await game.advance("2d")
    assert "lily" in words(await game.talk("mira", "What did you write on Monday?"))
    assert "Ann" not in words(await game.talk("mira", "Did you write about me in your diary?", player="cy"))


@pytest.mark.parametrize(
    ("said", "clause"),
    [
        ("I was never fond of my uncle.", "they were never fond of their uncle"),
        ("You really are kind to me!", "I really am kind to them"),
        ("Well, I'll pay you tomorrow, I promise.", "they'll pay me tomorrow"),
        ("我欠你三两银子。", "自己欠我三两银子"),
        ("Give me the money.", None),
        ("We should go fishing.", None),
        ("I saw the wolves and they saw me.", None),
        ("把钱交出来。", None),
    ],
)
def test_speech_is_reported_only_where_it_keeps_its_meaning(said, clause):
    assert reported(said, to_me=True) == clause


async def test_routine_runs_together_and_talk_is_reported(game):
    await make_companion(game, diary=True)
    await game.event("greet", "ann", "mira")
    await game.event("trade", "ann", "mira", object="nails")
    await game.event("say", "ann", "mira", text="Busy today?", reading={"theme": "work"})
    await game.event("say", "cy", "mira", text=DEBT)
    await game.advance("1d")
    (text,) = (await diary(game)).values()
    assert "Ann came by, traded nails with me and talked to me about work." in text
    assert "Cy told me in confidence that they owe the miller forty crowns." in text


async def test_it_tells_how_quarrels_and_promises_ended(game):
    await make_companion(game, diary=True)
    await game.event("quarrel", "cy", "mira")
    for player in ("ann", "cy"):
        await game.talk("mira", "I'll be back tomorrow.", player=player, id=f"word-of-{player}")
    await game.advance("1d")
    await game.event("greet", "ann", "mira")
    await game.event("apologize", "bram", "mira")
    await game.advance("1d")
    first, second = (await diary(game)).values()
    assert "Ann came back as promised." in second and "Cy did not keep a promise to me." in second
    assert "made up" not in first + second and "Cy" not in (await diary(game, player="ann"))["2026-03-03"]
    await game.event("apologize", "cy", "mira")
    await game.advance("1d")
    assert "Cy apologised to me, and we made up." in (await diary(game))["2026-03-04"]


async def test_a_forgotten_promise_takes_its_outcome_with_it(game):
    await make_companion(game, diary=True)
    await game.event("promise", "ann", "mira", id="word", due="2026-03-03T12:00:00")
    await game.advance("1d")
    await game.event("greet", "cy", "mira")
    await game.advance("1d")
    assert "Ann did not keep a promise to me." in (await diary(game))["2026-03-03"]
    await game.http.delete(f"{game.base}/npcs/mira/memories/{(await game.memory('mira', 'word'))['id']}")
    assert "promise" not in str(await diary(game))


async def test_it_claims_nothing_on_a_subject_that_is_not_in_it(game):
    await make_companion(game, diary=True)
    await game.event("gift", "ann", "mira", object="a kettle")
    await game.event("rescue", "ann", "mira")
    await game.advance("2d")
    assert not (await game.talk("mira", "Did you write about the dragon in your diary?"))["recalled"]
    assert "kettle" in words(await game.talk("mira", "Did you write about the kettle in your diary?"))
