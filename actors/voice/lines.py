"""Choosing among the designer's lines and the built-in ones without repeating oneself."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files

from townsfolk.actors.conditions import PUSHING_BACK, Situation, Tone
from townsfolk.actors.conversation.matching import Moment
from townsfolk.actors.definition import DesignedLine
from townsfolk.actors.fields import Language
from townsfolk.actors.npc import Npc
from townsfolk.actors.views import SpokenLine
from townsfolk.actors.wording.phrases import capitalised, flattened

LINES_REMEMBERED = 150
RESTED_AFTER = 20
"""Other lines after which one of the designer's may come again within a visit."""

_STOP_AFTER_QUOTE = re.compile("(?<=[.!?。！？]”)[.。]|(?<=[!?！？])[.。]")
_BY_NAME_ONLY: tuple[Situation, ...] = (
    "distress",
    "fear",
    "secret",
    "sad_news",
    "returned",
    "late",
    "agenda",
    "first",
)


@cache
def built_in(language: Language) -> dict[str, list[str]]:
    return flattened(tomllib.loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8")))


class LinePicker:
    def __init__(self, npc: Npc, tone: Tone, used: tuple[str, ...], occasion: str, player_name: str) -> None:
        self._npc = npc
        self._tone = tone
        self._occasion = occasion
        self._names = {"name": player_name, "me": npc.spec.name}
        self.used = used

    def has(self, situation: str) -> bool:
        return self._set_for(situation) is not None

    def pick(self, situation: str, **values: object) -> SpokenLine:
        """A line not used lately, or else the one used longest ago."""
        name = self._set_for(situation)
        assert name, f"the built-in voice has lines for {situation}"
        options = {f"{name}/{number}": line for number, line in enumerate(built_in(self._npc.language)[name])}
        values |= self._names
        at_sentence_start = {blank.capitalize(): capitalised(str(value)) for blank, value in values.items()}
        text = options[self._choose(options)].format(**values, **at_sentence_start)
        return SpokenLine(text=_STOP_AFTER_QUOTE.sub("", text), delay=0)

    def designed(self, moment: Moment, unless: Collection[str], *, is_mid_visit: bool) -> SpokenLine | None:
        """The designer's most particular line that fits. One about a subject is worth repeating."""
        fitting = [
            line for line in self._npc.spec.voice.lines if line.id not in unless and _answers(line, moment)
        ]
        lately = self.used[-RESTED_AFTER:] if is_mid_visit else ()
        fitting = [line for line in fitting if line.when.about or f"line/{line.id}" not in lately]
        if not fitting:
            return None
        strictest = max(line.when.strictness for line in fitting)
        options = {f"line/{line.id}": line for line in fitting if line.when.strictness == strictest}
        line = options[self._choose(options)]
        text = re.sub(r"\{(name|me)\}", lambda blank: self._names[blank[1]], line.text)
        return SpokenLine(id=line.id, text=text, delay=0)

    def _set_for(self, situation: str) -> str | None:
        names = (f"{situation}.{self._tone}", f"{situation}.plain", situation)
        return next((name for name in names if name in built_in(self._npc.language)), None)

    def _choose(self, keys: Collection[str]) -> str:
        fresh = [key for key in keys if key not in self.used] or [min(keys, key=self.used.index)]
        key = fresh[int(self._npc.draw("line", self._occasion, fresh[0]) * len(fresh))]
        self.used = (*(each for each in self.used if each != key), key)[-LINES_REMEMBERED:]
        return key


def _answers(line: DesignedLine, moment: Moment) -> bool:
    """A line never stands in for a refusal or a confidence unless it says so."""
    when = line.when
    if (
        not when.situation
        and moment.situation in _BY_NAME_ONLY
        and not (when.stance and moment.stance == "confide")
    ):
        return False
    if not (when.situation or when.stance):
        is_general = moment.situation not in ("insult", "threat") or not when.acts
        if (moment.stance in (*PUSHING_BACK, "ask") and is_general) or not (
            when.acts or when.about or moment.situation == "remark"
        ):
            return False
    return moment.fits(when)
