"""`townsfolk rules`: every rule with its default and its explanation, as YAML to copy from."""

from collections.abc import Iterator

import orjson
import typer
from pydantic import BaseModel

from townsfolk.actors.model.rules import DEFAULT_RULES

INDENT = "  "


def rules() -> None:
    """Print every rule with its default and what it does."""
    typer.echo("\n".join(_lines(DEFAULT_RULES, "", set())))


def _lines(section: BaseModel, indent: str, explained: set[tuple[type, str]]) -> Iterator[str]:
    values = section.model_dump(mode="json")
    for name, field in type(section).model_fields.items():
        if field.description and (type(section), name) not in explained:
            explained.add((type(section), name))
            yield from (f"{indent}# {line}" for line in field.description.splitlines())
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield f"{indent}{name}:"
            yield from _lines(value, indent + INDENT, explained)
        elif name == "kinds":
            yield f"{indent}{name}:"
            for kind_name, kind in value.items():
                yield f"{indent}{INDENT}{kind_name}:"
                yield from _lines(kind, indent + 2 * INDENT, explained)
        else:
            yield f"{indent}{name}: {orjson.dumps(values[name]).decode()}"
