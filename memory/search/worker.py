"""A model's process: reads lists of inputs, and answers each with numbers or the reason why not."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from townsfolk.memory.search.embedder import DEFAULT_MODEL
from townsfolk.memory.search.model_process import Task


@cache
def _load(role: str, name: str, threads: int) -> dict[Task, Callable[[Any], Any]]:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # Unless this is set before it is imported, ONNX Runtime reports its use to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import torch

    from townsfolk.memory.search.layers import Layered
    from townsfolk.memory.search.onnx_model import OnnxModel

    if name == DEFAULT_MODEL and role == "embedder" and not torch.accelerator.is_available():
        converted = OnnxModel(name, threads)
        return {"run": converted.embed, "encode": converted.encode}
    from sentence_transformers import CrossEncoder, SentenceTransformer

    torch.set_num_threads(threads)
    if role == "reranker":
        # Logits, whatever the model's own settings say.
        return {"run": partial(CrossEncoder(name).predict, activation_fn=torch.nn.Identity())}
    model = SentenceTransformer(name)
    return {
        "run": partial(model.encode, normalize_embeddings=True),
        "encode": lambda texts: Layered(model).encode(texts),
    }


def main(role: str, name: str, threads: int) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a library prints must not land among the answers.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with suppress(EOFError, BrokenPipeError):
        while True:
            task, inputs = pickle.load(sys.stdin.buffer)
            try:
                answer = _load(role, name, threads)[task](inputs)
            except Exception as error:
                answer = f"{type(error).__name__}: {error}"
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
