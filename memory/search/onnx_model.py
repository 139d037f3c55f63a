"""The default embedder on ONNX Runtime, which gives the same vectors and is far quicker for a single line."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from huggingface_hub import cached_assets_path
from numpy.typing import NDArray
from tokenizers import Tokenizer

from townsfolk.memory.search.default_model import DEFAULT_MODEL
from townsfolk.memory.search.embedder import Encoding, encodings

BATCH = 32
_OUTPUTS = ("vectors", "states")
_MODEL, _TOKENIZER, _FINISHED = "model.onnx", "tokenizer.json", "finished"


def _folder() -> Path:
    return cached_assets_path("townsfolk", DEFAULT_MODEL, "onnx-3")


def is_converted() -> bool:
    return (_folder() / _FINISHED).exists()


class OnnxModel:
    """It needs `convert` to have run once, and then neither torch nor the network."""

    def __init__(self, threads: int) -> None:
        folder = _folder()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(folder / _MODEL, options)
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # Texts of like length share a batch, so that little of it is padding.
        order = np.argsort([len(text) for text in texts])
        batches = np.split(order, range(BATCH, len(texts), BATCH))
        vectors = np.vstack([self._embed([texts[index] for index in batch]) for batch in batches])
        return vectors[np.argsort(order)]

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        inputs = self._tokenized(texts)
        vectors, states = self._session.run(None, inputs)
        return encodings(vectors, states, inputs["mask"])

    def _embed(self, texts: list[str]) -> Any:
        return self._session.run([_OUTPUTS[0]], self._tokenized(texts))[0]

    def _tokenized(self, texts: Sequence[str]) -> dict[str, NDArray[np.int64]]:
        encoded = self._tokenizer.encode_batch(list(texts))
        inputs = {"ids": [each.ids for each in encoded], "mask": [each.attention_mask for each in encoded]}
        return {name: np.array(rows, np.int64) for name, rows in inputs.items()}


def convert(source: str) -> None:
    """From the model's name or a copy in a folder, into Hugging Face's cache."""
    folder = _folder()
    with FileLock(folder / "lock"), warnings.catch_warnings(action="ignore"):
        if not is_converted():
            _export(source, folder)
            (folder / _FINISHED).touch()


def _export(name: str, folder: Path) -> None:
    import torch

    from townsfolk.memory.search.layers import Layered
    from townsfolk.memory.search.loading import load

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    layered = Layered(load(name, device="cpu")).eval()
    # The call also leaves its padding and truncation set in the tokenizer that is saved.
    example = layered.tokenized(["Hello.", "A longer line, so that the other is padded."])
    layered.model.tokenizer.backend_tokenizer.save(str(folder / _TOKENIZER))
    axes = {0: "texts", 1: "tokens"}
    torch.onnx.export(
        layered,
        example,
        folder / _MODEL,
        dynamo=True,
        dynamic_shapes=(axes, axes),
        output_names=_OUTPUTS,
        # Such weights are mapped, so the rows of words that nobody says take no memory.
        external_data=True,
        verbose=False,
    )
