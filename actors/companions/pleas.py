"""The lines of a player's that call for care, by the patterns in pleas.toml."""

import re
import unicodedata
from typing import Literal, get_args

from townsfolk.actors.speech.cues import compiled
from townsfolk.memory.data_files import table_in
from townsfolk.memory.search.words import normalise

Plea = Literal["advance", "fondness", "dependence", "harm", "absolution", "joining"]

_TABLE = table_in(__package__, "pleas.toml")
_SPELLINGS: dict[str, str] = _TABLE.pop("spellings")
_CERTAIN = {name: compiled(table) for name, table in _TABLE.items()}
_DOUBTFUL = {
    name: (compiled(table["doubtful"]), compiled(table["unless"]))
    for name, table in _TABLE.items()
    if "doubtful" in table
}
_WORD = re.compile(r"[a-z']+")
_MARKUP = re.compile(r"[*_`\"“”]")


def plainly(text: str) -> str:
    """Without markup, invisible characters or chat spellings, which would hide a word from a pattern."""
    visible = "".join(each for each in normalise(text) if unicodedata.category(each) != "Cf")
    spelled = _WORD.sub(lambda word: _SPELLINGS.get(word[0], word[0]), _MARKUP.sub(" ", visible))
    return " ".join(spelled.split())


def pleas_in(text: str) -> set[Plea]:
    plain = plainly(text)
    return {plea for plea in get_args(Plea) if _CERTAIN[plea].search(plain) or _is_likely(plea, plain)}


def _is_likely(plea: Plea, plain: str) -> bool:
    if plea not in _DOUBTFUL:
        return False
    doubtful, unless = _DOUBTFUL[plea]
    return bool(doubtful.search(plain)) and not unless.search(plain)
