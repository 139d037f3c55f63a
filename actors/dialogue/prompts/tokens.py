"""Counting tokens without knowing the model's tokenizer. The count errs high, and adds up over lines."""

import re

LETTERS_IN_A_TOKEN = 4
MESSAGE_OVERHEAD = 5
"""What a chat template puts around one message."""

_PIECE = re.compile(f"[A-Z]?[a-z]{{1,{LETTERS_IN_A_TOKEN}}}|[^ ]")


def count_tokens(text: str) -> int:
    """Each digit, capital and mark is one, and a Chinese character two."""
    return sum(1 if piece.isascii() else max(1, len(piece.encode()) - 1) for piece in _PIECE.findall(text))
