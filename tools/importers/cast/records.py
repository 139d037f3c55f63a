"""Making an NPC of a row or an object, whose fields go by what people call them or by the API's names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.fields import LONGEST_NAME
from townsfolk.actors.model.rules import merged
from townsfolk.tools.importers.cast.company import WORDS, Character
from townsfolk.tools.importers.headings import role_among
from townsfolk.tools.importers.table import number
from townsfolk.world.api.errors import Invalid, suggestion
from townsfolk.world.api.faults import check_id, parse

_SHARES = ("intent.honesty", "traits.talkativeness", "traits.discretion")
_LISTS = {"intent.wants": r"[;；|、\n]", "intent.fears": r"[;；|、\n]", "voice.examples": r"[|\n]"}
_FLAGS = dict.fromkeys(WORDS["flags"]["yes"], True) | dict.fromkeys(WORDS["flags"]["no"], False)


class RecordReader:
    def __init__(self) -> None:
        self._unused: dict[str, None] = {}

    @property
    def notes(self) -> list[str]:
        known = [*NpcSpec.model_fields, *(role.rpartition(".")[2] for role in WORDS["fields"])]
        return [f"Not used: {name or 'the first column'}.{suggestion(name, known)}" for name in self._unused]

    def read(self, fields: Sequence[tuple[str, Any]]) -> Character:
        _check_decimal_commas(fields)
        given: dict[str, list[Any]] = defaultdict(list)
        definition: dict[str, Any] = {}
        for heading, value in fields:
            own_name = heading.strip().lower()
            if value in (None, "", [], {}):
                continue
            if own_name in NpcSpec.model_fields and _is_structured(value):
                definition[own_name] = value
            elif role := role_among(WORDS["fields"], heading):
                given[role].append(value)
            else:
                self._unused[heading] = None
        values = {role: _value_of(role, each) for role, each in given.items()}
        npc = values.pop("id", None)
        if secret := {
            role.partition(".")[2]: values.pop(role) for role in given if role.startswith("secret.")
        }:
            values["intent.secrets"] = _secrets_of(secret)
        for role, value in values.items():
            group, _, name = role.rpartition(".")
            definition = merged(definition, {group: {name: value}} if group else {name: value})  # type: ignore[assignment]
        return Character(parse(NpcSpec, definition), None if npc is None else check_id(npc))


def _check_decimal_commas(fields: Sequence[tuple[str, Any]]) -> None:
    for (heading, value), (next_heading, rest) in pairwise(fields):
        role, next_role = (role_among(WORDS["fields"], each) for each in (heading, next_heading))
        if role in _SHARES and next_role not in (*_SHARES, "id") and value == "0" and str(rest).isdigit():
            raise Invalid(f"0,{rest} could be one number or two cells. Write it as 0.{rest}, or 0 as 0.0.")


def _is_structured(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict))


def _value_of(role: str, values: list[Any]) -> Any:
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    if role == "persona" and all(isinstance(item, str) for item in items):
        return "\n".join(dict.fromkeys(filter(None, map(str.strip, items)))) or None
    if role in _LISTS:
        cut = (
            re.split(_LISTS[role], value) if isinstance(value, str) else _listed(value) for value in values
        )
        return [_tidied(item) for items in cut for item in items if _tidied(item) != ""]
    if any(value != values[0] for value in values):
        raise Invalid(
            f"Two fields give the {role.rpartition('.')[2]}, and they differ. Rename or remove one."
        )
    value = _tidied(values[0])
    if role in _SHARES and isinstance(value, str):
        return number(value, "comma" if "," in value else "point")
    if role == "traits.forgetful":
        return _FLAGS.get(str(value).casefold(), value)
    return str(value) if role in ("id", "name") and type(value) is int else value


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _tidied(value: object) -> object:
    return value.strip() if isinstance(value, str) else value


def _secrets_of(given: dict[str, Any]) -> list[Any]:
    """Without a subject, a secret is touched by talk of what it says."""
    secrets = [given | {"truth": truth} for truth in _listed(given["truth"])] if "truth" in given else [given]
    return [
        each["truth"]
        if isinstance(each.get("truth"), dict)
        else {"about": " ".join(str(each.get("truth")).split())[:LONGEST_NAME]} | each
        for each in secrets
    ]
