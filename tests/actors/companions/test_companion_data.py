"""What companions store is saved, replayed, exported and erased with the rest."""

import io
from contextlib import nullcontext

from support import history
from support.companions import EVERYTHING, arc, diary, keepsake, make_companion, story, with_model
from support.embedders import WordsEmbedder
from support.game import START, Game, until
from support.remains import remains_in
from townsfolk.tools.replay import replayed

THEM = "zq-7731"


async def a_life_together(game):
    """All that is theirs holds "zq"."""
    await game.put(f"/players/{THEM}", name="Zqelda", minor=False)
    await make_companion(game, **EVERYTHING)
    chat = "Gran: The zqkey is under the pot.\nMe: Thanks."
    sketch = {"name": "Gran", "player": THEM, "address": "Zqpickle", "line": "Mind the zqstep.", "chat": chat}
    await game.put("/npcs/gran/sketch", **sketch, companion={"diary": True})
    await game.event("rescue", THEM, "mira", text="pulled {target} out of the zqriver")
    await game.talk("mira", "I swear that I will keep the light of zqharbour.", player=THEM)
    await game.talk("gran", "Hello!", player=THEM)
    await game.event("gift", "ann", "mira", object="a kettle")
    await game.put(f"/npcs/mira/arcs/{THEM}/oath", stage="sworn", confirm=True)
    await game.advance("1d")
    await story(game, THEM, id="theirs")
    await story(game)


def found_in(folder):
    marks = ["zq-7731", "zqelda", "zqkey", "zqpickle", "zqstep", "zqriver", "zqharbour"]
    content = remains_in(folder)
    return [mark for mark in marks if mark.encode() in content]


async def with_a_models_diary(game, endpoint):
    endpoint.answer = lambda request: request["messages"][-1]["content"]
    await game.found_village()
    await a_life_together(game)

    async def is_reworded():
        (entry,) = await game.everything("/npcs/mira/diary")
        return {each["voice"] for each in entry["passages"]} == {"model"}

    await until(is_reworded)


async def test_an_erasure_reaches_diaries_stories_and_sketches(tmp_path, endpoint):
    async with with_model(tmp_path, endpoint) as game:
        await with_a_models_diary(game, endpoint)
        await game.put("/saves/later")
        assert len(found_in(tmp_path)) == 7
        await game.call("DELETE", f"/players/{THEM}")
        assert found_in(tmp_path) == []
        assert "kettle" in str(await diary(game))
        assert [each["id"] for each in await game.everything("/npcs/mira/stories")] == ["for-ann"]


async def test_a_replay_gives_the_same_world_without_the_model(tmp_path, endpoint):
    async with with_model(tmp_path, endpoint) as game:
        await with_a_models_diary(game, endpoint)
        export = io.BytesIO((await game.http.get(f"{game.base}/export")).content)
    outcome = await replayed(
        export, io.BytesIO(), None, lambda _: nullcontext(lambda _: None), WordsEmbedder()
    )
    assert not outcome.differences


async def test_a_players_export_has_their_part(game):
    await a_life_together(game)
    exported = str(await game.get(f"/players/{THEM}/export"))
    assert [mark for mark in ("sworn", "Zqpickle", "The ford") if mark not in exported] == []
    assert "kettle" not in exported


async def test_a_load_brings_all_of_it_back(either_database, game):
    await a_life_together(game)

    async def seen():
        paths = ("/diary", "/stories", "/beliefs/ann", "/arcs/ann", f"/keepsakes/{THEM}")
        return [await game.get(f"/npcs/mira{path}") for path in paths]

    before = await seen()
    await game.put("/saves/here")
    await game.event("rescue", "ann", "mira")
    await game.advance("1d")
    await story(game, id="another")
    assert all(now != then for now, then in zip(await seen(), before, strict=True))
    await game.post("/saves/here/load")
    assert await seen() == before


async def test_batches_and_restarts_change_nothing(tmp_path):
    events = list(history.events(4, 120))

    async def play(folder, batch):
        async with Game.open(folder, WordsEmbedder()) as game:
            await game.put("", seed=4, start=START)
            await game.post("/npcs", npcs=[each | {"companion": EVERYTHING} for each in history.cast(4)])
        for start in range(0, len(events), batch):
            async with Game.open(folder, WordsEmbedder()) as game:
                await game.send(*events[start : start + batch])
        async with Game.open(folder, WordsEmbedder()) as game:
            assert await game.outputs("stage") and await game.outputs("diary")
            return [
                (await diary(game, npc), await arc(game, npc), await keepsake(game, "html", npc))
                for npc in history.NPCS
            ], await game.outputs()

    assert await play(tmp_path / "whole", 120) == await play(tmp_path / "parts", 17)
