"""A model's process: reads lists of inputs, and answers each with numbers or the reason why not."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from townsfolk.memory.search.default_model import is_default
from townsfolk.memory.search.model_process import START_AGAIN, Task

_OUT_OF_REACH = (
    "it is not on this machine, and Hugging Face cannot be reached. Connect once, to download it. Or run "
    "`hf download {name} --local-dir FOLDER` on another machine, copy that folder here, and set "
    "TOWNSFOLK_{role}=FOLDER."
)


@cache
def _load(role: str, name: str, threads: int) -> dict[Task, Callable[[Any], Any]] | None:
    """None after a conversion, since only a new process is rid of torch and its memory."""
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # Unless this is set before it is imported, ONNX Runtime reports its use to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from townsfolk.memory.search import onnx_model

    may_convert = role == "embedder" and is_default(name)
    if may_convert and onnx_model.is_converted():
        converted = onnx_model.OnnxModel(threads)
        return {"run": converted.embed, "encode": converted.encode}
    import torch

    if may_convert and not torch.accelerator.is_available():
        onnx_model.convert(name)
        return None
    from sentence_transformers import CrossEncoder

    from townsfolk.memory.search.layers import Layered
    from townsfolk.memory.search.loading import load, prompts_of

    torch.set_num_threads(threads)
    if role == "reranker":
        # Logits, whatever the model's own settings say.
        return {"run": partial(CrossEncoder(name).predict, activation_fn=torch.nn.Identity())}
    model = load(name)
    prompts = prompts_of(model, name)
    return {
        "run": partial(model.encode, prompt=prompts.passage, normalize_embeddings=True),
        "ask": partial(model.encode, prompt=prompts.question, normalize_embeddings=True),
        "is_asymmetric": lambda _: prompts.question != prompts.passage,
        "encode": lambda texts: Layered(model).encode([prompts.passage + text for text in texts]),
    }


def _explained(error: Exception, role: str, name: str) -> str:
    from huggingface_hub.errors import LocalEntryNotFoundError

    if any(isinstance(each, LocalEntryNotFoundError) for each in (error, error.__cause__)):
        return _OUT_OF_REACH.format(name=name, role=role.upper())
    return f"{type(error).__name__}: {str(error).rstrip('.')}. Check the model's name or folder."


def main(role: str, name: str, threads: int) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a library prints must not land among the answers.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with suppress(EOFError, BrokenPipeError):
        while True:
            task, inputs = pickle.load(sys.stdin.buffer)
            try:
                tasks = _load(role, name, threads)
                answer = START_AGAIN if tasks is None else tasks[task](inputs)
            except Exception as error:
                answer = _explained(error, role, name)
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
