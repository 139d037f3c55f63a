"""Parting what is said from what is typed around it: stage directions, emphasis and emoji."""

import unicodedata
from functools import lru_cache

import regex

from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import is_chinese, terms

_GESTURES = table_in(__package__, "gestures.toml")
_ENGLISH_GESTURES = frozenset(terms(_GESTURES["en"]))
_CHINESE_GESTURE = regex.compile("|".join(_GESTURES["zh"].split()))

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_EMOJI = regex.compile(
    r"\s*(?:[\p{Extended_Pictographic}\p{Emoji_Modifier}~]\s*|(?<!\w)[:;]-?[()DP](?!\w)\s*)+"
)
_SET_OFF = regex.compile(
    r"(?P<mark>\*{1,3}|(?<!\w)_{1,2})(?P<inner>[^*_\s](?:[^*_\n]{0,300}[^*_\s])?)(?P=mark)"
    r"|(?P<bracket>[(\[【])(?P<inner>[^()\[\]【】\n]{1,300})[)\]】]"
)
_SPACE_FOR_COMMA = regex.compile(r"(?<=\p{Han}) +(?=\p{Han})")
_BREAK = regex.compile(r" *\n\s*(?P<stop>[.!?,。])?")
_PAUSES = '.!?,;:。…*)]】"”\n'


@lru_cache(maxsize=256)
def spoken_in(text: str) -> str:
    """What is said aloud. Empty for a line that is all stage direction or emoji."""
    return _without_emoji(_SET_OFF.sub(_said_of, _visible(text)))


def has_markup(text: str) -> bool:
    return any(_said_of(found) != found[0] for found in _SET_OFF.finditer(_visible(text)))


def unmarked(text: str) -> str:
    """Every word, also those of stage directions."""
    return _without_emoji(_SET_OFF.sub(_words_of, _visible(text))) or text


def _visible(text: str) -> str:
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'")
    return _SPACE_FOR_COMMA.sub(",", plain)


def _without_emoji(text: str) -> str:
    """An emoji ends a sentence as often as a full stop does, unless the sentence plainly goes on."""
    parted = _EMOJI.sub(lambda found: " " if text[found.end() :][:1].islower() else "\n", text)
    tidied = _BREAK.sub(lambda found: found["stop"] or "\n", parted)
    return regex.sub(" +", " ", tidied).strip()


def _said_of(found: regex.Match[str]) -> str:
    if _is_direction(found):
        return " " if found.string[found.end() :].lstrip()[:1].islower() else "\n"
    return found[0] if found["bracket"] else found["inner"]


def _words_of(found: regex.Match[str]) -> str:
    return f"\n{found['inner']}\n" if _is_direction(found) else _said_of(found)


def _is_direction(found: regex.Match[str]) -> bool:
    """Within a sentence, only a known gesture is one: "I love *pears*" stresses a word."""
    inner, mark = found["inner"], found["mark"] or ""
    before, after = found.string[: found.start()].rstrip(" "), found.string[found.end() :].lstrip(" ")
    opens, closes = not before or before[-1] in _PAUSES, not after or after[0].isupper() or after[0] in "*(\n"
    if len(mark) > 1 or not inner.strip():
        return False
    if is_chinese(inner):
        return bool(_CHINESE_GESTURE.search(inner) or (found["bracket"] and (opens or not after)))
    verb = inner.split()[0].lower()
    if _ENGLISH_GESTURES.intersection(terms(verb)) and (opens or closes):
        return opens or verb.endswith("s") or not after
    narrates = verb.endswith("s") and " " in inner and terms(verb)
    return opens and bool(closes or found["bracket"] or narrates)
