"""Choosing among the built-in lines without repeating oneself."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from townsfolk.actors.fields import Language
from townsfolk.actors.npc import Npc
from townsfolk.actors.stance import Manner
from townsfolk.actors.views import SpokenLine
from townsfolk.actors.wording.phrases import capitalised, flattened
from townsfolk.memory.search.words import is_chinese

LINES_REMEMBERED = 60
KEYSTROKES_IN_CHINESE = 3
LONGEST_TYPING = 6.0

_STOP_AFTER_QUOTE = re.compile("(?<=[.!?。！？]”)[.。]|(?<=[!?！？])[.。]")


@cache
def _built_in(language: Language) -> dict[str, list[str]]:
    return flattened(tomllib.loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8")))


class LinePicker:
    def __init__(self, npc: Npc, manner: Manner, used: tuple[str, ...], occasion: str) -> None:
        self._npc = npc
        self._manner = manner
        self._occasion = occasion
        self.used = used

    def pick(self, situation: str, **values: object) -> SpokenLine:
        """A line not used lately, or else the one used longest ago."""
        lines = _built_in(self._npc.language)
        name = next(
            each for each in (f"{situation}.{self._manner}", f"{situation}.plain", situation) if each in lines
        )
        options = {f"{name}/{number}": line for number, line in enumerate(lines[name])}
        fresh = [key for key in options if key not in self.used] or [min(options, key=self.used.index)]
        key = fresh[int(self._npc.draw("line", self._occasion, name) * len(fresh))]
        self.used = (*(each for each in self.used if each != key), key)[-LINES_REMEMBERED:]
        at_sentence_start = {blank.capitalize(): capitalised(str(value)) for blank, value in values.items()}
        text = _STOP_AFTER_QUOTE.sub("", options[key].format(**values, **at_sentence_start))
        keystrokes = len(text) * (KEYSTROKES_IN_CHINESE if is_chinese(text) else 1)
        delay = min(LONGEST_TYPING, keystrokes / self._npc.rules.reply.typing_speed)
        return SpokenLine(text=text, delay=round(delay, 1))
