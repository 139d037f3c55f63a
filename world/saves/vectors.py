"""The texts of a space that need a vector."""

from collections.abc import Iterator

from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.memory.base.records import Records
from townsfolk.memory.model.lore import Lore
from townsfolk.memory.model.memories import Line, Memory
from townsfolk.memory.search.documents import meaning_of
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Definition
from townsfolk.world.store import rows
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.vectors import VectorCache


def texts_in(connection: Transaction, space: int) -> Iterator[tuple[str, float]]:
    """Each with its weight."""
    roster = Roster(Records(rows.StoredRecords(connection, space, rows.WORLD)))
    for owner, record in rows.shelved(connection, space, Memory, Line, Lore, Example, Definition):
        if isinstance(record, Lore | Example):
            yield record.text, 1.0
        elif isinstance(record, Definition):
            yield from ((subject, 1.0) for subject in record.spec.subjects)
        elif isinstance(record, Memory | Line):
            rules = roster.profile(owner).rules if roster.party(owner) else roster.rules
            if text := meaning_of(record, rules.tiers):
                yield text, record.importance


def enqueue_all(connection: Transaction, world: str, space: int) -> None:
    """The backlog belongs to no model."""
    VectorCache(world, model="").enqueue(connection, dict(texts_in(connection, space)))
