"""JSON as game engines write it: 3.0 for 3, and null, {} or [] for any collection that is empty."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator

LARGEST_EXACT = 2**53
"""Past it a float may not be the whole number that was meant."""


def _whole(value: object) -> object:
    if isinstance(value, float) and value.is_integer() and abs(value) <= LARGEST_EXACT:
        return int(value)
    return value


WHOLE = BeforeValidator(_whole)
"""For a strict `int`, which still refuses true and "3"."""


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, dict | list) and not value)


def as_meant(model: type[BaseModel], given: object) -> object:
    """Where a field may be null, null keeps that meaning."""
    if not isinstance(given, dict):
        return {} if is_empty(given) else given
    for name, collection, may_be_null in _collections_of(model):
        if name in given and is_empty(value := given[name]) and not (may_be_null and value is None):
            given = given | {name: collection()}
    return given


@cache
def _collections_of(model: type[BaseModel]) -> list[tuple[str, type, bool]]:
    found: list[tuple[str, type, bool]] = []
    for name, field in model.model_fields.items():
        options = _types_in(field.annotation)
        if (collections := options - {NoneType}) in ({tuple}, {dict}):
            found.append((field.alias or name, dict if dict in collections else list, NoneType in options))
    return found


def _types_in(annotation: object) -> set[object]:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _types_in(parts[0])
    if origin in (Union, UnionType):
        return {each for part in parts for each in _types_in(part)}
    return {origin or annotation}
