"""Reading a scenario with what it includes, and finding the file and line that a fault is on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from townsfolk.actors.model.rules import merged
from townsfolk.scenarios.format.scenario import Includes, Scenario
from townsfolk.scenarios.yaml_file import ScenarioError, YamlFile, read_yaml
from townsfolk.world.api.errors import Conflict, Fault, Invalid, Location, NotFound, suggestion
from townsfolk.world.api.faults import parse

MOST_FILES = 100
FAULTS_SHOWN = 20
_OWN = ("name", "steps", "include")
"""What a file keeps to itself when it is included."""
_CUT_AT_A_COMMA = (
    " If this is the rest of a text or a number, quote the text, or write decimals with a point."
)


@dataclass(frozen=True)
class Sources:
    files: tuple[YamlFile, ...]
    """Each lies over those before it. The last is the scenario's own."""

    def find(self, location: Location) -> tuple[YamlFile, int]:
        searched = self.files[-1:] if not location or location[0] in _OWN else self.files
        file = max(reversed(searched), key=lambda each: each.find(location)[0])
        return file, file.find(location)[1]

    @contextmanager
    def locating(self, here: Location = (), skip: int = 0) -> Iterator[None]:
        """Reports refusals at their place in the files. `skip` drops a request's own outer fields."""
        try:
            yield
        except (Invalid, Conflict, NotFound) as refusal:
            faults = [Fault((*here, *fault.location[skip:]), fault.message) for fault in refusal.faults]
            raise ScenarioError("\n".join(self._told(faults or [Fault(here, str(refusal))]))) from None

    def _told(self, faults: list[Fault]) -> Iterator[str]:
        # A template's fault would show again in each NPC that is made from it.
        faults = [each for each in faults if each.location[:2] == ("cast", "templates")] or faults
        for fault in faults[:FAULTS_SHOWN]:
            file, line = self.find(fault.location)
            yield f"{file.path}:{line}: {fault}{_CUT_AT_A_COMMA * file.is_bare_key(fault.location)}"
        if len(faults) > FAULTS_SHOWN:
            yield f"And {len(faults) - FAULTS_SHOWN} more."


@dataclass(frozen=True)
class ScenarioFile:
    path: Path
    scenario: Scenario
    sources: Sources

    @property
    def name(self) -> str:
        return self.scenario.name or self.path.stem


def shipped(name: str) -> Path:
    return Path(str(files(__package__) / "shipped" / name))


def is_shipped(path: Path) -> bool:
    """A bare name such as theft.en, which is no file here, stands for a shipped scenario."""
    return not path.exists() and str(path) == path.name and shipped(f"{path}.yaml").exists()


def load_scenario(path: Path) -> ScenarioFile:
    if is_shipped(path):
        path = shipped(f"{path}.yaml")
    found: dict[Path, YamlFile] = {}
    _gather(read_yaml(path), found, ())
    sources = Sources(tuple(found.values()))
    content: Any = {}
    for file in sources.files[:-1]:
        content = merged(content, {key: value for key, value in file.content.items() if key not in _OWN})
    content = merged(content, sources.files[-1].content)
    with sources.locating():
        return ScenarioFile(path, parse(Scenario, _with_templates(content)), sources)


def _gather(file: YamlFile, found: dict[Path, YamlFile], includers: tuple[Path, ...]) -> None:
    includers = (*includers, file.path.resolve())
    here = Sources((file,))
    with here.locating():
        included = parse(Includes, {"include": file.content.get("include", [])}).include
    for position, name in enumerate(included):
        path = file.path.parent / name
        with here.locating(("include", position)):
            if not path.is_file():
                near = suggestion(name, (each.name for each in file.path.parent.glob("*.y*ml")))
                raise NotFound(f"There is no file {str(path)!r}.{near}")
            if path.resolve() in includers:
                raise Invalid(f"{name} leads back to this file. Move what they share into a third.")
            if len(found) + len(includers) >= MOST_FILES:
                raise Invalid(f"This makes over {MOST_FILES} files. Join some.")
        if path.resolve() not in found:
            _gather(read_yaml(path), found, includers)
    found[includers[-1]] = file


def _with_templates(content: dict[str, Any]) -> dict[str, Any]:
    """Before the check, since a part of a definition need not be valid alone. Other faults are left to it."""
    cast = content.get("cast")
    if not (isinstance(cast, dict) and isinstance(npcs := cast.get("npcs"), dict)):
        return content
    templates = cast["templates"] if isinstance(cast.get("templates"), dict) else {}
    made, faults = {}, []
    for npc, given in npcs.items():
        if not (isinstance(given, dict) and isinstance(name := given.get("template"), str)):
            continue
        if name not in templates:
            near = suggestion(name, map(str, templates)) or " Define it under cast.templates."
            faults.append(Fault(("cast", "npcs", npc, "template"), f"There is no template {name!r}.{near}"))
        elif isinstance(template := templates[name], dict):
            made[npc] = merged(_without_tie_to(npc, template), given)
    if faults:
        raise Invalid(faults)
    return content | {"cast": cast | {"npcs": npcs | made}}


def _without_tie_to(npc: str, template: dict[str, Any]) -> dict[str, Any]:
    """A template's tie to the captain means nothing to the captain."""
    if not isinstance(ties := template.get("ties"), dict):
        return template
    return template | {"ties": {to: tie for to, tie in ties.items() if to != npc}}
