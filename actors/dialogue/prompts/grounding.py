"""Finding the names and numbers in a model's words that it was not given."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import regex

from townsfolk.actors.model.wording.persons import lemmas
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import is_chinese, normalise, terms

TEN, HUNDRED, THOUSAND = 10, 100, 1000
MYRIAD = 10_000
SHORTEST_NAME = 2
"""A single Chinese character is part of too many words."""
NAME_OPENING = 2
"""Where a Chinese name ends cannot be told, so only this many characters of it are compared."""


def any_of(words: str) -> str:
    """A pattern for a data file's list of words."""
    return "(?:" + "|".join(map(re.escape, sorted(words.split(), key=len, reverse=True))) + ")"


CHECKS = table_in(__package__, "checks.toml")
_NAMES, _NUMBERS = CHECKS["names"], CHECKS["numbers"]

_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)?")
_OPENS_A_SENTENCE = regex.compile(r"(?:^|[.!?…:;\n\"“‘—–。]|\s['-]|\p{So})[^\w,]*$")
_NEVER_NAMES = frozenset(_NAMES["never"].split())
_OPENERS = frozenset(_NAMES["openers"].split())
_SURNAME, _ANY_SURNAME = f"[{_NAMES['surnames']}]", f"[{_NAMES['surnames']}{_NAMES['other_surnames']}]"
_NOT_NAMES = re.compile(any_of(_NAMES["not_names"]))
_CHINESE_NAME = regex.compile(
    rf"(?P<name>{_ANY_SURNAME}{any_of(_NAMES['titles'])})"
    rf"|(?P<name>{any_of(_NAMES['before_a_surname'])}{_SURNAME})"
    rf"|(?<!百)姓(?P<name>{_ANY_SURNAME})"
    rf"|{any_of(_NAMES['naming'])}“?(?!什么|啥)(?P<name>\p{{Han}}{{{NAME_OPENING}}})"
    r"|(?P<name>\p{Han}·\p{Han})|《(?P<name>[^》]+)》"
)

_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_ON_THE_HOUR = re.compile(r"(?<=\d):00\b")
_NUMBER_WORD = any_of(" ".join(_NUMBERS["en"]))
_SCALE = any_of(" ".join(word for word, value in _NUMBERS["en"].items() if value >= HUNDRED))
_IN_WORDS = re.compile(rf"\b(?:{_SCALE} and (?={_NUMBER_WORD}\b)|{_NUMBER_WORD}s?\b[ -]?)+")
# In 三两银子 the last numeral is the unit.
_NUMERAL = "[" + "".join(_NUMBERS["zh"]).replace("两", "") + "]"
_IN_NUMERALS = re.compile(rf"两?{_NUMERAL}+(?:两[百千万]{_NUMERAL}*)*|(?<!{_NUMERAL})(?<!\d)两")
_IDIOM = re.compile(any_of(_NUMBERS["idioms"]) + "(?!钟)")
_UNIT = re.compile(any_of(_NUMBERS["units"]))
_MEASURE = re.compile(any_of(f"{_NUMBERS['units']} {_NUMBERS['measures']}"))
_BEFORE_A_COUNT = tuple(_NUMBERS["before"].split())


def new_names(said: str, given: str, cast: Iterable[str]) -> list[str]:
    """`cast` are the world's names, which are known for names even where nothing else shows it."""
    said, given = unicodedata.normalize("NFKC", said).replace("’", "'"), normalise(given)
    known = {_bare(word) for word in _WORD.findall(given)}
    named = [name for name in cast if len(name) >= SHORTEST_NAME and name in said]
    in_chinese = [found["name"] for found in _CHINESE_NAME.finditer(_NOT_NAMES.sub(" ", said))]
    of_cast = {word for name in named for word in _WORD.findall(name)}
    return [
        *(name for name in (*filter(is_chinese, named), *in_chinese) if normalise(name) not in given),
        *(word for word in _capitalised_names(said, of_cast) if _bare(word) not in known),
    ]


def new_numbers(said: str, given: str) -> list[float]:
    """By value, so that "twelve", 12 and 十二 are one number."""
    return sorted(set(_numbers(said)) - set(_numbers(given)))


def _bare(word: str) -> str:
    return normalise(word).removesuffix("'s").removesuffix("s")


def _capitalised_names(text: str, of_cast: set[str]) -> Iterator[str]:
    for found in _WORD.finditer(text):
        word, head = found[0], found[0].partition("'")[0]
        if not word[0].isupper() or {word.lower(), head.lower()} & _NEVER_NAMES:
            continue
        # There a capital shows nothing, and the dictionary decides.
        may_be_a_word = word.isupper() or _OPENS_A_SENTENCE.search(text[: found.start()])
        is_function_word = not terms(word)
        if not may_be_a_word or not (is_function_word or (head not in of_cast and _is_ordinary(word))):
            yield word


def _is_ordinary(word: str) -> bool:
    head = word.lower().partition("'")[0]
    return bool({word.lower(), head} & _OPENERS) or head in _NUMBERS["en"] or bool(lemmas(head))


def _numbers(text: str) -> Iterator[float]:
    text = _ON_THE_HOUR.sub("", _IDIOM.sub(" ", normalise(text)))
    yield from (float(digits.replace(",", "")) for digits in _DIGITS.findall(text))
    for found in _IN_WORDS.finditer(text):
        words = re.findall(_NUMBER_WORD, found[0])
        if words != ["one"] or _UNIT.match(text, found.end()):
            yield from _values([_NUMBERS["en"][word] for word in words], THOUSAND)
    for found in _IN_NUMERALS.finditer(text):
        run = found[0]
        counted = _UNIT if run == "一" else _MEASURE
        is_placed = run != "一" and text.endswith(_BEFORE_A_COUNT, 0, found.start())
        if len(run) > 1 or is_placed or counted.match(text, found.end()):
            yield from _values([_NUMBERS["zh"][numeral] for numeral in run], MYRIAD)


def _values(parts: list[int], group: int) -> Iterator[int]:
    """`group` is the scale that multiplies all before it. 三四个 holds two numbers."""
    scales = {HUNDRED, THOUSAND} | ({TEN} if group == MYRIAD else set())
    total = section = small = 0
    for part in parts:
        if part >= group:
            total, section, small = total + (section + small or 1) * part, 0, 0
        elif part in scales:
            section, small = section + (small or 1) * part, 0
        elif small and (small % TEN or part >= TEN):
            yield total + section + small
            total, section, small = 0, 0, part
        else:
            small += part
    yield total + section + small
