"""The format as a JSON Schema, with which an editor completes and checks a file."""

from typing import Any

from townsfolk.actors.model.rules import Rules
from townsfolk.scenarios.format.expectation import Expectation
from townsfolk.scenarios.format.scenario import CastNpc, Scenario, Template
from townsfolk.scenarios.format.steps import Show, Step
from townsfolk.world.api.requests import WorldSpec

_RULES = "Rules."


def scenario_schema() -> dict[str, Any]:
    schema = Scenario.model_json_schema()
    parts = schema["$defs"]
    rules = Rules.model_json_schema(ref_template=f"#/$defs/{_RULES}{{model}}")
    for name, part in (*rules.pop("$defs").items(), ("all", rules)):
        # An override may name any one field of a rule.
        part.pop("required", None)
        parts[_RULES + name] = part
    for model in (WorldSpec, CastNpc, Template, Step):
        parts[model.__name__]["properties"]["rules"] = {"$ref": f"#/$defs/{_RULES}all"}
    for one_of in (Step, Expectation, Show):
        parts[one_of.__name__] |= {"minProperties": 1, "maxProperties": 1}
    # A template or an included file may hold the name.
    del parts[CastNpc.__name__]["required"]
    _loosen_times(schema)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _loosen_times(part: object) -> None:
    """JSON Schema's date-time wants an offset, which a scenario's times need not have."""
    if isinstance(part, dict) and part.get("format") == "date-time":
        del part["format"]
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        _loosen_times(inner)
