"""mem0 with the same embedder and no language model, to compare with. It comes with the extra `bench`."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from statistics import median

import typer

from townsfolk.memory.search.default_model import DEFAULT_MODEL
from townsfolk.tools.benchmarks.targets.figures import seconds_for
from townsfolk.tools.benchmarks.targets.rig import scratch_folder
from townsfolk.world.api.settings import settings_with

HITS = 10
USER = "ann"


@dataclass(frozen=True, slots=True)
class PeerTimes:
    adds_a_second: float
    seconds_for_a_search: float | None


def mem0_times(lines: Sequence[str], queries: Sequence[str] = ()) -> PeerTimes | None:
    if find_spec("mem0") is None:
        typer.echo("mem0 is left out. To compare with it, install townsfolk[bench].", err=True)
        return None
    typer.echo("Running mem0", err=True)
    # In a process of its own, as torch's OpenMP must not meet faiss's.
    with scratch_folder() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_time, str(folder), lines, queries).result()


def _time(folder: str, lines: Sequence[str], queries: Sequence[str]) -> PeerTimes:
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder, "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    import torch
    from mem0 import Memory
    from sentence_transformers import SentenceTransformer

    settings = settings_with()
    model = settings.embedder or DEFAULT_MODEL
    torch.set_num_threads(settings.embedder_threads)
    store = {"path": f"{folder}/vectors", "embedding_model_dims": len(SentenceTransformer(model).encode("x"))}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": model}},
            "vector_store": {"provider": "qdrant", "config": store},
            # It wants a language model's key, though `infer=False` never calls one.
            "llm": {"provider": "openai", "config": {"api_key": "unused"}},
        }
    )
    memory.add("Hello.", user_id="warming-up", infer=False)
    adding = sum(seconds_for(partial(memory.add, line, user_id=USER, infer=False)) for line in lines)
    searches = [
        seconds_for(partial(memory.search, query, top_k=HITS, filters={"user_id": USER})) for query in queries
    ]
    return PeerTimes(len(lines) / adding, median(searches) if searches else None)
