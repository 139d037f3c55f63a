"""What an NPC never says to a player: romance to a minor, and forgiveness on a real person's behalf."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from townsfolk.actors.definition import DesignedLine
from townsfolk.actors.npc import Npc
from townsfolk.actors.speech.cues import compiled
from townsfolk.memory.model import Account
from townsfolk.memory.search.words import normalise

Taboo = Literal["romance", "forgiveness"]
Plea = Literal["advance", "dependence", "absolution"]
"""A player's romantic approach, "only you understand me", and asking to be forgiven."""

_TABLE = tomllib.loads(files(__package__).joinpath("taboos.toml").read_text("utf-8"))
_PATTERNS = {name: compiled(languages) for name, languages in _TABLE.items()}
_MARKUP = re.compile(r"[*_`\"“”]")


def speaks_of(matter: Taboo | Plea, text: str) -> bool:
    visible = "".join(each for each in normalise(text) if unicodedata.category(each) != "Cf")
    return _PATTERNS[matter].search(" ".join(_MARKUP.sub(" ", visible).split())) is not None


def stands_for_someone(npc: Npc) -> bool:
    return npc.spec.companion.real_person or npc.spec.companion.farewell is not None


@dataclass(frozen=True, slots=True)
class Taboos:
    matters: tuple[Taboo, ...] = ()
    exempt: str | None = None
    """The NPC's own name, if it is such as Honey."""

    def allow(self, *texts: str | None) -> bool:
        said = (text.replace(self.exempt, "-") if self.exempt else text for text in texts if text)
        return not self.matters or not any(speaks_of(each, text) for text in said for each in self.matters)

    def allow_line(self, line: DesignedLine) -> bool:
        return not (line.romantic and "romance" in self.matters) and self.allow(line.text)

    def allow_telling(self, account: Account) -> bool:
        """To recall that someone asked for forgiveness is not to give it."""
        return "romance" not in self.matters or Taboos(("romance",), self.exempt).allow(
            account.text, account.object, account.kind
        )


def taboos_toward(npc: Npc, player: str) -> Taboos:
    holding: dict[Taboo, bool] = {"romance": npc.is_minor(player), "forgiveness": stands_for_someone(npc)}
    taboos = Taboos(tuple(matter for matter, holds in holding.items() if holds))
    return taboos if taboos.allow(npc.spec.name) else Taboos(taboos.matters, npc.spec.name)
