"""One YAML file, and the line that each of its values is on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from townsfolk.world.api.errors import Location

LARGEST_FILE = 4 * 2**20
MOST_VALUES = 1_000_000
"""With aliases written out: a few lines of them can stand for billions."""


class ScenarioError(Exception):
    """Bad input, with its file and line."""


class _TimesAsText(SafeConstructor):
    """YAML's own reading of a time would move it to UTC, and refuse a wrong date without a line."""


_TimesAsText.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


@dataclass(frozen=True)
class YamlFile:
    path: Path
    content: dict[str, Any]
    root: Node

    def find(self, location: Location) -> tuple[int, int]:
        """How many of its parts the file has, and their line. So a missing field is found at its holder."""
        node, depth = self.root, 0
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
            depth += 1
        return depth, line + 1

    def is_bare_key(self, location: Location) -> bool:
        """As in {text: Hello, friend}, where YAML takes "friend" for a key without a value."""
        holder: Any = self.content
        try:
            for part in location[:-1]:
                holder = holder[part]
        except (LookupError, TypeError):
            return False
        if not (location and isinstance(holder, dict)):
            return False
        return any(str(key) == str(location[-1]) and value is None for key, value in holder.items())


def read_yaml(path: Path) -> YamlFile:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _TimesAsText
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ScenarioError(
                f"{path}: This file is over {LARGEST_FILE // 2**20} MiB. Split it, or use `repeat`."
            )
        root = yaml.compose(path.read_bytes())
        if not isinstance(root, MappingNode):
            raise ScenarioError(f"{path}:1: This holds no scenario. Begin with `cast:`, and then `steps:`.")
        _check_size(path, root)
        return YamlFile(path, yaml.constructor.construct_document(root), root)
    except OSError as error:
        raise ScenarioError(f"{path}: {error.strerror}.") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if isinstance(error, DuplicateKeyError):
            raise ScenarioError(f"{path}:{line}: This key is given twice. Keep one, or rename it.") from None
        cure = "Check the indentation, and put quotes around text that holds { } [ ] , : or #."
        raise ScenarioError(f"{path}:{line}: This is not valid YAML: {error.problem}. {cure}") from None
    except (YAMLError, RecursionError, ValueError) as error:
        raise ScenarioError(
            f"{path}: This cannot be read as YAML; save it as UTF-8. {str(error).splitlines()[0]}"
        ) from None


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
