"""Choosing among the designer's lines and the built-in ones without repeating oneself."""

from collections.abc import Collection, Sequence

from townsfolk.actors.dialogue.policy.circumstances import Moment
from townsfolk.actors.dialogue.understanding.reader import tell_of_sorrow
from townsfolk.actors.model.blanks import with_subject
from townsfolk.actors.model.conditions import PUSHING_BACK, Situation, Tone
from townsfolk.actors.model.definition import DesignedLine
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.rapport import idiom_for
from townsfolk.actors.model.state.thread import Dealings, is_spent
from townsfolk.actors.model.views import SpokenLine
from townsfolk.actors.model.wording.set_lines import built_in, filled_in, with_names
from townsfolk.actors.perception.subjects import GUARDING
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.units import fingerprint

LINES_REMEMBERED = 150
RESTED_AFTER = 20
"""Other lines after which one of the designer's may come again within a visit."""

OWN_WORDS_REST = 8
"""Other lines after which something from a character's own chat may come again."""

_BY_NAME_ONLY: tuple[Situation, ...] = (
    "distress",
    "fear",
    "secret",
    "sad_news",
    "quest_accepted",
    "quest_declined",
    "aside",
    "returned",
    "late",
    "agenda",
    "first",
)
_FOR_AN_ACT: tuple[Situation, ...] = ("insult", "threat", "blackmail", "bribe_refused", "hush_refused")
"""A line that names the act may stand in for these refusals."""
_BEYOND_EXAMPLES = (
    *GUARDING,
    "distress",
    "fear",
    "secret",
    "request_refused",
    "against_want",
    "quest_accepted",
    "quest_declined",
    "aside",
    "returned",
    "late",
    "agenda",
    "first",
)
"""A line with `like` stands in for any answer but these, as its examples say exactly what it is for."""


class LinePicker:
    def __init__(
        self, npc: Npc, player: str, name: str, tone: Tone, used: tuple[str, ...], occasion: str
    ) -> None:
        self._npc = npc
        self._tone = tone
        self._occasion = occasion
        self._name = name
        self.taboos = taboos_toward(npc, player)
        idiom = idiom_for(npc, player) if tone != "cold" else None
        self._sayings = idiom.sayings if idiom else {}
        self._greets_by_name = bool(idiom and idiom.address)
        self.used = used
        self.said_in_own_words: list[str] = []

    def has(self, situation: str) -> bool:
        return self._set_for(situation) is not None

    def pick(self, situation: str, **values: object) -> SpokenLine:
        """A line not used lately, or else the one used longest ago."""
        if own := self.own_words(situation):
            return own
        name = self._set_for(situation)
        assert name, f"the built-in voice has lines for {situation}"
        options = self._allowed(name, built_in(self._npc.language)[name])
        if situation == "greeting" and self._greets_by_name:
            options = {key: line for key, line in options.items() if "{name}" in line} or options
        text = filled_in(options[self._choose(options)], **values, name=self._name, me=self._npc.spec.name)
        return SpokenLine(text=text, delay=0)

    def own_words(self, situation: str) -> SpokenLine | None:
        options = self._allowed(f"own/{situation}", self._sayings.get(situation, ()))
        rested = [key for key in options if key not in self.used[-OWN_WORDS_REST:]]
        if not rested:
            return None
        self.said_in_own_words.append(text := options[self._choose(rested)])
        return SpokenLine(text=text, delay=0)

    def one_of(self, texts: Sequence[str]) -> SpokenLine | None:
        """Of a stage's."""
        options = self._allowed(f"stage/{fingerprint(*texts)[:8]}", texts)
        return SpokenLine(text=self._with_names(options[self._choose(options)]), delay=0) if options else None

    def designed(self, moment: Moment, unless: Collection[str], dealings: Dealings) -> DesignedLine | None:
        """The designer's most particular line that fits, filled in. One on a subject is worth repeating."""
        npc, subjects = self._npc, moment.heard.about if moment.heard else ()
        lately = self.used[-RESTED_AFTER:] if dealings.thread else ()
        fitting = [
            line.model_copy(update={"text": self._with_names(text)})
            for line in npc.spec.voice.lines
            if line.id not in unless
            and _answers(line, moment)
            and self.taboos.allow_line(line)
            and (line.when.names_a_subject or f"line/{line.id}" not in lately)
            and not is_spent(npc, dealings, line)
            and (text := with_subject(npc, line.text, subjects))
        ]
        if not fitting:
            return None
        strictest = max(line.when.strictness for line in fitting)
        options = {f"line/{line.id}": line for line in fitting if line.when.strictness == strictest}
        return options[self._choose(options)]

    def _with_names(self, text: str) -> str:
        return with_names(text, self._name, self._npc.spec.name)

    def _allowed(self, name: str, lines: Sequence[str]) -> dict[str, str]:
        """The lines of care are the ones that name a taboo in order to keep it."""
        is_care = name.startswith("care.")
        return {
            f"{name}/{number}": line
            for number, line in enumerate(lines)
            if is_care or self.taboos.allow(line)
        }

    def _set_for(self, situation: str) -> str | None:
        names, sets = (
            (f"{situation}.{self._tone}", f"{situation}.plain", situation),
            built_in(self._npc.language),
        )
        return next((name for name in names if self._allowed(name, sets.get(name, ()))), None)

    def _choose(self, keys: Collection[str]) -> str:
        fresh = [key for key in keys if key not in self.used] or [min(keys, key=self.used.index)]
        key = fresh[int(self._npc.draw("line", self._occasion, fresh[0]) * len(fresh))]
        self.used = (*(each for each in self.used if each != key), key)[-LINES_REMEMBERED:]
        return key


def _answers(line: DesignedLine, moment: Moment) -> bool:
    """A line never stands in for a refusal or a confidence unless it says so."""
    if moment.situation == "bark":
        return line.when.is_for_a_bark and moment.fits(line.when)
    parts = list(line.when.required())
    names_situation, names_stance = any(each.situation for each in parts), any(each.stance for each in parts)
    is_for_sorrow = moment.situation == "distress" and any(tell_of_sorrow(each.like) for each in parts)
    if is_for_sorrow or (line.when.has_examples and moment.situation not in _BEYOND_EXAMPLES):
        return moment.fits(line.when)
    if (
        not names_situation
        and moment.situation in _BY_NAME_ONLY
        and not (names_stance and moment.stance == "confide")
    ):
        return False
    if not (names_situation or names_stance):
        is_general = moment.situation not in _FOR_AN_ACT or not any(each.acts for each in parts)
        if (moment.stance in (*PUSHING_BACK, "ask") and is_general) or not (
            line.when.is_about_the_line or moment.situation == "remark"
        ):
            return False
    return moment.fits(line.when)
