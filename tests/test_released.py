"""A program written against the released version keeps working."""

import copy
import gzip
import json
from pathlib import Path

from support.surface import surface

RELEASED = json.loads(gzip.decompress((Path(__file__).parent / "fixtures/released-1.json.gz").read_bytes()))
PROSE = ("description", "summary", "title", "examples")


def references(document, within=""):
    """Each with the path to it."""
    parts = enumerate(document) if isinstance(document, list) else document.items()
    for key, part in parts:
        if key == "$ref":
            yield within, part
        elif isinstance(part, dict | list):
            yield from references(part, f"{within}/{key}")


USES = list(references(RELEASED["openapi"]))
BODIES = {each for _, each in USES} - {each for where, each in USES if "/requestBody/" not in where}
"""The schemas that callers only send, which may come to require less."""


def breaks(then, now, path=""):
    """What a document has lost, changed, or come to require."""
    if isinstance(then, dict) and isinstance(now, dict):
        if "/parameters/" in path and "anyOf" in now.keys() - then.keys():
            # A parameter may come to take more, beside all that it took.
            shared = {key: value for key, value in now.items() if key != "anyOf"}
            yield from breaks([then], [shared | option for option in now["anyOf"]], path)
            return
        is_schema = not path.endswith("/properties")
        if is_schema and isinstance(now.get("required"), list):
            yield from (
                f"{path} requires {new}" for new in set(now["required"]) - set(then.get("required", ()))
            )
        for key, value in then.items():
            if key not in now:
                asks_less = key == "required" and f"#{path}" in BODIES
                yield from [f"{path}/{key} is gone"] * (not is_schema or key not in PROSE) * (not asks_less)
            elif not is_schema or key not in PROSE:
                yield from breaks(value, now[key], f"{path}/{key}")
    elif isinstance(then, list) and isinstance(now, list):
        lost = (each for each in then if all(any(breaks(each, other, path)) for other in now))
        yield from (f"{path} has lost {each}" for each in lost)
    elif then != now:
        yield f"{path} was {then}, and is {now}"


async def today(game):
    return json.loads(json.dumps(surface((await game.http.get("/openapi.json")).json())))


async def test_routes_fields_rules_scenarios_and_flags_are_all_still_there(game):
    now = await today(game)
    assert [
        each for part in ("openapi", "scenario", "flags") for each in breaks(RELEASED[part], now[part])
    ] == []


async def test_exported_names_take_the_same_arguments(game):
    now = (await today(game))["names"]
    assert RELEASED["names"].keys() - now.keys() == set()
    for name, arguments in RELEASED["names"].items():
        assert now[name][: len(arguments)] == arguments, name
        assert not any(added.endswith("!") for added in now[name][len(arguments) :]), name


def test_a_break_is_noticed():
    changed = copy.deepcopy(RELEASED["openapi"])
    talk = changed["components"]["schemas"]["Talk"]
    del talk["properties"]["text"], changed["paths"]["/healthz"]
    talk["required"].append("mood")
    del changed["components"]["schemas"]["ClockView"]["required"]
    assert sorted(breaks(RELEASED["openapi"], changed)) == [
        "/components/schemas/ClockView/required is gone",
        "/components/schemas/Talk requires mood",
        "/components/schemas/Talk/properties/text is gone",
        "/paths//healthz is gone",
    ]
