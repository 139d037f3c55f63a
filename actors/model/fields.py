"""The kinds of text that callers send, with their limits."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    JsonValue,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

LONGEST_ID = 128
LONGEST_NAME = 200
LONGEST_TEXT = 8000
LONGEST_ARGS = 4000
DEEPEST_NESTING = 16
FULL_BOND = 100.0

Language = Literal["en", "zh"]

CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ESCAPE_CODE = re.compile(r"\x1b(?:\([^)\x1b]*\)|\[[0-9;]*[A-Za-z]|[EF])")
"""Luanti's marks for colour and translation, and a terminal's for colour."""
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x20\x7f-\x9f]+")


def check_distinct(ids: Iterable[str], what: str) -> None:
    if repeated := [each for each, count in Counter(ids).items() if count > 1]:
        raise ValueError(f"Two {what} have the id {repeated[0]!r}. Give each its own.")


def listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class OrOne:
    """Marks a list for which one text may stand, and says so in its schema."""

    def __get_pydantic_core_schema__(self, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(listed, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        many = handler(schema)
        return {"anyOf": [many, many["items"]]} if handler.mode == "validation" else many


def _without_codes(text: object) -> object:
    return _ESCAPE_CODE.sub("", text) if isinstance(text, str) and "\x1b" in text else text


def _as_one_line(text: object) -> object:
    if not isinstance(text, str) or not CONTROL_CHARACTER.search(text):
        return text
    return _CONTROL_CHARACTERS.sub(" ", _ESCAPE_CODE.sub("", text)).strip() or " "


def _check_name(text: str) -> str:
    if CONTROL_CHARACTER.search(text):
        raise ValueError("This holds a control character, such as a line break. Remove it.")
    return _check_text(text)


def _check_id(text: str) -> str:
    if "/" in text or text in (".", ".."):
        raise ValueError("An id cannot hold '/' or be '.' or '..', as it is used in paths. Choose another.")
    return _check_name(text)


def _check_text(text: str) -> str:
    if "\x00" in text:
        raise ValueError("This holds a NUL character. Remove it.")
    if text.isspace():
        raise ValueError("This is blank. Give some text.")
    return text


def check_nesting(value: object) -> object:
    level = [value]
    for _ in range(DEEPEST_NESTING + 1):
        nested = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        level = [inner for each in nested for inner in each]
    if level:
        raise ValueError(
            f"This is nested over {DEEPEST_NESTING} deep, and no rule is. `townsfolk rules` lists them."
        )
    return value


def _check_args(args: object) -> object:
    if len(repr(check_nesting(args))) > LONGEST_ARGS:
        raise ValueError(f"These are over {LONGEST_ARGS} characters. Give an id for the game to look up.")
    return args


Id = Annotated[str, Field(min_length=1, max_length=LONGEST_ID), AfterValidator(_check_id)]
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME), AfterValidator(_check_name)]
Caption = Annotated[Name, BeforeValidator(_as_one_line)]
"""A name that a game sends in play, with its colours and line breaks. In a file those are a fault."""
Text = Annotated[
    str,
    Field(min_length=1, max_length=LONGEST_TEXT),
    AfterValidator(_check_text),
    BeforeValidator(_without_codes),
]
Args = Annotated[dict[Id, JsonValue], BeforeValidator(_check_args)]
Points = Annotated[float, Field(ge=0, le=FULL_BOND, strict=True)]
