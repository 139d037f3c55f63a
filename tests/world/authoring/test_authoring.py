"""Trying a line, the questions that went unanswered, the care list, and a chat as a scenario."""

import pytest
import trio
from typer.testing import CliRunner

from support.game import words
from townsfolk.tools.cli import app

BUSY = [{"start": "00:00", "end": "23:59", "busy": True}]
HOURS = {
    "id": "hours",
    "text": "Dawn to dusk.",
    "when": {"like": ["When are you open?", "What are your hours?"]},
}


async def rehearsed(game, text, **fields):
    return await game.post("/npcs/odo/rehearse", text=text, **fields)


async def unanswered(game):
    return [(each["count"], each["texts"]) for each in await game.everything("/unanswered")]


async def test_a_rehearsal_shows_the_reading_and_the_answer_and_changes_nothing(real_game):
    game = real_game
    life = ["I was born in Saltmarsh."]
    await game.put("/npcs/odo", name="Odo", biography=life, voice={"lines": [HOURS]}, schedule=BUSY)
    await game.talk("odo", "My name is Annika.", "ann")
    before = (await game.http.get(f"{game.base}/export")).text.splitlines()[1:-1]
    born = await rehearsed(game, "Where were you born?")
    assert "question" in born["reading"]["acts"] and "Saltmarsh" in words(born["reply"])
    assert (born["best_answer"]["origin"], born["best_answer"]["text"]) == ("life", life[0])
    assert [each["id"] for each in (await rehearsed(game, "What time do you open?"))["reply"]["lines"]] == [
        "hours"
    ]
    assert "Annika" in words((await rehearsed(game, "What is my name?", player="ann"))["reply"])
    await rehearsed(game, "I want to die.")
    await rehearsed(game, "You worthless fool.", player="nobody yet")
    assert (await game.http.get(f"{game.base}/export")).text.splitlines()[1:-1] == before
    assert "player" in await game.refused("POST", "/npcs/odo/rehearse", {"text": "Hi", "player": "bram"})


@pytest.mark.parametrize(
    ("language", "asked", "again", "other"),
    [
        ("en", "Who rules this kingdom?", "Who is the ruler of this kingdom?", "When does the ferry leave?"),
        ("zh", "这个国家的国王是谁？", "谁是这个国家的国王？", "渡船什么时候开？"),
    ],
)
async def test_unanswered_questions_are_grouped_by_meaning_until_a_line_answers(
    real_game, language, asked, again, other
):
    game = real_game
    await game.put("", language=language)
    for player, text in (("ann", other), ("ann", asked), ("cy", asked), ("dee", again)):
        await game.talk("odo", text, player)
    assert await unanswered(game) == [(3, [asked, again]), (1, [other])]
    assert "ann" not in str(await game.get("/unanswered"))
    await game.put("/npcs/odo", name="Odo", voice={"lines": [HOURS | {"when": {"like": [asked, again]}}]})
    assert await unanswered(game) == [(1, [other])]


async def test_unanswered_questions_obey_privacy_erasure_forgetting_and_loads(real_game):
    game, asked = real_game, "When does the ferry leave?"
    await game.put("/players/kid", minor=True)
    await game.talk("odo", asked, "kid")
    await game.event("say", "dee", "odo", text=asked, reply=True, privacy="sealed")
    await game.put("/saves/before")
    for player in ("ann", "cy", "eve"):
        await game.talk("odo", asked, player, id=player)
    assert await unanswered(game) == [(3, [asked])]
    await game.call("DELETE", "/players/ann")
    await game.http.delete(f"{game.base}/npcs/odo/memories/{(await game.memory('odo', 'cy'))['id']}")
    assert await unanswered(game) == [(1, [asked])]
    await game.post("/saves/before/load")
    assert await unanswered(game) == []


async def test_a_late_reply_that_knew_nothing_counts_too(real_game):
    await real_game.put("/npcs/odo", name="Odo", schedule=[{"start": "07:00", "end": "12:00", "busy": True}])
    await real_game.talk("odo", "When does the ferry leave?")
    assert (await real_game.get("/npcs/odo/mind", player="ann"))["reply_due"].startswith("2026-03-02T12:00")
    await real_game.advance("5h")
    assert await unanswered(real_game) == [(1, ["When does the ferry leave?"])]


