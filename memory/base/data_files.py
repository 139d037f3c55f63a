"""The TOML files that lie beside the code, with its wording and its word patterns."""

import tomllib
from importlib.resources import files
from typing import Any


def table_in(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath(name).read_text("utf-8"))
