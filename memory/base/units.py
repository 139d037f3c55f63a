"""World time and the number types that settings are made of. Times and spans are whole milliseconds."""

import re
from datetime import time
from hashlib import blake2b
from typing import Annotated

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    WithJsonSchema,
    model_validator,
)

from townsfolk.memory.base.engine_json import WHOLE, as_meant

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LONGEST_DURATION = 36_525 * DAY

_UNITS = {"d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND}
_PART = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?)([dhms])")


def parse_duration(text: object) -> int:
    if not isinstance(text, str) or not text or _PART.sub("", text):
        raise ValueError("This is not a duration. Write a number and a unit, like 90s, 45m, 6h or 3d.")
    span = round(sum(float(count) * _UNITS[unit] for count, unit in _PART.findall(text)))
    if span > LONGEST_DURATION:
        raise ValueError("This is longer than 100 years. Use a shorter duration.")
    return span


def format_duration(span: int) -> str:
    for unit, size in _UNITS.items():
        if span % size == 0:
            return f"{span // size}{unit}"
    return f"{span / SECOND:.3f}s"


def _parse_period(text: object) -> int:
    span = parse_duration(text)
    if span < SECOND:
        raise ValueError("This is shorter than a second. Use 1s or more.")
    return span


def _parse_time_of_day(text: object) -> time:
    if isinstance(text, time):
        return text
    if isinstance(text, str) and (found := re.fullmatch(r"([01]?[0-9]|2[0-3]|24(?=:00)):([0-5][0-9])", text)):
        return time(int(found[1]) % 24, int(found[2]))
    raise ValueError("This is not a time of day. Write hours and minutes, like 08:30.")


_WRITTEN = PlainSerializer(format_duration, return_type=str)
_SCHEMA = WithJsonSchema({"type": "string", "pattern": f"^({_PART.pattern})+$", "examples": ["45m", "3d"]})

Duration = Annotated[int, BeforeValidator(parse_duration), _WRITTEN, _SCHEMA]
Period = Annotated[int, BeforeValidator(_parse_period), _WRITTEN, _SCHEMA]
"""A duration that is divided by, and so is never zero."""
TimeOfDay = Annotated[
    time,
    BeforeValidator(_parse_time_of_day),
    PlainSerializer(lambda value: f"{value:%H:%M}", return_type=str),
    WithJsonSchema({"type": "string", "pattern": "^[0-9]{1,2}:[0-9]{2}$", "examples": ["08:30"]}),
]
Unit = Annotated[float, Field(ge=0, le=1, strict=True)]
Factor = Annotated[float, Field(ge=0, le=100, strict=True)]
Count = Annotated[int, Field(ge=0, le=10_000, strict=True), WHOLE]
Size = Annotated[int, Field(ge=1, le=10_000, strict=True), WHOLE]


class Model(BaseModel):
    """Base of everything that crosses a boundary. An unknown field is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, given: object) -> object:
        return as_meant(cls, given)


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return float(low if value <= low else high if value >= high else value)


def halved(elapsed: float, half_life: float) -> float:
    """The share that is left after `elapsed`."""
    return float(0.5 ** (elapsed / half_life)) if elapsed > 0 else 1.0


def fingerprint(*parts: object) -> str:
    """A short id that is the same on every machine and in every run."""
    return blake2b("\x1f".join(map(str, parts)).encode(), digest_size=10).hexdigest()


def draw(*about: object) -> float:
    """A number from 0 to 1 that depends on what is drawn for, never on earlier draws."""
    digits = fingerprint(*about)[:12]
    return int(digits, 16) / float(16 ** len(digits))
