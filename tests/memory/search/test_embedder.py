from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest
from huggingface_hub import hf_hub_download
from huggingface_hub.constants import HF_HOME
from safetensors.numpy import save_file

from support.game import Game
from townsfolk.memory.search.default_model import DEFAULT_MODEL
from townsfolk.memory.search.embedder import SentenceEmbedder
from townsfolk.memory.search.model_process import ModelError

TEXTS = [
    "I pulled you out of the avalanche.",
    "你还记得那场雪崩吗？",
    "",
    "  Spaces\tand\nbreaks ",
    "ＦＵＬＬ width, emoji 🔥 and <s> marks",
    "Far past the model's length. " * 100,
    *(f"{'more ' * (number % 7)}line {number}" for number in range(70)),
]


def test_the_converted_model_gives_the_vectors_of_the_original(real_embedder):
    # By its short name it is any other model, which sentence-transformers runs itself.
    with closing(SentenceEmbedder(DEFAULT_MODEL.removeprefix("sentence-transformers/"))) as original:
        expected = original.embed(TEXTS)
    np.testing.assert_allclose(real_embedder.embed(TEXTS), expected, atol=1e-5)
    np.testing.assert_allclose(real_embedder.embed(TEXTS[1:2]), expected[1:2], atol=1e-5)


def test_the_runtime_keeps_no_telemetry(tmp_path, monkeypatch):
    # With telemetry on, it would put a device id and its queue of reports in the cache.
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    with closing(SentenceEmbedder()) as embedder:
        embedder.embed(TEXTS[:1])
    assert not list(tmp_path.iterdir())


def test_the_converted_model_runs_without_torch(real_embedder):
    real_embedder.embed(["A line that no other test has had embedded."])
    workers = [each for each in psutil.Process().children() if DEFAULT_MODEL in each.cmdline()]
    assert workers and not [
        each.path for worker in workers for each in worker.memory_maps() if "torch" in each.path
    ]


def test_a_missing_model_with_no_network_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with closing(SentenceEmbedder()) as embedder, pytest.raises(ModelError) as failure:
        embedder.embed(TEXTS[:1])
    assert f"hf download {DEFAULT_MODEL} --local-dir FOLDER" in str(failure.value)
    assert "TOWNSFOLK_EMBEDDER=FOLDER" in str(failure.value)


async def test_a_copy_of_the_default_model_in_a_folder_reads_as_the_original_does(
    tmp_path, real_game, monkeypatch
):
    lines = {"texts": ["Much obliged, friend.", "你再不还钱，别怪我不客气。"]}
    original = (await real_game.http.post("/v1/read", json=lines)).json()
    folder = Path(hf_hub_download(DEFAULT_MODEL, "config.json")).parent
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with closing(SentenceEmbedder(str(folder))) as copy:
        async with Game.open(tmp_path / "offline", copy) as offline:
            assert (await offline.http.post("/v1/read", json=lines)).json() == original
            assert (await offline.health())["embedder"]["has_reader"]
    save_file({"encoder.layer.11.output.dense.weight": np.zeros(3)}, tmp_path / "model.safetensors")
    assert not SentenceEmbedder(str(tmp_path)).standard
