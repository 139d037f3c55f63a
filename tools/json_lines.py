"""Reading a JSON Lines file of objects. The whole file is checked before any of it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import orjson

from townsfolk.tools.text_files import text_of
from townsfolk.world.errors import Invalid

FAULTS_SHOWN = 10

T = TypeVar("T")


def read_objects(path: Path, convert: Callable[[dict[str, Any]], T], example: str) -> list[T]:
    """`convert` refuses an object by raising Invalid, which is reported with its line."""
    results, faults = [], []
    cure = f"Write one object a line, like {example}."
    for number, row in enumerate(text_of(path).split("\n"), 1):
        if not row.strip():
            continue
        try:
            if not isinstance(fields := orjson.loads(row), dict):
                raise Invalid(f"This is not an object. {cure}")
            results.append(convert({name.strip().lower(): value for name, value in fields.items()}))
        except orjson.JSONDecodeError as error:
            faults.append(f"{path}:{number}: This is not JSON ({error.msg}). {cure}")
        except Invalid as refusal:
            faults.append(f"{path}:{number}: {refusal}")
        if len(faults) == FAULTS_SHOWN:
            break
    if faults:
        raise Invalid("\n".join(faults))
    return results
