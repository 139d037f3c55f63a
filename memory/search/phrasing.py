"""How queries and lines are phrased, by the patterns in phrasing.toml."""

import re

from townsfolk.memory.base.data_files import table_in

_TABLE = table_in(__package__, "phrasing.toml")
PATTERNS = {
    name: re.compile("|".join(f"(?:{each})" for each in choices), re.IGNORECASE | re.MULTILINE)
    for name, choices in _TABLE.items()
}


def shows(pattern: str, text: str) -> bool:
    return PATTERNS[pattern].search(text) is not None
