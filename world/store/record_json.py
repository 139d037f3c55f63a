"""Records as JSON, in the store and in save files."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import msgspec
from pydantic import TypeAdapter

from townsfolk.memory.base.records import R

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def _of_model(model: object) -> msgspec.Raw:
    return msgspec.Raw(_adapter(type(model)).serializer.to_json(model))


def _as_model(model: type, fields: object) -> object:
    return _adapter(model).validator.validate_json(msgspec.json.encode(fields))


to_json = msgspec.json.Encoder(enc_hook=_of_model).encode


def encode(record: object) -> str:
    return to_json(record).decode()


def checked(kind: type[R], json: str | bytes) -> R:
    """For JSON from outside the store, and for the audit. Raises pydantic's ValidationError."""
    return cast("R", _adapter(kind).validator.validate_json(json))


def decode(kind: type[R], json: bytes) -> R:
    """For the store's own. Raises a ValueError."""
    return cast("R", _decoder(kind)(json))


def _decoder_for(kind: type) -> Callable[[bytes], object]:
    try:
        return msgspec.json.Decoder(kind, strict=False, dec_hook=_as_model).decode
    except TypeError:
        # It holds free JSON or a choice of types, which msgspec cannot describe.
        return _adapter(kind).validator.validate_json


_decoder: Callable[[type], Callable[[bytes], object]] = cache(_decoder_for)
