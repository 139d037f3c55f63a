"""Reading a world's own examples of speech from a table or from JSON Lines."""

import re
from pathlib import Path
from typing import NamedTuple

from townsfolk.memory.base.words import normalise
from townsfolk.tools.importers.files import json_in, json_lines_in, plain_text_of, within
from townsfolk.tools.importers.headings import read_headed_table, role_among
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each, parse
from townsfolk.world.api.requests import MOST_EXAMPLES, ExampleSpec

_HEADINGS = {"text": "text|line|example|文本|台词|例句", "labels": "labels?|acts?|标签"}
_NO_LABEL = ("none", "-")


class ExampleFile(NamedTuple):
    examples: list[ExampleSpec]
    notes: list[str]


def read_examples(path: Path) -> ExampleFile:
    text, notes = plain_text_of(path), []
    with within(path):
        if re.match(r"\s*\[\s*\{", text):
            rows = [(f"item {number}", each) for number, each in enumerate(json_in(text), 1)]
        elif text.lstrip().startswith("{"):
            rows = json_lines_in(text)
        elif table := read_headed_table(text, _HEADINGS, set(_HEADINGS)):
            notes, placed = table.notes, table.placed_rows()
            cells = convert_each(placed, lambda row: {"labels": ""} | dict(table.cells_of(row)))
            rows = [(place, each) for (place, _), each in zip(placed, cells, strict=True)]
        else:
            raise Invalid("A table of examples needs two columns. Add a header, like: Text,Labels")
        if not 0 < len(rows) <= MOST_EXAMPLES:
            raise Invalid(f"There are {len(rows)} examples here. Give from 1 to {MOST_EXAMPLES}.")
        examples = convert_each(rows, _example)
        _check_agreement([place for place, _ in rows], examples)
    return ExampleFile(examples, notes)


def _example(row: object) -> ExampleSpec:
    if not isinstance(row, dict):
        raise Invalid('This is not an object. Write it like {"text": "Hail!", "labels": ["greeting"]}.')
    fields = {role: value for name, value in row.items() if (role := role_among(_HEADINGS, name))}
    if isinstance(labels := fields.get("labels"), str):
        fields["labels"] = [
            each for each in re.findall(r"[^\s,;|/、]+", normalise(labels)) if each not in _NO_LABEL
        ]
    return parse(ExampleSpec, fields)


def _check_agreement(places: list[str], examples: list[ExampleSpec]) -> None:
    first: dict[str, tuple[str, ExampleSpec]] = {}
    for place, example in zip(places, examples, strict=True):
        earlier, twin = first.setdefault(normalise(example.text), (place, example))
        if set(twin.labels) != set(example.labels):
            raise Invalid(f"{place}: This text has other labels at {earlier}. Keep one of the two.")
