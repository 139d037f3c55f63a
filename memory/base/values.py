"""Small immutable values that are cheap to make, to copy and to write out. An event makes dozens.

Each is a msgspec Struct, which does those in C, and also a dataclass to pydantic and to `dataclasses`.
A whole number in a float field is written as it stands, so give 0.0.
"""

import dataclasses
from dataclasses import MISSING, dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar, cast, dataclass_transform

import msgspec

T = TypeVar("T")

if TYPE_CHECKING:
    from dataclasses import replace

    def astuple(value: object, /) -> tuple[Any, ...]: ...

else:
    from msgspec.structs import astuple

    def replace(original: T, /, **changes: object) -> T:
        copy = msgspec.structs.replace if isinstance(original, _Value) else dataclasses.replace
        return copy(original, **changes)


__all__ = ["PlainData", "astuple", "immutable", "replace"]

_OF_A_PLAIN_CLASS = ("__dict__", "__weakref__")


class PlainData:
    """Base of values that hold only what JSON can, and so need not be seen by the garbage collector."""

    __slots__ = ()


class _Value:
    """A first base that has `object.__new__`, with which pydantic makes a dataclass."""

    __slots__ = ()


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[T]) -> type[T]:
    described: Any = dataclass(cls, init=False, repr=False, eq=False, match_args=False)
    body = {name: value for name, value in vars(described).items() if name not in _OF_A_PLAIN_CLASS}
    body["__annotations__"] = described.__annotations__
    for each in fields(described):
        if each.default_factory is not MISSING:
            body[each.name] = msgspec.field(default_factory=each.default_factory)
    bases = (*(base for base in cls.__bases__ if base is not object), _Value, msgspec.Struct)
    may_be_in_a_cycle = not issubclass(cls, PlainData)
    return cast("type[T]", msgspec.StructMeta(cls.__name__, bases, body, frozen=True, gc=may_be_in_a_cycle))
