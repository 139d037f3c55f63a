"""Cutting text into sentences, and a long text into pieces that a model reads whole."""

import re
import textwrap
from collections.abc import Iterator

from townsfolk.memory.base.words import is_chinese

PIECE = 300
"""Letters that fit in the 128 tokens of the default embedder, with room to spare."""
WIDTH_OF_CHINESE = 3
"""A Chinese character says, and costs a model, about as much as three letters."""

_TITLES = "mr|mrs|ms|dr|st|mt|ft|prof|sgt|capt|col|gen|lt|rev|fr"
_IN_AN_ADDRESS = r"@[A-Za-z0-9.-]*[A-Za-z0-9]|\.(?=[A-Za-z0-9._+-]{1,40}@)"
# The dots of "Dr. Vale", "J. Vale", "3.5" and an address end nothing. That of "So do I." and "plan B." does.
_INNER_DOT = rf"\b(?i:{_TITLES})\.(?= ?\w)|\b[C-HJ-Z]\.(?= ?[A-Z])|\d\.(?=\d)|{_IN_AN_ADDRESS}"
_SENTENCE = re.compile(rf"(?:{_INNER_DOT}|[^.!?;。！？；\n])+[.!?;。！？；]*")
_CLAUSE = re.compile(r"[^,，、]+[,，、]*")


def sentences_in(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def pieces_of(text: str) -> list[str]:
    """The text itself if it fits in one piece. Otherwise it is cut where it pauses."""
    most = PIECE // WIDTH_OF_CHINESE if is_chinese(text) else PIECE
    if len(text) <= most:
        return [text]
    pieces: list[str] = []
    for part in _parts(text, most):
        if pieces and len(pieces[-1]) + len(part) < most:
            pieces[-1] += f" {part}"
        else:
            pieces.append(part)
    return pieces or [text[:most]]


def _parts(text: str, most: int) -> Iterator[str]:
    for sentence in sentences_in(text):
        for clause in [sentence] if len(sentence) <= most else _CLAUSE.findall(sentence):
            yield from textwrap.wrap(clause.strip(), most)
