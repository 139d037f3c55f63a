"""Turning pydantic's errors into faults that name the field and the cure."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from townsfolk.actors.model.fields import Id
from townsfolk.world.api.errors import Conflict, Fault, Invalid, Location, suggestion

LONGEST_ECHO = 150
FIELDS_LISTED = 20
FAULTS_SHOWN = 10

T = TypeVar("T")
R = TypeVar("R")
M = TypeVar("M", bound=BaseModel)


def parse(model: type[M], data: object) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Invalid(faults_of(error.errors(), model)) from None


class _Identified(BaseModel):
    id: Id


def check_id(text: str) -> str:
    return parse(_Identified, {"id": text}).id


def convert_each(items: Iterable[tuple[str, T]], convert: Callable[[T], R]) -> list[R]:
    """Each item comes with its place, such as "line 3". Several faults are told at once."""
    results, faults = [], []
    for place, item in items:
        try:
            results.append(convert(item))
        except Invalid as refusal:
            faults.append(f"{place}: {refusal}")
            if len(faults) == FAULTS_SHOWN:
                break
    if faults:
        raise Invalid("\n".join(faults))
    return results


def faults_of(errors: Iterable[Mapping[str, Any]], root: object, within: Location = ()) -> list[Fault]:
    """The input itself is never echoed: it may be huge, or not encodable."""
    faults = []
    for error in errors:
        parts = error["loc"]
        # Parts in brackets are pydantic's own, or name a branch of a union, unless the user wrote them.
        written = len(parts) - 1 if error["type"] == "extra_forbidden" else None
        location = tuple(
            _printable(part)
            for position, part in enumerate(parts)
            if position == written or not str(part).startswith("[")
        )
        faults.append(Fault((*within, *location), _message(error, root, location)))
    return faults


def _printable(part: str | int) -> str | int:
    return part if isinstance(part, int) else part[:LONGEST_ECHO].encode(errors="replace").decode()


def _message(error: Mapping[str, Any], root: object, location: Location) -> str:
    match error["type"]:
        case "missing":
            return "This is required. Add it."
        case "extra_forbidden":
            known = _fields_at(root, location[:-1])
            listed = f" The fields here are: {', '.join(known)}." if 0 < len(known) <= FIELDS_LISTED else ""
            return "There is no such field." + (
                suggestion(str(location[-1]), known) or f" Remove it.{listed}"
            )
        case "value_error":
            return str(error["ctx"]["error"])
        case "model_type" | "model_attributes_type" | "dict_type":
            return "This should be an object with named fields."
        case "tuple_type" | "list_type":
            return "This should be a list."
        case "string_type":
            return "This should be text. Put it in quotes."
        case "literal_error" if isinstance(given := error.get("input"), str):
            known = re.findall("'([^']*)'", expected := error["ctx"]["expected"])
            return f"This should be {expected}.{suggestion(given[:LONGEST_ECHO], known)}"
        case "float_type" | "float_parsing":
            return "This should be a number, with a point for decimals and no quotes, like 0.8."
        case "too_long":
            return f"This has too many items. Give at most {error['ctx']['max_length']}."
        case "too_short":
            return f"This has too few items. Give at least {error['ctx']['min_length']}."
    return (
        str(error["msg"]).replace("Input should", "This should").replace("String should", "This should") + "."
    )


def _fields_at(root: object, location: Location) -> list[str]:
    models = list(_models_in(root))
    for part in location:
        fields = [model.model_fields[part] for model in models if part in model.model_fields]
        # Any other part is a list's index or a mapping's key, and the items are among the models already.
        models = [model for field in fields for model in _models_in(field.annotation)] or models
    return list(
        dict.fromkeys(field.alias or name for model in models for name, field in model.model_fields.items())
    )


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


@contextmanager
def as_one_item(**renamed: str) -> Iterator[None]:
    """A request that is run as a batch of one reports its faults under its own fields."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        if not refusal.faults:
            raise
        located = (fault.location[2:] for fault in refusal.faults)
        own = (tuple(renamed.get(str(part), part) for part in location) for location in located)
        raise type(refusal)(
            [Fault(at, fault.message) for at, fault in zip(own, refusal.faults, strict=True)]
        ) from None
