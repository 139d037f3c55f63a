"""What search sees of a memory or a line."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from townsfolk.memory.base.records import Record
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.lore import KeyTest, Lore
from townsfolk.memory.model.memories import Access, Line, Memory, Party
from townsfolk.memory.model.settings import TierRules


class Link(NamedTuple):
    """Something that two memories can have in common."""

    type: Literal["person", "place", "thing", "cause"]
    name: str


@immutable
class Document:
    id: str
    is_line: bool
    words: str
    meaning: str | None
    """The text to embed, or None for routine, which is found by its words."""
    at: int
    turn: int
    importance: float
    access: Access
    actor: str | None = None
    people: tuple[str, ...] = ()
    """Today's names. An entity such as "a wolf" is left to the words."""
    thread: str | None = None
    """For a line, between whom it passed."""
    links: tuple[Link, ...] = ()
    voiced: bool = False
    firsthand: bool = True
    """Whether it came with an event of the game's, rather than by a timer: hearsay, or an NPC's own doing."""
    routine: bool = False
    player: str | None = None
    """The one that it is about."""
    filler: bool = False
    only_if: tuple[KeyTest, ...] = ()
    keys: tuple[str, ...] = ()
    """Phrases that bring it up whatever the rest of the query says."""


def meaning_of(record: Record | None, rules: TierRules) -> str | None:
    """The text whose vector this record needs, if it needs one."""
    if isinstance(record, Line):
        return None if record.voiced else record.words
    if isinstance(record, Memory) and not record.has_line and not record.digest:
        return None if _is_routine(record, rules) else record.gist
    return None


def _is_routine(record: Line | Memory, rules: TierRules) -> bool:
    how = record.source.how if isinstance(record, Memory) else "lived"
    return not record.locked and record.importance < rules.routine_below(how)


def document_of(
    record: Line | Memory, words: str, owner: str, name_of: Callable[[Party], str], rules: TierRules
) -> Document:
    account = record.account
    people = {party.id: name_of(party) for party in account.parties if party.type != "entity"}
    is_line, is_held = isinstance(record, Line), record.locked or record.hold.founding
    # Words to a whole room are one conversation, whoever speaks.
    thread = "/".join(sorted(party.id for party in account.parties)) if account.target else ""
    return Document(
        id=record.id,
        is_line=is_line,
        words=words,
        meaning=meaning_of(record, rules),
        at=record.at,
        turn=record.turn,
        importance=record.importance,
        access=record.access,
        actor=people.get(account.who or ""),
        people=tuple(people.values()),
        thread=thread if is_line else None,
        links=tuple(_links(record, owner)),
        voiced=isinstance(record, Line) and record.voiced,
        firsthand=record.turn > 0
        and (isinstance(record, Line) or (record.source.how != "heard" and not record.digest)),
        routine=_is_routine(record, rules),
        player=player_of(record),
        filler=is_line and not is_held and record.importance < rules.filler_importance,
    )


def player_of(record: Line | Memory) -> str | None:
    return record.about.id if record.about and record.about.type == "player" else None


def lore_document(lore: Lore) -> Document:
    return Document(
        id=lore.memory_id,
        is_line=False,
        words=lore.text,
        meaning=lore.text,
        at=lore.at,
        turn=0,
        importance=0.0,
        access=Access(lore.privacy),
        keys=lore.keys,
        only_if=lore.only_if,
    )


def _links(record: Line | Memory, owner: str) -> Iterator[Link]:
    account = record.account
    if isinstance(record, Line) and record.voiced:
        return
    yield from (Link("cause", event) for event in (record.event, record.cause) if event)
    if account.object:
        yield Link("thing", normalise(account.object))
    if account.place:
        yield Link("place", normalise(account.place))
    # Everything in a conversation has its speakers in common, which says nothing.
    if isinstance(record, Memory) and not record.digest:
        yield from (Link("person", party.id) for party in account.parties if party.id != owner)
