"""All that a user's program can be written against, as JSON that two versions can be compared by."""

import inspect

import typer.main

import townsfolk.tools.client
import townsfolk.world
from townsfolk.scenarios.format.schema import scenario_schema
from townsfolk.tools.cli import app


def surface(openapi):
    return {
        "openapi": openapi,
        "scenario": scenario_schema(),
        "flags": sorted(_flags(typer.main.get_command(app), "townsfolk")),
        "names": dict(
            each for module in (townsfolk.world, townsfolk.tools.client) for each in _names(module)
        ),
    }


def _flags(command, path):
    yield path
    yield from (f"{path} {flag}" for parameter in command.params for flag in parameter.opts)
    for name, inner in getattr(command, "commands", {}).items():
        yield from _flags(inner, f"{path} {name}")


def _names(module):
    """Each with its arguments, of which those that must be given end in "!"."""
    for name in module.__all__:
        value, path = getattr(module, name), f"{module.__name__}.{name}"
        yield path, _arguments(value) if inspect.isfunction(value) or name in ("Client", "Batch") else []
        if inspect.isclass(value):
            yield from ((f"{path}.{field}", []) for field in getattr(value, "model_fields", ()))
            for member, inner in vars(value).items():
                if not member.startswith(("_", "model_")):
                    yield f"{path}.{member}", _arguments(inner) if inspect.isfunction(inner) else []


def _arguments(function):
    return [
        each.name + "!" * (each.default is each.empty and each.kind is not each.VAR_POSITIONAL)
        for each in inspect.signature(function).parameters.values()
    ]
