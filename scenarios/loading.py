"""Reading a scenario file, and finding the line that a fault or a failed expectation is on."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from townsfolk.scenarios.format import Scenario
from townsfolk.world.errors import Fault, Invalid, Location
from townsfolk.world.faults import parse

LARGEST_FILE = 4 * 2**20
MOST_VALUES = 1_000_000
"""With aliases written out: a few lines of them can stand for billions."""


class ScenarioError(Exception):
    """Bad input, with its file and line."""


class _TimesAsText(SafeConstructor):
    """YAML's own reading of a time would move it to UTC, and refuse a wrong date without a line."""


_TimesAsText.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


@dataclass(frozen=True)
class ScenarioFile:
    path: Path
    scenario: Scenario
    root: Node

    def line_of(self, location: Location) -> int:
        return _line_of(self.root, location)

    def error(self, faults: Iterable[Fault]) -> ScenarioError:
        return _error(self.path, self.root, faults)


def shipped(name: str) -> Path:
    return Path(str(files(__package__) / "shipped" / name))


def load_scenario(path: Path) -> ScenarioFile:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _TimesAsText
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ScenarioError(
                f"{path}: This file is over {LARGEST_FILE // 2**20} MiB. Split it, or use `repeat`."
            )
        root = yaml.compose(path.read_bytes())
        if root is None:
            raise ScenarioError(f"{path}: This file is empty. A scenario needs `cast` and `steps`.")
        _check_size(path, root)
        return ScenarioFile(path, parse(Scenario, yaml.constructor.construct_document(root)), root)
    except Invalid as refusal:
        raise _error(path, root, refusal.faults) from None
    except OSError as error:
        raise ScenarioError(f"{path}: {error.strerror}.") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cure = "Check the indentation, and put quotes around text that holds { } [ ] , : or #."
        raise ScenarioError(f"{path}:{line}: This is not valid YAML: {error.problem}. {cure}") from None
    except (YAMLError, RecursionError, ValueError) as error:
        raise ScenarioError(
            f"{path}: This cannot be read as YAML; save it as UTF-8. {str(error).splitlines()[0]}"
        ) from None


def _error(path: Path, root: Node, faults: Iterable[Fault]) -> ScenarioError:
    return ScenarioError("\n".join(f"{path}:{_line_of(root, fault.location)}: {fault}" for fault in faults))


def _line_of(node: Node, location: Location) -> int:
    """As deep as the file goes: a missing field is reported at what should hold it."""
    line: int = node.start_mark.line
    for part in location:
        if isinstance(node, SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = node.start_mark.line
        elif isinstance(node, MappingNode) and (
            pairs := [pair for pair in node.value if pair[0].value == str(part)]
        ):
            key, node = pairs[-1]
            line = key.start_mark.line
        else:
            break
    return line + 1


def _check_size(path: Path, root: Node) -> None:
    unvisited, seen = [root], 0
    while unvisited:
        node = unvisited.pop()
        if isinstance(node, MappingNode | SequenceNode):
            seen += len(node.value)
            unvisited += [item[1] if isinstance(node, MappingNode) else item for item in node.value]
        if seen > MOST_VALUES:
            raise ScenarioError(
                f"{path}: With its aliases this has over {MOST_VALUES:,} values. Use `repeat` instead."
            )
