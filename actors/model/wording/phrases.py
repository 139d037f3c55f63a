"""The fixed phrases of each language, from its data file."""

from functools import cache
from typing import Any

from townsfolk.actors.model.fields import Language
from townsfolk.memory.base.data_files import table_in


def flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


@cache
def phrases(language: Language) -> dict[str, str]:
    """The brief's are in a file of their own, under `brief`."""
    general, brief = (table_in(__package__, f"{name}.toml") for name in (language, f"brief.{language}"))
    return flattened(general | {"brief": brief})


def phrase(language: Language, key: str, /, **values: object) -> str:
    return phrases(language)[key].format_map(values)


def counted(language: Language, key: str, count: int, /, **values: object) -> str:
    """A phrase that may have forms of its own for one and for two."""
    special = f"{key}_{count}"
    return phrase(language, special if special in phrases(language) else key, count=count, **values)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
