import pytest
import trio
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game, until
from townsfolk.memory.search.default_model import DEFAULT_MODEL
from townsfolk.memory.search.scale import LANGUAGES, PROBE_TEXTS, Scales
from townsfolk.tools.cli import app
from townsfolk.world.api.errors import Conflict
from townsfolk.world.search.lens import Lens

SMALLER = "sentence-transformers/all-MiniLM-L6-v2"
LINES = 150


async def live(game, lines=LINES):
    await game.found_village()
    await game.event("rescue", "ann", "bram", id="rescue", text="pulled {target} out of the avalanche")
    await game.event("promise", "ann", "bram", due="2026-04-01")
    await game.event("say", "ann", "odo", id="ship", text="I once sailed a ship through a terrible storm.")
    await game.send(
        *(
            {"kind": "say", "actor": "ann", "target": "mira", "text": f"Crate {n} holds pears."}
            for n in range(lines)
        )
    )
    await game.advance("2d")


async def reindexed(game, **request):
    await game.call("POST", "/index/reindex", request, 202)

    async def ended():
        return (await game.get("/index"))["reindex"]["status"] not in ("loading", "building", "comparing")

    await until(ended)
    return await game.get("/index")


class Stalling(WordsEmbedder):
    """Stalls after a number of the world's lines. Its vectors have another length, so mixing them fails."""

    def __init__(self, after=None):
        super().__init__("other", 64)
        self.after = after

    def embed(self, texts):
        if self.after is not None and sum(text.startswith("Crate") for text in self.embedded) >= self.after:
            self.after = None
            self.running.clear()
        return super().embed(texts)


async def stall(game, new):
    await game.call("POST", "/index/reindex", {"model": "other"}, 202)

    async def stalled():
        return not new.running.is_set()

    await until(stalled)


async def test_the_world_serves_meanwhile_and_what_came_meanwhile_is_indexed(tmp_path):
    new = Stalling(after=80)
    async with Game.open(tmp_path, WordsEmbedder(), new) as game:
        await live(game)
        await stall(game, new)
        index = await game.get("/index")
        assert index["model"] == "words"
        assert 0 < index["reindex"]["done"] < index["reindex"]["total"]
        assert (await game.talk("bram", "The avalanche?"))["recalled"][0]["event"] == "rescue"
        assert "under way" in (await game.refused("POST", "/index/reindex", {"model": "words"}, 409))[""]
        new.running.set()
        index = await reindexed(game, model="other")
        assert (index["model"], index["previous_model"]) == ("other", "words")
        assert "The avalanche?" in new.embedded
        assert (await game.recall("odo", "ship storm"))[0]["event"] == "ship"


async def test_speech_that_was_read_by_the_old_model_is_read_again_after_the_switch(tmp_path):
    old, new = WordsEmbedder(), Stalling()
    async with Game.open(tmp_path, old, new) as game:
        await live(game, lines=1)
        await game.recall("bram", "avalanche")
        old.running.clear()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(game.talk, "bram", "The avalanche?")
            await reindexed(game, model="other")
            old.running.set()
        assert (await game.outputs("reply"))[0]["recalled"][0]["event"] == "rescue"
        assert game.sql("SELECT DISTINCT model, length(vector) FROM vectors ORDER BY 1") == [
            ("other", 256),
            ("words", 2048),
        ]


async def test_speech_is_not_read_again_without_end(game, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Lens, "is_current", False)
        talk = {"id": "t", "player": "ann", "text": "Hello!"}
        assert "embedder changed" in (await game.refused("POST", "/npcs/bram/talk", talk, 503))[""]
    assert await game.outputs("reply") == []
    assert (await game.talk("bram", "Hello!", id="t"))["lines"]


async def test_a_run_that_was_cut_off_resumes(either_database, tmp_path):
    new = Stalling(after=80)
    async with Game.open(tmp_path, WordsEmbedder(), new) as game:
        await live(game)
        await stall(game, new)
    new.close()
    again = Stalling()
    async with Game.open(tmp_path, WordsEmbedder(), again) as game:
        assert (await game.get("/index"))["model"] == "words"
        job = (await reindexed(game, model="other"))["reindex"]
    assert job["status"] == "switched"
    assert job["reused"] >= 60
    assert sum(text.startswith("Crate") for text in again.embedded) <= LINES - 60


async def test_a_stop_a_broken_model_and_a_trial_switch_nothing(tmp_path):
    new = Stalling(after=0)
    async with Game.open(tmp_path, WordsEmbedder(), new) as game:
        await live(game)
        assert "never switched" in (await game.refused("POST", "/index/reindex", {"back": True}, 409))[""]
        await stall(game, new)
        assert (await game.call("DELETE", "/index/reindex"))["reindex"]["status"] == "stopped"
        new.broken = True
        assert "no such model" in (await reindexed(game, model="other"))["reindex"]["error"]
        new.broken = False
        index = await reindexed(game, model="other", sample=2)
        trial = index["reindex"]["trial"]
        assert (index["model"], index["reindex"]["status"], len(trial["npcs"])) == ("words", "tried", 2)
        assert trial["queries"] and 0 < trial["agreement"] <= 1
        assert (await game.health())["status"] == "ok"


async def test_starting_with_another_model_says_what_to_run(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
    # Without a vector there is nothing to mix.
    async with Game.open(tmp_path, WordsEmbedder("second")) as game:
        await game.talk("bram", "Hello")
    with pytest.raises(Conflict, match=r"indexed with second.*townsfolk reindex --model words --data"):
        async with Game.open(tmp_path, WordsEmbedder()):
            pass


def test_a_real_model_and_back_leaves_the_life_as_it_was(tmp_path, real_embedder):
    async def before():
        async with Game.open(tmp_path, real_embedder) as game:
            await live(game, lines=5)
            return await game.state(), await game.recall("odo", "a voyage at sea in bad weather")

    async def after():
        async with Game.open(tmp_path, None, real_embedder) as game:
            model = (await game.get("/index"))["model"]
            return model, await game.state(), await game.recall("odo", "a voyage at sea in bad weather")

    state, hits = trio.run(before)
    result = CliRunner().invoke(app, ["reindex", "--model", SMALLER, "--data", str(tmp_path)])
    assert f"w now uses {SMALLER}" in result.output
    model, switched, other_hits = trio.run(after)
    assert (model, switched, other_hits[0]["event"]) == (SMALLER, state, "ship")
    assert other_hits[0]["score"] != hits[0]["score"]

    async def back():
        async with Game.open(tmp_path, None, real_embedder) as game:
            return (await reindexed(game, back=True))["reindex"]

    job = trio.run(back)
    assert job["reused"] == job["total"]
    assert trio.run(after) == (DEFAULT_MODEL, state, hits)


def test_the_scale_is_the_default_models_own_and_undoes_another_models_narrow_range(real_embedder):
    vectors = dict(zip(PROBE_TEXTS, real_embedder.embed(PROBE_TEXTS), strict=True))
    own = Scales.measured(vectors.__getitem__, "recall")
    # Every similarity s becomes 0.75 + s / 4, as with models of the E5 family.
    narrow = Scales.measured(lambda text: [*vectors[text] / 2, 0.75**0.5], "recall")
    for language in LANGUAGES:
        assert getattr(own, language).own(0.5) == pytest.approx(0.5, abs=0.01)
        assert getattr(narrow, language).own(0.5) == pytest.approx(0.875, abs=0.01)
