"""The runs of words and of letters by which the reader knows a line."""

import regex

from townsfolk.memory.base.words import normalise

LETTER_RUNS = (3, 4, 5)
"""Lengths of the parts of a word, by which a misspelt or inflected one is still known."""

_TOKEN = regex.compile(r"\p{Han}|[^\W\p{Han}]+|[?!,.;:\"“”§]")
_REPEATED = regex.compile(r"(.)\1{2,}")
_DIGITS = regex.compile(r"\d+")


def grams_of(text: str) -> set[str]:
    plain = _DIGITS.sub("0", _REPEATED.sub(r"\1\1", normalise(text).replace("'", "").replace("。", ".")))
    tokens = _TOKEN.findall(plain)
    # Whether a line has a full stop says more of its writer than of what it does.
    while tokens and tokens[-1] in ".!":
        tokens.pop()
    row = ["^", *tokens, "$"]
    grams = set(tokens)
    for length in (2, 3):
        grams.update(" ".join(row[start : start + length]) for start in range(len(row) - length + 1))
    grams.update(f"{first} _ {second}" for first, second in zip(row, row[2:], strict=False))
    for word in (f"<{token}>" for token in tokens if len(token) > 2):
        for length in LETTER_RUNS:
            grams.update(f"#{word[start : start + length]}" for start in range(len(word) - length + 1))
    return grams
