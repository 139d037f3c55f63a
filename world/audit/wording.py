"""The audit's words, in the world's language."""

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.wording.phrases import flattened
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.lifecycle.audit import Estimate

_WORDING = flattened(table_in(__package__, "wording.toml"))


def say(language: Language, key: str, /, **values: object) -> str:
    return str(_WORDING[f"{language}.{key}"]).format(**values)


def estimate_text(language: Language, estimate: Estimate) -> str:
    if estimate.lacks_evidence:
        return say(language, "estimate.no_evidence")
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
