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

BATCH = 32
_MODEL, _TOKENIZER = "model.onnx", "tokenizer.json"


class OnnxModel:
    """It is converted from the sentence-transformers model once, and kept in Hugging Face's cache."""

    def __init__(self, name: str, threads: int) -> None:
        folder = cached_assets_path("townsfolk", name, "onnx-1")
        with FileLock(folder / "lock"):
            if not (folder / _MODEL).exists():
                with warnings.catch_warnings(action="ignore"):
                    _convert(name, folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(folder / _MODEL, options)
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # Texts of like length share a batch, so that little of it is padding.
        order = np.argsort([len(text) for text in texts])
        batches = np.split(order, range(BATCH, len(texts), BATCH))
        vectors = np.vstack([self._embed([texts[index] for index in batch]) for batch in batches])
        return vectors[np.argsort(order)]

    def _embed(self, texts: list[str]) -> Any:
        encoded = self._tokenizer.encode_batch(texts)
        inputs = {"ids": [each.ids for each in encoded], "mask": [each.attention_mask for each in encoded]}
        return self._session.run(None, {name: np.array(rows, np.int64) for name, rows in inputs.items()})[0]


def _convert(name: str, folder: Path) -> None:
    import torch
    from sentence_transformers import SentenceTransformer

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)

    class Whole(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = SentenceTransformer(name, device="cpu")

        def forward(self, ids: Any, mask: Any) -> Any:
            vectors = self.model({"input_ids": ids, "attention_mask": mask})["sentence_embedding"]
            return torch.nn.functional.normalize(vectors)

    whole = Whole().eval()
    tokenizer = whole.model.tokenizer
    # The call also leaves its padding and truncation set in the tokenizer that is saved.
    example = tokenizer(
        ["Hello.", "A longer line, so that the other is padded."],
        padding=True,
        truncation=True,
        max_length=whole.model.max_seq_length,
        return_tensors="pt",
    )
    tokenizer.backend_tokenizer.save(str(folder / _TOKENIZER))
    axes, unfinished = {0: "texts", 1: "tokens"}, folder / "unfinished.onnx"
    torch.onnx.export(
        whole,
        (example["input_ids"], example["attention_mask"]),
        unfinished,
        dynamo=True,
        dynamic_shapes=(axes, axes),
        external_data=False,
        verbose=False,
    )
    unfinished.replace(folder / _MODEL)
