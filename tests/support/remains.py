"""What could be dug out of a store's files: plain text, and any compressed row, live or deleted."""

import re
from contextlib import suppress

import zstandard

from townsfolk.world.store import packing

SHELVES = ("memory", "verdict", "line", "input", "output", "timer", "member", "fact", "bond", "bond_change")
SHELVES += ("habit", "visit", "mood", "tie", "definition")
LONGEST_ROW = 4096
_FRAME_START = re.compile(rb"[\x20\x60]")


def remains_in(folder):
    """In lower case."""
    content = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    found = [content]
    for row in {
        content[start.start() : start.start() + LONGEST_ROW] for start in _FRAME_START.finditer(content)
    }:
        for shelf in SHELVES:
            with suppress(zstandard.ZstdError):
                found.append(packing._tools.unpacker(shelf).decompressobj().decompress(row))
    return b"\n".join(found).lower()
