"""Fitting a text of any length into the engine's limits, with nothing lost."""

import textwrap

from townsfolk.actors.model.fields import LONGEST_TEXT


def parts_of(text: str, longest: int = LONGEST_TEXT) -> list[str]:
    """Cut between lines where it can be, and else between words."""
    parts = [""]
    for line in text.strip().splitlines(keepends=True):
        for piece in [line] if len(line) <= longest else textwrap.wrap(line, longest, drop_whitespace=False):
            if len(parts[-1]) + len(piece) > longest:
                parts.append("")
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]
