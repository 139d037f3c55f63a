"""Nobody knows what they did not perceive, and looking changes nothing."""

import pytest

from support.game import words

pytestmark = pytest.mark.usefixtures("either_database")

SECRET = "I buried the gold under the chapel oak."


async def test_a_whisper_reaches_no_bystander(game):
    await game.event("say", "ann", "bram", text=SECRET)
    await game.advance("10d")
    for npc in ("mira", "odo"):
        assert await game.memories(npc) == []
        assert await game.recall(npc, "gold chapel oak", mode="verbatim") == []


@pytest.mark.parametrize("privacy", [None, "open"])
async def test_one_players_speech_never_reaches_another(game, privacy):
    await game.event("say", "ann", "bram", text=SECRET, privacy=privacy)
    assert "chapel oak" in words(await game.talk("bram", "Where is the gold buried?", player="ann"))
    assert "chapel" not in words(await game.talk("bram", "Where is the gold buried?", player="cy"))
    await game.advance("1h")
    for query in ("gold chapel oak", "Ann talked"):
        assert "Ann" not in str(await game.recall("bram", query, player="cy"))
        assert "chapel" not in str(await game.recall("bram", query, player="cy"))
    assert await game.recall("bram", "gold chapel oak", player="ann")


async def test_a_world_can_let_open_speech_travel_between_players(game):
    await game.put("", rules={"society": {"share_speech": True}})
    await game.event("say", "ann", "bram", text=SECRET, privacy="open")
    await game.event("say", "ann", "bram", text="The silver is in the well.")
    assert await game.recall("bram", "gold chapel", player="cy")
    assert await game.recall("bram", "silver well", player="cy") == []


async def test_a_sealed_deed_is_told_only_to_those_who_were_there(game):
    await game.event("steal", "ann", "bram", object="a ring", privacy="sealed")
    assert await game.recall("bram", "ring", player="ann")
    assert await game.recall("bram", "ring", player="cy") == []


async def test_looking_changes_nothing(game):
    await game.event("gift", "ann", "bram", object="a lantern")
    await game.talk("bram", SECRET)
    await game.advance("12d")
    stored = "SELECT * FROM records ORDER BY space, owner, shelf, key"
    before = game.sql(stored), await game.state(), await game.outputs()
    for _ in range(3):
        assert await game.recall("bram", "lantern", player="ann")
        assert await game.recall("bram", "gold", mode="verbatim")
        await game.http.post("/v1/read", json={"texts": [SECRET]})
    assert (game.sql(stored), await game.state(), await game.outputs()) == before
