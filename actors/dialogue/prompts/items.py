"""Turning memories into a brief's items: each once, at one clarity, and only what the player may hear of."""

import re
from collections.abc import Iterable

from townsfolk.actors.dialogue.prompts.shape import BriefItem
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.rules import TimeLabels
from townsfolk.actors.model.state.feelings import colour_of
from townsfolk.actors.model.state.rapport import rapport_with
from townsfolk.actors.model.wording.memories import age_of, dated, told
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.actors.relationships.promises import Promise
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.society.hearsay import SURE_FROM
from townsfolk.memory.base.words import SAME_SHARE, coverage, normalise, say_the_same
from townsfolk.memory.lifecycle.selection import Candidate, Told, select
from townsfolk.memory.model.memories import LORE, Memory, Mode

CAUSES_TOLD = 3

_CONTROL_TOKEN = re.compile(r"<(?=[|｜/]|[a-z_]+>)|\[(?=/?(?:INST|SYS))")


def as_text(text: str) -> str:
    """On one line, so that it cannot pose as a section; and without a chat template's markers."""
    return _CONTROL_TOKEN.sub(lambda found: found[0] + " ", " ".join(text.split()))


class Items(Discretion):
    def __init__(self, npc: Npc, player: str, mode: Mode, labels: TimeLabels, cue: str) -> None:
        super().__init__(npc, player)
        self._cue = cue
        self._mode = mode
        self._labels = labels
        self._last_told = rapport_with(npc, player).last_told
        self._told: list[Told] = []
        self._said: set[str] = set()
        self._lines: list[tuple[str | None, str]] = []
        self._quoted: dict[str, str] = {}
        self.asked: str | None = None
        """The memory that the player is asking about, which is told one step more clearly."""

    def is_new(self, text: str) -> bool:
        """True the first time only."""
        count = len(self._said)
        self._said.add(normalise(as_text(text)).rstrip(".!。"))
        return len(self._said) > count

    def note_spoken(self, memory: Memory, quotes: Iterable[str]) -> None:
        """A line that the brief gives word for word. It is no reason to leave a trace out."""
        self._quoted |= dict.fromkeys((memory.id, *quotes), memory.account.text or "")
        self.note_said(memory.account.who, memory.account.text or "")

    def note_said(self, speaker: str | None, words: str) -> None:
        self._lines.append((speaker, words))

    def has(self, memory_id: str) -> bool:
        return memory_id in self._quoted or any(each.memory.id == memory_id for each in self._told)

    def of(
        self, memories: Iterable[Memory], limit: int | None = None, *, causes: bool = False
    ) -> list[BriefItem]:
        candidates = [Candidate(each, each.id == self.asked) for each in memories if self.may_hear(each)]
        items: list[BriefItem] = []
        for each in select(self._npc.memory, candidates, self._mode, self._last_told, self._told):
            if len(items) == limit:
                break
            if text := self._take(each):
                memory = each.memory
                text += self._causes(memory) if causes and each.clarity == "clear" else ""
                items.append(BriefItem(text=text, memory=memory.id, event=memory.event, clarity=each.clarity))
        return items

    def without_needless_traces(self, items: Iterable[BriefItem]) -> list[BriefItem]:
        """A trace may have been taken before a later section came to something clear."""
        is_clear = any(each.clarity == "clear" for each in self._told)
        return [item for item in items if not (is_clear and item.clarity == "trace")]

    def _take(self, each: Told) -> str | None:
        npc, memory = self._npc, each.memory
        if any(earlier.memory.id == memory.id for earlier in self._told):
            return None
        text = told(npc.teller, npc.calendar, memory, each.clarity, colour_of(npc), self._cue)
        if memory.id in self._quoted:
            # The conversation has it already, unless it was told there less clearly than now.
            detail = re.sub(r"\{\w+\}", " ", memory.account.text or "")
            if (
                each.clarity != "clear"
                or not detail.strip()
                or coverage(detail, self._quoted[memory.id]) >= SAME_SHARE
            ):
                return None
        if each.clarity == "clear" and memory.has_line:
            speaker, words = memory.account.who, memory.account.text or ""
            if any(
                who == speaker and (said == words or say_the_same(said, words)) for who, said in self._lines
            ):
                return None
            self.note_said(speaker, words)
        if not self.is_new(text):
            return None
        self._told.append(each)
        return as_text(self._labelled(text, each))

    def _labelled(self, text: str, each: Told) -> str:
        npc, memory, language = self._npc, each.memory, self._npc.language
        if memory.account.kind == LORE or memory.digest:
            return text
        labels = []
        if each.clarity != "trace":
            ago = age_of(language, npc.memory, memory)
            by_calendar = self._labels == "calendar" and each.clarity == "clear" and not memory.hold.founding
            labels.append(dated(language, npc.calendar, memory.at, npc.now) if by_calendar else ago)
        marks = (
            each.clarity != "clear" and each.clarity,
            memory.status != "active" and memory.status,
            memory.source.confidence < SURE_FROM and "doubtful",
        )
        labels += [phrase(language, f"brief.mark.{mark}") for mark in marks if mark]
        if (
            memory.status == "open"
            and (promise := npc.records.get(Promise, memory.event or ""))
            and promise.due
        ):
            labels.append(self._due(promise.due))
        return phrase(language, "brief.labelled", labels=npc.teller.word("semicolon").join(labels), what=text)

    def _due(self, due: int) -> str:
        calendar, day = self._npc.calendar, self._npc.rules.player_day
        days = calendar.day_number(due, day) - calendar.day_number(self._npc.now, day)
        return (
            phrase(self._npc.language, "brief.overdue")
            if days < 0
            else counted(self._npc.language, "brief.due", days)
        )

    def _causes(self, memory: Memory) -> str:
        """Those that the brief does not have yet, up to the first that cannot be told."""
        text = ""
        for cause in self._npc.memory.causes(memory)[:CAUSES_TOLD]:
            if not (found := self.of([cause])) or found[0].clarity == "trace":
                break
            text += phrase(self._npc.language, "brief.cause", what=found[0].text)
        return text
