"""Turning English and Chinese text into the terms that search and scoring compare."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from townsfolk.memory.base.data_files import table_in

SAME_SHARE = 0.8
"""Share of their terms that two texts have in common when they say the same."""

_VOCABULARY = table_in(__package__, "vocabulary.toml")
_ENGLISH_STOP = frozenset(_VOCABULARY["english"].split())
_BASE_FORMS = {
    form: forms[0] for forms in map(str.split, _VOCABULARY["irregular"].split(",")) for form in forms
}
_CHINESE_STOP = re.compile("|".join(sorted(_VOCABULARY["chinese"].split(), key=len, reverse=True)))

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_HAS_HAN = re.compile(f"[{_HAN}]")
_WORD = re.compile(f"[{_HAN}]+|[^\\W_{_HAN}]+(?:'[a-z]+)?")

_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


def is_chinese(text: str) -> bool:
    return not text.isascii() and _HAS_HAN.search(text) is not None


def normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def openings(text: str) -> list[str]:
    """What a name in it could begin with: each word, and in Chinese each pair of characters."""
    found: list[str] = []
    for word in _WORD.findall(normalise(text)):
        pairs = (word[start : start + 2] for start in range(max(1, len(word) - 1)))
        found += pairs if is_chinese(word) else [word.removesuffix("'s")]
    return list(dict.fromkeys(found))


def keywords(text: str) -> list[str]:
    """The words that carry meaning, in order; in Chinese, the runs of characters between stop words."""
    text = normalise(text)
    words = _WORD.findall(text if text.isascii() else _CHINESE_STOP.sub(" ", text))
    return [word for word in words if word not in _ENGLISH_STOP]


def terms(text: str) -> list[str]:
    """Stems of whole words, so "ale" is not in "sale"; pairs of characters, so 雪崩 is inside a sentence."""
    found: list[str] = []
    for word in keywords(text):
        if is_chinese(word):
            found += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
        else:
            found.append(_stem(word))
    return found


def characters(text: str) -> list[str]:
    """Single Chinese characters, many of which are words: 火, 剑, 狼."""
    return _HAS_HAN.findall(_CHINESE_STOP.sub(" ", normalise(text)))


def has_phrase(text: str, phrase: str) -> bool:
    """Whole English words in their order, in any inflection; Chinese wherever it stands."""
    return _spaced(phrase) in _spaced(text) if _spaced(phrase).strip() else False


@lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    words = _WORD.findall(normalise(text))
    return " " + " ".join(" ".join(word) if is_chinese(word) else _stem(word) for word in words) + " "


def mentions(text: str, subject: str, least_share: float) -> bool:
    """A subject of one word must be that very word: "fired" is not "fire", nor 火锅 火."""
    words = keywords(subject)
    if len(words) == 1 and (len(words[0]) == 1 or not is_chinese(words[0])):
        return not {words[0], words[0] + "s", words[0].removesuffix("s")}.isdisjoint(keywords(text))
    return coverage(subject, text) > least_share


def say_the_same(first: str, second: str) -> bool:
    return min(coverage(first, second), coverage(second, first)) >= SAME_SHARE


def coverage(phrase: str, text: str) -> float:
    """The share of a phrase's terms that a text holds."""
    wanted = _term_set(phrase)
    return len(wanted & _matchable(text)) / len(wanted) if wanted else 0.0


@lru_cache(maxsize=4096)
def _term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=256)
def _matchable(text: str) -> frozenset[str]:
    return frozenset(terms(text) + characters(text))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(_BASE_FORMS.get(word, word)))