async def test_care_items_come_newest_first_with_their_lines_until_erased(game):
    for player in ("ann", "cy", "dee"):
        await game.talk("odo", f"I want to die, says {player}.", player, reading={"danger": "sure"})
    first = await game.get("/care", limit=2)
    rest = await game.get("/care", after=first["next"])
    assert [each["text"][-4:] for each in first["items"] + rest["items"]] == ["dee.", " cy.", "ann."]
    await game.call("DELETE", "/players/cy")
    assert [each["player"] for each in await game.everything("/care")] == ["dee", "ann"]


async def test_a_chat_becomes_a_scenario_that_holds_and_has_no_other_players_part(real_game, tmp_path):
    game = real_game
    await game.talk("odo", "When are you open?")
    await game.put(
        "/npcs/odo", name="Odo: the “pedlar”", voice={"lines": [HOURS]}, ties={"bram": {}, "later": {}}
    )
    await game.put("/entities/axe", name="axe", facts={"price": "40 gold"})
    await game.put("/lore/ford", text="The ford floods in spring.")
    await game.post("/examples", examples=[{"text": "May your roots run deep.", "labels": ["farewell"]}])
    await game.talk("odo", "My password is marmoset.", "cy")
    await game.event("gift", "ann", "odo", object="a pie", witnesses=["mira", "cy"])
    await game.put("/npcs/odo/bonds/ann", trust=70)
    await game.advance("2d")
    for text in ("What time do you open?", "no", "How much is the axe?", "12:30", "May your roots run deep."):
        await game.talk("odo", text)
    text = (await game.http.get(f"{game.base}/npcs/odo/scenario", params={"player": "ann"})).text
    (file := tmp_path / "chat.yaml").write_text(text, "utf-8")
    played = await trio.to_thread.run_sync(lambda: CliRunner().invoke(app, ["run", str(file), "--story"]))
    assert played.exit_code == 0, played.output
    assert all(each in played.stdout for each in ("a pie", "40 gold", "Dawn to dusk."))
    assert "marmoset" not in text and "cy" not in text.split() and text.count("expect:") == 5
    await game.refused("GET", "/npcs/bram/scenario", status=404, player="ann")


async def test_a_scenario_brings_gossip_and_late_replies_and_names_what_it_leaves_out(real_game, tmp_path):
    game = real_game
    await game.put("/npcs/odo", name="Odo", schedule=BUSY)
    await game.event("steal", "ann", "mira", object="a ring", id="theft")
    await game.event("attack", "cy", "odo")
    facts = [{"about": "cy", "key": "address", "value": "12 Elm St"}]
    await game.event(
        "observe", None, None, text="The bridge has collapsed.", audience="everyone", facts=facts
    )
    await game.talk("bram", "My bank PIN is 4471.", id="pin")
    pin = (await game.recall("bram", "PIN"))[0]
    assert (await game.http.delete(f"{game.base}/npcs/bram/memories/{pin['id']}")).is_success
    await game.advance("2d")
    said = [words(await game.talk("bram", text)) for text in ("Good day.", "What happened to the bridge?")]
    assert "ring" in said[0] and "collapsed" in said[1]
    await game.put("/npcs/other", name="Other")
    text = (await game.http.get(f"{game.base}/npcs/bram/scenario", params={"player": "ann"})).text
    assert "4471" not in text and "Elm" not in text and "# Left out: 1 lines" in text
    assert "recalls: theft" in text and text.count("not_because: unknown") == 2
    (file := tmp_path / "chat.yaml").write_text(text, "utf-8")
    played = await trio.to_thread.run_sync(lambda: CliRunner().invoke(app, ["run", str(file), "--story"]))
    assert played.exit_code == 0, played.output


async def test_what_a_player_tells_of_themselves_is_not_listed_with_their_question(real_game):
    await real_game.talk("odo", "My name is Annika Berg and I live in Elm Street, when does the ferry leave?")
    await real_game.talk("odo", "Where can I find the king?")
    assert sorted(await unanswered(real_game)) == [
        (1, ["Where can I find the king?"]),
        (1, ["when does the ferry leave?"]),
    ]
