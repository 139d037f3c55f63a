"""Recall through the real embedder, faiss and the word index."""

import pytest

from support.game import Game
from townsfolk.memory.search.embedder import SentenceEmbedder
from townsfolk.memory.search.model_process import ModelError

LINES = {
    "bees": "My sister keeps bees near the coast.",
    "sale": "There is a sale on boots this week.",
    "ship": "I once sailed a ship through a terrible storm.",
    "name": "Ask for Zxqvarn at the gate.",
    "snow": "去年冬天山上发生了雪崩，好多人被困住了。",
    "tea": "我最喜欢喝龙井茶。",
}


async def fill(game):
    await game.send(
        *(
            {"id": key, "kind": "say", "actor": "ann", "target": "odo", "text": text}
            for key, text in LINES.items()
        )
    )


async def test_meaning_words_and_both_languages_after_a_restart(tmp_path, real_embedder):
    async with Game.open(tmp_path, real_embedder) as game:
        await game.found_village()
        await fill(game)
    async with Game.open(tmp_path, real_embedder) as game:
        expected = {
            "a voyage at sea in bad weather": "ship",
            "Zxqvarn": "name",
            "雪崩": "snow",
            "茶": "tea",
            "an avalanche in the mountains": "snow",
            "养蜜蜂的姐姐": "bees",
        }
        assert {query: (await game.recall("odo", query))[0]["event"] for query in expected} == expected
        assert await game.recall("odo", "Who won the chess tournament?") == []


async def test_an_old_rescue_is_found_by_meaning_among_trivia(real_game):
    await real_game.event("rescue", "ann", "odo", id="e1", text="pulled {target} out of the avalanche")
    await real_game.advance("180d")
    await real_game.send(
        *({"kind": "trade", "actor": "cy", "target": "odo", "object": f"{n} snow peas"} for n in range(300))
    )
    for query in ("The avalanche on the snow mountain", "雪崩", "Who saved your life?"):
        assert (await real_game.recall("odo", query))[0]["event"] == "e1"


async def test_a_word_is_not_found_inside_another(game):
    await fill(game)
    assert await game.recall("odo", "ale") == []
    assert [hit["event"] for hit in await game.recall("odo", "sales")] == ["sale"]


async def test_memory_outlives_its_vectors(tmp_path, real_embedder):
    async with Game.open(tmp_path, real_embedder) as game:
        await game.found_village()
        await fill(game)
        game.sql("UPDATE vectors SET model = 'another model', vector = x'00'")
    async with Game.open(tmp_path, real_embedder) as game:
        assert (await game.recall("odo", "a voyage at sea in bad weather"))[0]["event"] == "ship"


def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    (tmp_path / "modules.json").write_text("not a model")
    with pytest.raises(ModelError, match=tmp_path.name):
        SentenceEmbedder(str(tmp_path)).embed(["Hello"])
