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


async def test_an_old_rescue_comes_first_among_thousands_of_trivia_and_what_never_happened_not_at_all(
    real_game,
):
    await real_game.event("rescue", "ann", "odo", id="e1", text="pulled {target} out of the avalanche")
    await real_game.advance("180d")
    places = ("mountain", "road", "market", "river", "mill", "bridge")
    remarks = ("There is snow on the {} today.", "The {} looks lovely.", "I walked past the {}.")
    lines = [remark.format(place) for remark in remarks for place in places]
    lines += ["今天下雪了。", "山上的雪真好看。", "集市上人真多。", "河边有点冷。"]
    trivia = [{"kind": "say", "actor": "cy", "target": "odo", "text": text} for text in lines * 50]
    trivia += [
        {"kind": "trade", "actor": "cy", "target": "odo", "object": f"{n} snow peas"} for n in range(900)
    ]
    for start in (0, 1000):
        await real_game.send(*trivia[start : start + 1000])
    for query in ("The avalanche on the snow mountain", "雪崩", "Who saved your life?"):
        assert (await real_game.recall("odo", query))[0]["event"] == "e1"
    for query in (
        "Do you remember when Ann slew the dragon?",
        "What did Cy say about the royal wedding?",
        "Was there an earthquake today?",
        "还记得我们一起下棋吗？",
    ):
        assert await real_game.recall("odo", query) == []


async def test_a_match_on_words_that_is_far_off_in_meaning_is_dropped(real_game):
    await real_game.event("say", "ann", "odo", text="Pass me the salt, the soup needs it.")
    query = "Did the soldiers hold the mountain pass against the invading army?"
    assert await real_game.recall("odo", query, mode="verbatim") == []
    assert len(await real_game.recall("odo", query, mode="verbatim", stages={"gate": False})) == 1


async def test_a_cross_encoder_reranks(tmp_path, real_embedder):
    async with Game.open(tmp_path, real_embedder, reranker="cross-encoder/ms-marco-MiniLM-L6-v2") as game:
        await game.found_village(rules={"recall": {"rerank_share": 1}})
        await game.event("say", "ann", "odo", id="echo", text="Bridges, bridges, I love a long bridge.")
        await game.advance("1h")
        await game.event(
            "say", "ann", "odo", id="answer", text="The bridge measures ninety feet from end to end."
        )
        asked = {"query": "How long is the bridge?", "all": True, "mode": "verbatim", "explain": True}
        stages = (await game.post("/npcs/odo/recall", **asked))["explain"]["stages"]
    assert [(stage["stage"], stage["best"][0]["event"]) for stage in stages[-2:]] == [
        ("weight", "echo"),
        ("rerank", "answer"),
    ]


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
