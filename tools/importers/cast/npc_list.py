"""Reading a list of NPCs from a table or from JSON."""

import re
from pathlib import Path
from typing import Any

from townsfolk.tools.importers.cast.company import WORDS, Character, Company
from townsfolk.tools.importers.cast.records import RecordReader
from townsfolk.tools.importers.files import json_in, json_lines_in, plain_text_of, within
from townsfolk.tools.importers.headings import read_headed_table, role_among
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each

_HOLDERS = ("npcs", "characters", "cast", "items")


def read_cast(path: Path) -> Company:
    if path.suffix.lower() in (".png", ".charx"):
        raise Invalid(f"{path} is a character card. Use `townsfolk import card`.")
    text, company, reader = plain_text_of(path), Company(), RecordReader()
    with within(path):
        if path.suffix.lower() in (".json", ".jsonl") or re.match(r"\s*(?:\{|\[\s*[{\]])", text):
            objects = _objects_in(text, is_one_a_line=path.suffix.lower() == ".jsonl", notes=company.notes)
            places = [place for place, _ in objects]
            characters = convert_each(objects, lambda fields: reader.read(_fields_of(fields)))
        elif table := read_headed_table(text, WORDS["fields"], {"name"}):
            company.notes += table.notes
            places = [place for place, _ in table.placed_rows()]
            characters = convert_each(table.placed_rows(), lambda row: reader.read(table.cells_of(row)))
        else:
            raise Invalid("A table of NPCs needs a column Name. Add a header, like: Name,Persona,Wants")
        if not characters:
            raise Invalid("There are no NPCs here.")
        company.characters = _distinct(dict(zip(places, characters, strict=True)), company.notes)
    company.notes += reader.notes
    return company


def _objects_in(text: str, *, is_one_a_line: bool, notes: list[str]) -> list[tuple[str, Any]]:
    if is_one_a_line:
        return json_lines_in(text)
    content = json_in(text)
    if isinstance(content, dict) and {"first_mes", "spec"} & content.keys():
        raise Invalid("This is a character card. Use `townsfolk import card`.")
    while isinstance(content, dict) and (
        held := next((key for key in content if key.lower() in _HOLDERS), None)
    ):
        notes += [f"Not used: {key}." for key, value in content.items() if key != held and value]
        content = content[held]
    if isinstance(content, dict) and all(isinstance(each, dict) for each in content.values()):
        return [(repr(npc), _keyed(npc, fields)) for npc, fields in content.items()]
    listed = content if isinstance(content, list) else [content]
    return [(f"item {number}", item) for number, item in enumerate(listed, 1)]


def _keyed(npc: str, fields: dict[str, Any]) -> dict[str, Any]:
    roles = {role_among(WORDS["fields"], name) for name in fields}
    return {role: npc for role in ("id", "name") if role not in roles} | fields


def _fields_of(item: object) -> list[tuple[str, Any]]:
    if not isinstance(item, dict):
        raise Invalid('This is not an object. Write an NPC like {"name": "Bram", "persona": "The smith."}.')
    return list(item.items())


def _distinct(characters: dict[str, Character], notes: list[str]) -> list[Character]:
    first: dict[str, str] = {}
    for place, character in characters.items():
        earlier = first.setdefault(character.id or character.spec.name.casefold(), place)
        if characters[earlier] != character:
            cure = "Give each an id of its own" + " in a column Id" * (character.id is None)
            raise Invalid(f"{place}: {character.id or character.spec.name!r} is also at {earlier}. {cure}.")
    if len(first) < len(characters):
        notes.append(f"Repeats, left out: {len(characters) - len(first)}.")
    return [characters[place] for place in first.values()]
