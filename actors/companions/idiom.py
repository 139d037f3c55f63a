"""A character made from little: its first memories, and the sayings that it takes from them."""

from collections import defaultdict
from collections.abc import Iterable

from townsfolk.actors.model.messages import Begin
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.patterns.cues import courtesies_in, holds, is_question, substance
from townsfolk.actors.model.patterns.dates import when_in
from townsfolk.actors.model.state.rapport import Idiom, idiom_for
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import normalise
from townsfolk.memory.lifecycle.edits import update
from townsfolk.memory.model.memories import Memory

SAYINGS_KEPT = 6
EXAMPLES_KEPT = 10
LONGEST_EXAMPLE = 160
MOST_SUBSTANCE = {"greeting": 3, "farewell": 4, "nod": 1}
"""Meaningful words in a line that could be said on any day. With more, it belongs to its own."""


def begin(turn: Turn, message: Begin) -> None:
    own = []
    for memory in filter(None, (turn.memory.held(turn.memory.id_for(event)) for event in message.events)):
        update(turn.memory, replace(memory, hold=replace(memory.hold, founding=True)))
        if memory.account.who == turn.id:
            own.append(memory.account.text or "")
    own = [line for line in dict.fromkeys(own) if line != message.line and len(line) <= LONGEST_EXAMPLE]
    examples = (message.line, *own[:: max(1, len(own) // EXAMPLES_KEPT)])[:EXAMPLES_KEPT]
    turn.records.put(Idiom(message.player.id, message.address, _sayings(message.line, own), examples))


def follow_edit(turn: Turn, before: Memory) -> None:
    if before.hold.founding and before.about and (idiom := idiom_for(turn, before.about.id)):

        def without(lines: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(line for line in lines if line != before.account.text)

        sayings = {situation: without(lines) for situation, lines in idiom.sayings.items()}
        turn.records.put(replace(idiom, sayings=sayings, examples=without(idiom.examples)))


def _sayings(remembered: str, lines: Iterable[str]) -> dict[str, tuple[str, ...]]:
    opens = is_question(remembered) or "greeting" in courtesies_in(remembered)
    sayings = defaultdict(list, {"greeting" if opens else "farewell": [remembered], "first": [remembered]})
    for line in lines:
        if (situation := _situation_of(line)) and substance(line) <= MOST_SUBSTANCE[situation]:
            sayings[situation].append(line)
    return {situation: tuple(found[:SAYINGS_KEPT]) for situation, found in sayings.items()}


def _situation_of(line: str) -> str | None:
    acts, plain = courtesies_in(line), normalise(line)
    if any(map(str.isdigit, line)) or when_in(plain) or "\n" in line:
        return None
    if "farewell" in acts or "greeting" in acts:
        return "farewell" if "farewell" in acts else "greeting"
    if is_question(line):
        return None
    return "nod" if holds("yes_or_no", plain) and not holds("negator", plain) else None
