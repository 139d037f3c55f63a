"""The audit's words, in the world's language."""

import tomllib
from importlib.resources import files

from townsfolk.actors.fields import Language
from townsfolk.actors.wording.phrases import flattened
from townsfolk.memory.audit import Estimate

_WORDING = flattened(tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8")))


def say(language: Language, key: str, /, **values: object) -> str:
    return str(_WORDING[f"{language}.{key}"]).format(**values)


def estimate_text(language: Language, estimate: Estimate) -> str:
    if estimate.value is None:
        return say(language, "estimate.unknown", marks=estimate.marks)
    return say(
        language,
        "estimate.known",
        value=estimate.value,
        low=estimate.low,
        high=estimate.high,
        marks=estimate.marks,
    )
