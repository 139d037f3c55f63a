"""Loading a sentence-transformers model as the same model each time, with the prompts it was trained on."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import cached_assets_path, try_to_load_from_cache

from townsfolk.memory.search.default_model import DEFAULT_MODEL, DEFAULT_REVISION


class Prompts(NamedTuple):
    question: str
    passage: str


_E5 = re.compile(r"(?:multilingual-)?e5-(?:small|base|large)(?:-v2|-unsupervised)?(?:@.*)?", re.IGNORECASE)
_E5_PROMPTS = Prompts("query: ", "passage: ")
"""Only their cards name these, and not their files."""


def load(name: str, **options: Any) -> Any:
    """A folder, `NAME@REVISION`, or a name, which stays at the revision that this machine first loaded."""
    from sentence_transformers import SentenceTransformer

    if Path(name).is_dir():
        return SentenceTransformer(name, **options)
    repository, _, revision = name.partition("@")
    if revision or repository == DEFAULT_MODEL:
        return SentenceTransformer(repository, revision=revision or DEFAULT_REVISION, **options)
    pin = cached_assets_path("townsfolk", name, "pin") / "revision"
    # Stored vectors may be of a copy that was downloaded before any pin was kept.
    revision = pin.read_text() if pin.exists() else _downloaded(name)
    model = SentenceTransformer(name, revision=revision or None, **options)
    if not pin.exists() and (revision := _downloaded(name)):
        pin.write_text(revision)
    return model


def _downloaded(name: str) -> str:
    # The library looks for a name without an owner among its own models.
    names = [name] if "/" in name else [name, f"sentence-transformers/{name}"]
    places = (try_to_load_from_cache(each, "config.json") for each in names)
    return next((Path(place).parent.name for place in places if isinstance(place, str)), "")


def prompts_of(model: Any, name: str) -> Prompts:
    declared = {role: prompt for role, prompt in model.prompts.items() if prompt}
    if not declared and _E5.fullmatch(Path(name).name):
        return _E5_PROMPTS
    usual = declared.get(model.default_prompt_name, "")
    passage = next((declared[role] for role in ("document", "passage", "corpus") if role in declared), usual)
    return Prompts(declared.get("query", usual), passage)
