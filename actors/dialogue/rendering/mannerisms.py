"""Noticing how someone writes, and writing the built-in lines that way."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from townsfolk.actors.model.definition import Mannerisms
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.views import SpokenLine
from townsfolk.actors.safety.taboos import Taboos
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import is_chinese

HABITS_KEPT = 4
LEAST_SHARE = 0.05
"""Of the lines, for an opener or an ending to be a habit. It must also come twice."""
FEW_LINES = 3
"""Among no more than these, once is enough."""
MOST_STYLED = 0.5
"""A habit that comes more often than this reads as a tic."""

_WORDS = table_in(__package__, "mannerisms.toml")
_PARTICLES: str = _WORDS["particles"]
_OPENER = re.compile(
    rf"({'|'.join(_WORDS['openers'])})(?:[ ,，!！~～]|(?<=[^\x00-\x7f]{{2}}))", re.IGNORECASE
)
_EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff]?"
_ENDING = re.compile(
    rf"({_EMOJI}|[:;]-?[)DP]|\^_?\^|[~～]|\.\.\.|……?|[!！]{{2}})$"
    rf"|((?<![a-z'])(?:{'|'.join(_WORDS['endings'])})|[{_PARTICLES}])[.!?。！？~～]*$",
    re.IGNORECASE,
)
_STOP = re.compile(r"(?<![.])[.。]$")
_PUNCTUATION = "~～.…!！"


def mannerisms_in(lines: Sequence[str]) -> Mannerisms:
    lines = [line.strip() for line in lines]
    cased = [line[0] for line in lines if line[0].isascii() and line[0].isalpha()]
    told = [line for line in lines if not line.endswith(("?", "？", "!", "！"))]
    openers = _habits((found[1].lower() for line in lines if (found := _OPENER.match(line))), len(lines))
    endings = _habits(
        (found[1] or found[2].lower() for line in lines if (found := _ENDING.search(line))), len(lines)
    )
    return Mannerisms(
        lower_case=2 * sum(map(str.islower, cased)) > len(cased),
        full_stops=2 * sum(_STOP.search(line) is not None for line in told) >= len(told),
        openers=tuple(openers),
        endings=tuple(endings),
        share=round(min(MOST_STYLED, max(sum(endings.values()), 2 * sum(openers.values())) / len(lines)), 2),
    )


def _habits(found: Iterable[str], lines: int) -> dict[str, int]:
    least = 1 if lines <= FEW_LINES else max(2, LEAST_SHARE * lines)
    return {habit: count for habit, count in Counter(found).most_common(HABITS_KEPT) if count >= least}


class Styler:
    """For one reply. In earnest, only the spelling of the manner is left."""

    def __init__(
        self, npc: Npc, manner: Mannerisms, taboos: Taboos, occasion: str, *, in_earnest: bool
    ) -> None:
        self._npc = npc
        self._manner = manner
        self._occasion = occasion
        self._openers, self._endings = (
            () if in_earnest else tuple(filter(taboos.allow, habits))
            for habits in (manner.openers, manner.endings)
        )

    def styled(self, lines: Iterable[SpokenLine], but: Sequence[str]) -> list[SpokenLine]:
        """A designer's lines stay as they are, and so do the words in `but`."""
        return [
            line
            if line.id or any(line.text in words or words in line.text for words in but)
            else line.model_copy(update={"text": self._styled(line.text, place)})
            for place, line in enumerate(lines)
        ]

    def _styled(self, text: str, place: int) -> str:
        manner = self._manner
        if (
            place == 0
            and not _OPENER.match(text)
            and (opener := self._drawn(self._openers, manner.share / 2, "opener"))
        ):
            text = _opened(text, opener)
        if not manner.full_stops:
            text = _STOP.sub("", text)
        if not _ENDING.search(text) and (ending := self._drawn(self._endings, manner.share, place)):
            text = _ended(text, ending)
        return text.lower() if manner.lower_case else text

    def _drawn(self, habits: tuple[str, ...], share: float, label: object) -> str | None:
        draw = self._npc.draw("mannerism", self._occasion, label)
        return habits[int(draw / share * len(habits))] if habits and draw < share else None


def _opened(text: str, opener: str) -> str:
    if is_chinese(opener) or is_chinese(text):
        return f"{opener}，{text}"
    # A name keeps its capital, and there is no telling one from a word.
    return (
        f"{opener.capitalize()}. {text}"
        if not text.startswith(("I ", "I'"))
        else f"{opener.capitalize()}, {text}"
    )


def _ended(text: str, ending: str) -> str:
    body = _STOP.sub("", text)
    is_plain = body[-1:].isalnum()
    if ending in _PARTICLES:
        takes_one = is_plain and body[-1] not in _WORDS["other_particles"]
        return body + ending + text[len(body) :] if takes_one else text
    if ending[0] in _PUNCTUATION:
        return body + ending if is_plain else text
    return f"{body}{'' if is_chinese(body[-1:]) else ' '}{ending}"
