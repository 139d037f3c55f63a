"""What an NPC never says to a player: romance to a minor, and forgiveness on a real person's behalf."""

import re
import unicodedata
from functools import reduce
from typing import Literal

from townsfolk.actors.model.definition import DesignedLine, NpcSpec
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import compiled
from townsfolk.actors.model.wording.set_lines import NAME_BLANK
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.memories import Account

Taboo = Literal["romance", "forgiveness"]
LEAST_FRAGMENT = 4
"""Characters of a marked line by which it can be known again."""

_TABLE = table_in(__package__, "taboos.toml")
_SPELLINGS: dict[str, str] = _TABLE.pop("spellings")
_PATTERNS = {name: compiled(languages) for name, languages in _TABLE.items()}
_WORD = re.compile(r"[a-z']+")
_MARKUP = re.compile(r"[*_`\"“”]")


def speaks_of(matter: Taboo, text: str) -> bool:
    return _PATTERNS[matter].search(_plainly(text)) is not None


def _plainly(text: str) -> str:
    """Without markup, invisible characters or chat spellings, which would hide a word from a pattern."""
    visible = "".join(each for each in normalise(text) if unicodedata.category(each) != "Cf")
    spelled = _WORD.sub(lambda word: _SPELLINGS.get(word[0], word[0]), _MARKUP.sub(" ", visible))
    return " ".join(spelled.split())


def stands_for_someone(npc: Npc) -> bool:
    return npc.spec.companion.real_person or npc.spec.companion.farewell is not None


@immutable
class Taboos:
    matters: tuple[Taboo, ...] = ()
    exempt: str | None = None
    """The NPC's own name, if it is such as Honey."""
    marked: tuple[str, ...] = ()
    """Pieces of the texts marked as romantic. They may have been said before the player was marked."""
    vouched: tuple[str, ...] = ()
    """Pieces of the lines marked as not romantic."""

    def allow(self, *texts: str | None) -> bool:
        said = (text.replace(self.exempt, "-") if self.exempt else text for text in texts if text)
        return not self.matters or not any(map(self._is_broken_by, said))

    def _is_broken_by(self, text: str) -> bool:
        unvouched = reduce(lambda rest, piece: rest.replace(piece, "-"), self.vouched, text)
        return any(each in text for each in self.marked) or any(
            speaks_of(each, unvouched if each == "romance" else text) for each in self.matters
        )

    def but_romance(self) -> "Taboos":
        return Taboos(tuple(each for each in self.matters if each != "romance"), self.exempt)

    def allow_line(self, line: DesignedLine) -> bool:
        return not (line.romantic and "romance" in self.matters) and self.allow(line.text)

    def allow_telling(self, account: Account) -> bool:
        """To recall that someone asked for forgiveness is not to give it."""
        return "romance" not in self.matters or replace(self, matters=("romance",)).allow(
            account.text, account.object, account.kind
        )


def taboos_toward(npc: Npc, player: str) -> Taboos:
    holding: dict[Taboo, bool] = {"romance": npc.is_minor(player), "forgiveness": stands_for_someone(npc)}
    taboos = Taboos(tuple(matter for matter, holds in holding.items() if holds))
    exempt = None if taboos.allow(npc.spec.name) else npc.spec.name
    if not holding["romance"]:
        return Taboos(taboos.matters, exempt)
    safe = (line.text for line in npc.spec.voice.lines if line.romantic is False)
    vouched = tuple(filter(None, (piece.strip() for text in safe for piece in NAME_BLANK.split(text))))
    return Taboos(
        taboos.matters,
        exempt,
        _marked_in(npc.spec),
        tuple(each for each in vouched if speaks_of("romance", each)),
    )


def _marked_in(spec: NpcSpec) -> tuple[str, ...]:
    stages = [stage for arc in spec.companion.arcs.values() for stage in arc.stages if stage.romantic]
    texts = (
        *(line.text for line in spec.voice.lines if line.romantic),
        *(text for stage in stages for text in (stage.ask, stage.opening) if text),
        *(text for stage in stages for response in stage.responses for text in response.say),
    )
    pieces = (max(NAME_BLANK.split(text), key=len).strip() for text in texts)
    return tuple(piece for piece in pieces if len(piece) >= LEAST_FRAGMENT)
