"""Keyed facts about people. The latest wins, and the earlier ones are kept as history."""

from typing import ClassVar

from townsfolk.memory.base.records import Circle, Filing, Query, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import Access, Source

Value = bool | int | float | str

NAME = "name"
ALIVE = "alive"
PLACE = "place"
LIKES = "likes:"
HOLDS = "holds:"


@immutable
class Statement:
    value: Value
    at: int
    turn: int
    event: str | None
    source: Source
    access: Access


@immutable
class Fact(Record):
    shelf: ClassVar[str] = "fact"
    hot: ClassVar[bool] = True

    about: str
    key: str
    history: tuple[Statement, ...]
    """In the order in which they were true, not in which they were learned."""

    def filing(self) -> Filing:
        circle = None if self.about in self.latest.access.players else Circle.COMMON
        return Filing(f"{self.about}/{self.key}", self.about, circle=circle)

    @property
    def latest(self) -> Statement:
        return self.history[-1]


def fact_about(keeper: Keeper, about: str, key: str) -> Fact | None:
    return keeper.records.get(Fact, f"{about}/{key}")


def state(keeper: Keeper, about: str, key: str, statement: Statement) -> list[Statement]:
    """Returns the statements that this outdates. A late report may be outdated itself."""
    fact = fact_about(keeper, about, key)
    if (
        fact
        and statement.event
        and any((each.event, each.value) == (statement.event, statement.value) for each in fact.history)
    ):
        return []
    before = fact.history if fact else ()
    history = sorted((*before, statement), key=lambda each: (each.at, each.turn))
    # Of a run of equal values only the first and the last say anything: since when, and how lately.
    if (
        len(history) > 2
        and history[-3].value == history[-2].value == history[-1].value
        and history[-1] is statement
    ):
        del history[-2]
    keeper.records.put(Fact(about, key, tuple(history[-keeper.rules.facts.history :])))
    if history[-1] is not statement:
        return [statement] if statement.value != history[-1].value else []
    outdated = []
    for earlier in reversed(before):
        if earlier.value == statement.value or earlier.value != before[-1].value:
            break
        outdated.append(earlier)
    return outdated


def restrict(keeper: Keeper, event: str, only: tuple[str, ...] | None) -> None:
    """Set which players may hear of what one event stated."""
    for fact in keeper.records.find(Fact):
        history = tuple(
            replace(each, access=replace(each.access, only=only)) if each.event == event else each
            for each in fact.history
        )
        if history != fact.history:
            keeper.records.put(replace(fact, history=history))


def retract(keeper: Keeper, event: str, about: str | None = None) -> list[Statement]:
    """Take back what one event stated, of anyone or of one person. Returns what holds again as a result."""
    restored = []
    for fact in keeper.records.find(Fact, Query(subject=about)):
        history = tuple(statement for statement in fact.history if statement.event != event)
        if not history:
            keeper.records.drop(fact)
        elif len(history) < len(fact.history):
            keeper.records.put(replace(fact, history=history))
            restored.append(history[-1])
    return restored
