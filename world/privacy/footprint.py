"""Where a player is in a world's records."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Any, TypeVar

from pydantic import BaseModel

from townsfolk.actors.society.lies import Lie
from townsfolk.actors.society.suspicion import FIND_LOSS, SUSPECT
from townsfolk.memory.base.records import Query, Records
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Account, Line, Memory, Party, Verdict
from townsfolk.world.api.requests import EventSpec, id_of
from townsfolk.world.core.names import any_word_of, is_distinctive
from townsfolk.world.core.state import Input, Member, event_as_sent, id_in
from townsfolk.world.store import rows
from townsfolk.world.store.database import Transaction

T = TypeVar("T")


@dataclass
class Footprint:
    player: str
    names: set[str] = field(default_factory=set)
    """All that they have been called, other than what could as well mean someone or something else."""
    events: set[str] = field(default_factory=set)
    """Those that they did, or that were done to them."""
    unsigned: set[str] = field(default_factory=set)
    """Those of them that may be on record without their name: lied about, or only the loss that they left."""
    causes: set[str] = field(default_factory=set)
    """Those of them that another event gives as its cause."""

    @property
    def marks(self) -> tuple[str, ...]:
        """One of these stands in any record that has to do with them."""
        return (self.player, *self.names, *self.unsigned, *self.causes)

    def is_in(self, account: Account) -> bool:
        return self.player in (account.who, account.whom)

    def is_named_in(self, text: str) -> bool:
        return bool(self.names) and self._named.search(text) is not None

    @cached_property
    def _named(self) -> re.Pattern[str]:
        return any_word_of(self.names)


def footprint_of(connection: Transaction, spaces: Iterable[int], player: str) -> Footprint:
    footprint, namesakes, lies, causes = Footprint(player), set[str](), set[str](), set[str]()
    for space in spaces:
        world = Records(rows.StoredRecords(connection, space, rows.WORLD))
        namesakes.update(each.name for each in world.find(Member) if each.id != player)
        lies.update(lie.event for _, lie in rows.shelved(connection, space, Lie) if isinstance(lie, Lie))
        causes.update(_causes_in(connection, space))
        for _, record in rows.holding(connection, space, [player]):
            if isinstance(record, Memory) and record.hearing and record.hearing.shaded_by:
                lies.add(record.event or "")
            # The journal may no longer have it.
            if isinstance(record, Memory | Line | Verdict) and record.event and _was_there(record, player):
                footprint.events.add(record.event)
            named = (
                each for each in parts_of(record) if isinstance(each, Party | Member) and each.id == player
            )
            footprint.names.update(each.name for each in named)
        footprint.events.update(entry.id or "" for entry in events_of(world, connection, space, player))
        footprint.unsigned |= _aftermath(connection, space, footprint.events)
        footprint.events |= footprint.unsigned
    footprint.names = set(filter(is_distinctive, footprint.names - namesakes))
    footprint.unsigned |= footprint.events & lies
    footprint.causes = footprint.events & causes
    return footprint


def _was_there(record: Memory | Line | Verdict, player: str) -> bool:
    """Hearsay may put a player in another's place."""
    is_hearsay = not isinstance(record, Line) and record.source.how == "heard"
    return not is_hearsay and player in (record.account.who, record.account.whom)


def _causes_in(connection: Transaction, space: int) -> Iterator[str]:
    journal = rows.StoredRecords(connection, space, rows.WORLD).in_order(Input, Query(tags=("event",)))
    return (str(entry.request["cause"]) for entry in journal if "cause" in entry.request)


def _aftermath(connection: Transaction, space: int, events: set[str]) -> set[str]:
    """The losses that NPCs found after these, and the suspicions that followed. They repeat its details."""
    journal = rows.StoredRecords(connection, space, rows.WORLD).in_order(Input, Query(tags=("event",)))
    own, found = [entry for entry in journal if entry.own], set[str]()
    for kind in (FIND_LOSS, SUSPECT):
        causes = events | found
        found.update(
            each.id or ""
            for each in own
            if each.request["kind"] == kind and each.request.get("cause") in causes
        )
    return found


def events_of(world: Records, connection: Transaction, space: int, player: str) -> list[Input]:
    """An event that settles a promise need not name anyone, and has the roles of the promise."""
    journal = rows.StoredRecords(connection, space, rows.WORLD)
    theirs = []
    for entry in journal.in_order(Input, Query(tags=("event",))):
        promise = entry.request.get("promise")
        if player in map(id_in, (entry.request.get("actor"), entry.request.get("target"))) or (
            isinstance(promise, str) and _takes_part(event_as_sent(world, promise), player)
        ):
            theirs.append(entry)
    return theirs


def _takes_part(event: EventSpec | None, player: str) -> bool:
    return event is not None and player in (id_of(event.actor), id_of(event.target))


def fields_of(value: object) -> dict[str, object]:
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    return dict(value) if isinstance(value, BaseModel) else {}


def with_fields(value: T, after: Mapping[str, object]) -> T:
    """The value itself, if none of these differs."""
    changes: dict[str, Any] = {name: each for name, each in after.items() if each != getattr(value, name)}
    if changes and isinstance(value, BaseModel):
        return value.model_copy(update=changes)
    return (
        replace(value, **changes)
        if changes and is_dataclass(value) and not isinstance(value, type)
        else value
    )


def parts_of(value: object) -> Iterator[object]:
    """It, and everything in it."""
    yield value
    inner = (
        value.values()
        if isinstance(value, dict)
        else value
        if isinstance(value, tuple | list)
        else fields_of(value).values()
    )
    for part in inner:
        if not isinstance(part, str | int | float | None):
            yield from parts_of(part)
