"""Reading a chat whose lines have fields: JSON Lines, SillyTavern's among them, a JSON list or a table."""

from typing import Any

from townsfolk.tools.importers.chats.log import WORDS
from townsfolk.tools.importers.files import json_in, json_lines_in
from townsfolk.tools.importers.headings import HeadedTable, role_among
from townsfolk.tools.importers.macros import filled
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each
from townsfolk.world.chats.plain import WrittenLine

_EXAMPLE = '{"speaker": "Ann", "text": "Hello"}'
_UNNAMED = (None, "", "unused")
_SYSTEM_NAMES = ("SillyTavern System", "System", "TavernAI")
_MARKS_OF_A_NOTICE = ("type", "isSmallSys", "tool_invocations", "generationType")

Placed = list[tuple[str, dict[str, Any]]]


def read_json_chat(text: str, notes: list[str]) -> list[WrittenLine]:
    objects = _objects_in(text)
    if not any("mes" in fields for _, fields in objects):
        return _lines_in(objects, notes)
    header = objects.pop(0)[1] if "mes" not in objects[0][1] else {}
    speech = [(place, fields) for place, fields in objects if _is_speech(fields)]
    if len(speech) < len(objects):
        notes.append(f"System and narrator's lines, left out: {len(objects) - len(speech)}.")
    user, character = _name_of(speech, header, is_user=True), _name_of(speech, header, is_user=False)
    lines = []
    for place, fields in speech:
        is_user, words = _is_set(fields.get("is_user")), fields.get("mes")
        name = fields["name"] if fields.get("name") not in _UNNAMED else user if is_user else character
        if isinstance(words, str):
            words = filled(words, str(character if is_user else name), user)
        lines.append(WrittenLine(place, name, words, fields.get("send_date"), is_npc=not is_user))
    if any(len(swipes) > 1 for _, fields in speech if isinstance(swipes := fields.get("swipes"), list)):
        notes.append("Of a message's swipes, only the chosen one is used.")
    return lines


def read_table_chat(table: HeadedTable, notes: list[str]) -> list[WrittenLine]:
    notes += table.notes
    rows = table.placed_rows()
    # An empty cell is a line without words, and not one that lacks a field.
    blank = {heading: "" for heading in table.header.cells if _role_of(heading) == "text"}
    cells = convert_each(rows, lambda row: blank | dict(table.cells_of(row)))
    return _lines_in([(place, fields) for (place, _), fields in zip(rows, cells, strict=True)], notes)


def _objects_in(text: str) -> Placed:
    if text.lstrip().startswith("["):
        items = [(f"item {number}", item) for number, item in enumerate(json_in(text), 1)]
    else:
        items = json_lines_in(text)
    return list(zip((place for place, _ in items), convert_each(items, _as_object), strict=True))


def _as_object(item: object) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise Invalid(f"This is not an object. Write it like {_EXAMPLE}.")
    return {name.strip().lower(): value for name, value in item.items()}


def _lines_in(objects: Placed, notes: list[str]) -> list[WrittenLine]:
    names = list(dict.fromkeys(name for _, fields in objects for name in fields))
    # Of two that could fill a role, such as `name` and `speaker`, the one that bears its name does.
    ranked = sorted(names, key=lambda name: name.lower() not in WORDS["fields"])
    chosen = {role: name for name in reversed(ranked) if (role := _role_of(name))}
    if unused := [name for name in names if name and name not in chosen.values()]:
        notes.append(f"Fields not used: {', '.join(sorted(unused))}.")
    lines = []
    for place, fields in objects:
        given = {role: fields.get(name) for role, name in chosen.items()}
        at = " ".join(str(given[role]) for role in ("at", "time") if given.get(role) is not None)
        lines.append(WrittenLine(place, given.get("speaker"), given.get("text"), at))
    return lines


def _role_of(name: str) -> str | None:
    return role_among(WORDS["fields"], name)


def _is_set(flag: object) -> bool:
    return str(flag).lower() in ("true", "1")


def _is_speech(fields: dict[str, Any]) -> bool:
    """`is_system` also marks a real line that the user has hidden from the prompt."""
    extra = given if isinstance(given := fields.get("extra"), dict) else {}
    is_notice = fields.get("name") in _SYSTEM_NAMES or any(map(extra.get, _MARKS_OF_A_NOTICE))
    return not (extra.get("type") == "narrator" or (is_notice and _is_set(fields.get("is_system"))))


def _name_of(speech: Placed, header: dict[str, Any], *, is_user: bool) -> str:
    names = [fields.get("name") for _, fields in speech if _is_set(fields.get("is_user")) == is_user]
    names.append(header.get("user_name" if is_user else "character_name"))
    return str(next((name for name in names if name not in _UNNAMED), "User" if is_user else "Character"))
