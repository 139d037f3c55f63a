"""The built-in lines of each language: for each situation, several ways to say it."""

import re
from functools import cache

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.wording.phrases import capitalised, flattened
from townsfolk.memory.base.data_files import table_in

NAME_BLANK = re.compile(r"\{(?:name|me)\}")
_STOP_AFTER_QUOTE = re.compile("(?<=[.!?。！？]”)[.。]|(?<=[!?！？。])[.。]|(?<=[^.][.])[.](?![.])")


@cache
def built_in(language: Language) -> dict[str, list[str]]:
    names = (f"{name}.{language}.toml" for name in ("lines", "doings", "companions"))
    tables = (flattened(table_in(__package__, name)) for name in names)
    return {situation: lines for table in tables for situation, lines in table.items()}


def filled_in(line: str, **values: object) -> str:
    """A capital, as in {What}, starts the value with one."""
    at_sentence_start = {blank.capitalize(): capitalised(str(value)) for blank, value in values.items()}
    return _STOP_AFTER_QUOTE.sub("", line.format(**values, **at_sentence_start))


def with_names(text: str, name: str, me: str) -> str:
    """For a designer's text, in which other braces are only text."""
    return NAME_BLANK.sub(lambda blank: name if blank[0] == "{name}" else me, text)
