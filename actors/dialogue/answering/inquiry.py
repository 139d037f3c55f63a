"""One line that wants an answer, and the passages that could give it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Self

from townsfolk.actors.dialogue.answering import knowledge
from townsfolk.actors.dialogue.answering.passages import Passage
from townsfolk.actors.dialogue.answering.told import statements_in, with_its_person
from townsfolk.actors.dialogue.understanding.purport import crux_of
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import only_trades
from townsfolk.actors.model.purport import Move
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.state.rapport import rapport_with
from townsfolk.actors.model.state.thread import Focus, dealings_with
from townsfolk.actors.perception.focus import points_back, subjects_in
from townsfolk.actors.safety.care import told_of_danger
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.memories import Memory

MOST_LIFE, MOST_TOLD, MOST_LORE = 100, 40, 30
"""Passages of each that are weighed. Each may cost a call to the embedder."""

_NEEDING_NONE: frozenset[Move | None] = frozenset(
    (
        "presence",
        "may_ask",
        "again",
        "doubt",
        "health",
        "about_self",
        "about_me",
        "acquaintance",
        "regard",
        "repute",
        "promises",
        "diary",
    )
)
"""These are answered by how things stand."""


def wants_knowledge(reading: Reading) -> bool:
    asks = reading.inquires or "question" in reading.acts
    return asks and not reading.is_alarming and reading.move not in _NEEDING_NONE


@immutable
class Inquiry:
    text: str
    """Its question alone; but for "and you?", the whole line."""
    lead_in: str
    """The rest of the line."""
    move: Move
    subjects: tuple[str, ...]
    focus: Focus
    is_follow_up: bool
    passages: tuple[Passage, ...]
    premise: Passage | None
    """The statement that shows whom "the one who is fifty" is. `text` then names them."""

    @classmethod
    def of(cls, npc: Npc, player: str, line: str, move: Move | None, recalled: Sequence[str]) -> Self:
        """`recalled` are the ids of the memories and lore that come nearest to it, best first."""
        focus, text = dealings_with(npc, player).focus, line if move == "back" else crux_of(line)
        subjects, discretion = subjects_in(npc, focus, line, move), Discretion(npc, player)
        held = map(npc.known, dict.fromkeys((*rapport_with(npc, player).awaiting, *recalled)))
        memories = [each for each in held if each and discretion.may_know(each)]
        theirs = [each for each in memories if _is_theirs(npc, each, player) and each.account.text != line]
        given = _given(npc, player, line, subjects, [each.id for each in memories])
        is_fit, is_decent = knowledge.fit_for(npc, player), knowledge.decent_for(npc, player)
        allowed = (
            *(each for each in given if is_fit(each.text, each.words)),
            *(each for each in _told(npc, theirs) if is_decent(each.text, each.words)),
        )
        lead_in = normalise(line).replace(normalise(text), " ")
        premise, text = with_its_person(text, allowed) or (None, text)
        move = "told" if premise else move
        is_follow_up = bool(focus and focus.is_on_it) and points_back(text, move)
        return cls(text, lead_in, move or "world", subjects, focus or Focus(), is_follow_up, allowed, premise)

    @property
    def texts(self) -> set[str]:
        """All that it needs the sense of."""
        return {self.text, *(each.text for each in self.passages)}


def _is_theirs(npc: Npc, memory: Memory, player: str) -> bool:
    return memory.has_line and memory.account.who == player and not told_of_danger(npc, memory)


def _given(
    npc: Npc, player: str, text: str, subjects: tuple[str, ...], recalled: Iterable[str]
) -> Iterator[Passage]:
    yield from islice(knowledge.life_of(npc, player, text), MOST_LIFE)
    yield from knowledge.circumstances_of(npc, subjects)
    yield from knowledge.of_player(npc, player)
    things = [each for each in subjects if npc.description_of(each)] or (
        [] if only_trades(text) else knowledge.things_at_hand(npc, text)
    )
    for thing in things:
        yield from knowledge.of_thing(npc, thing)
    for subject in subjects:
        yield from knowledge.facts_about(npc, subject, player)
    lore = chain.from_iterable(knowledge.of_lore(npc, each) for each in recalled if each in npc.lore)
    yield from islice(lore, MOST_LORE)


def _told(npc: Npc, lines: list[Memory]) -> list[Passage]:
    """From the lines that come nearest."""
    rank = {line.id: place for place, line in enumerate(lines)}
    statements = statements_in(npc, lines)
    return sorted(statements, key=lambda each: min(map(rank.__getitem__, each.memories)))[:MOST_TOLD]
