"""Small immutable values that are cheap to make and to copy. An event makes dozens.

The type checker holds them immutable. A frozen dataclass would check that at run time too, and take four
times as long to make.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

__all__ = ["immutable", "replace"]

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[T]) -> type[T]:
    return dataclass(slots=True, unsafe_hash=True)(cls)


@cache
def _layout(cls: type) -> tuple[Callable[[Any], tuple[Any, ...]], dict[str, int]]:
    names = [each.name for each in fields(cls)]
    read = attrgetter(*names)
    places = {name: place for place, name in enumerate(names)}
    return (read if len(names) > 1 else lambda original: (read(original),)), places


if TYPE_CHECKING:
    from dataclasses import replace
else:

    def replace(original: T, /, **changes: object) -> T:
        read, places = _layout(type(original))
        values = [*read(original)]
        for name in changes:
            values[places[name]] = changes[name]
        return type(original)(*values)
