"""Real models are loaded at one revision, and given their prompts."""

import shutil
from contextlib import closing

import pytest
from huggingface_hub import snapshot_download

from support.game import Game
from townsfolk.memory.search.embedder import SentenceEmbedder

E5 = "intfloat/e5-small-v2"


async def test_e5_searches_with_its_two_prompts(tmp_path):
    asked, told = "What pet does she have?", "My tortoise is called Pebble."
    with closing(SentenceEmbedder(E5)) as e5:
        question, passage = e5.embed_questions([asked])[0], e5.embed([told])[0]
        async with Game.open(tmp_path, e5) as game:
            await game.found_village()
            for text in (told, "The roof leaks.", "Turnips are dear this year."):
                await game.event("say", "ann", "odo", text=text)
            assert (await game.recall("odo", asked, mode="verbatim"))[0]["text"] == told
        assert e5.encode([told])[0].vector @ passage == pytest.approx(1, abs=1e-4)
    # Under another name it gets no prompts, so they are written out.
    shutil.copytree(snapshot_download(E5, local_files_only=True, allow_patterns=[]), tmp_path / "plain")
    with closing(SentenceEmbedder(str(tmp_path / "plain"))) as plain:
        by_hand = plain.embed([f"query: {asked}", f"passage: {told}", told])
    assert [by_hand[0] @ question, by_hand[1] @ passage] == pytest.approx([1, 1], abs=1e-4)
    assert by_hand[2] @ passage < 0.999


def test_a_model_stays_at_the_revision_that_was_first_loaded(tmp_path, monkeypatch):
    import sentence_transformers
    from huggingface_hub import constants

    from townsfolk.memory.search import loading

    revisions, repository = [], tmp_path / "hub/models--someone--model"

    def download(name, revision, main):
        revisions.append(revision)
        for path, text in ((f"snapshots/{main}/config.json", "{}"), ("refs/main", main)):
            (repository / path).parent.mkdir(parents=True, exist_ok=True)
            (repository / path).write_text(text)

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(loading, "cached_assets_path", lambda *_: tmp_path)
    monkeypatch.setattr(sentence_transformers, "SentenceTransformer", download)
    for name, main in (("", "old"), ("", "new"), ("", "newer"), ("@chosen", "newer")):
        loading.load(f"someone/model{name}", main=main)
    assert revisions == [None, "old", "old", "chosen"]
