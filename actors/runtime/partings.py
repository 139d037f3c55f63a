"""What is left when an NPC is deleted: of itself nothing, and in others their memories."""

from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.bond import Bond, BondChange
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.relationships.promises import Promise, conclude
from townsfolk.memory.base.records import SHELVES, Query


def perish(turn: Turn) -> None:
    for kind in SHELVES.values():
        for record in turn.records.find(kind):
            turn.records.drop(record)


def sever(turn: Turn, other: str) -> None:
    """Whoever gets that id next starts as a stranger."""
    for promise in turn.records.find(Promise, Query(tags=("open",))):
        if promise.other == other:
            conclude(turn, promise, "released", turn.reason("parted", promise.id))
    held = (turn.records.get(Tie, other), turn.records.get(Bond, other))
    for record in (*filter(None, held), *turn.records.find(BondChange, Query(subject=other))):
        turn.records.drop(record)
