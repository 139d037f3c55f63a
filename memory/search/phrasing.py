"""How queries and lines are phrased, by the patterns in phrasing.toml."""

import re
import tomllib
from importlib.resources import files

_TABLE = tomllib.loads(files(__package__).joinpath("phrasing.toml").read_text("utf-8"))
PATTERNS = {
    name: re.compile("|".join(f"(?:{each})" for each in choices), re.IGNORECASE | re.MULTILINE)
    for name, choices in _TABLE.items()
}


def shows(pattern: str, text: str) -> bool:
    return PATTERNS[pattern].search(text) is not None
