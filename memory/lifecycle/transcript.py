"""Letting go of old lines, where the rules set a limit."""

from townsfolk.memory.base.records import Query
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import Line, Memory


def drop_faded(keeper: Keeper) -> None:
    """A confidence, the source of a fact and the words of a memory that is still held all stay."""
    if (lasts := keeper.rules.retention.transcript) is None:
        return
    for line in keeper.records.find(Line, Query(until=keeper.now - lasts)):
        is_faded = keeper.retention(line.as_memory(keeper.owner)) < keeper.rules.clarity.trace_below
        if is_faded and not line.hold.precious and keeper.records.get(Memory, line.id) is None:
            keeper.records.drop(line)
