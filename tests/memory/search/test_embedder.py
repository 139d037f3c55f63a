from contextlib import closing

import numpy as np
from huggingface_hub.constants import HF_HOME

from townsfolk.memory.search.embedder import DEFAULT_MODEL, SentenceEmbedder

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
