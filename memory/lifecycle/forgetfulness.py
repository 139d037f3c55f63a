"""How a forgetful NPC loses ordinary memories of the player it is talking to."""

from collections.abc import Callable

from townsfolk.memory.base.records import Query
from townsfolk.memory.lifecycle.edits import forget
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import Line, Memory


def lose_some(keeper: Keeper, player: str, draw: Callable[[str], float]) -> list[Memory]:
    """Once for each exchange. Returns what was lost."""
    rules = keeper.rules.forgetting
    safe_from = keeper.now - keeper.player_time(rules.safe_for) + 1
    old_before = min(safe_from, keeper.now - keeper.player_time(rules.old_after))
    ages = {
        "young": (rules.young_chance, Query(subject=player, since=old_before, until=safe_from)),
        "old": (rules.old_chance, Query(subject=player, until=old_before)),
    }
    lost = []
    for age, (chance, query) in ages.items():
        if draw(age) < chance and (ordinary := _ordinary(keeper, query)):
            memory = ordinary[int(draw(f"which {age}") * len(ordinary))]
            if draw(f"reminded {age}") < 1 / (1 + rules.reminder_gain * memory.hold.mentions):
                forget(keeper, memory, with_facts=False)
                lost.append(memory)
    return lost


def _ordinary(keeper: Keeper, query: Query) -> list[Memory]:
    """Long-term memories and summaries are the relationship itself."""
    lines = {
        line.id: line.as_memory(keeper.owner) for line in keeper.records.find(Line, query) if not line.voiced
    }
    held = lines | {memory.id: memory for memory in keeper.records.find(Memory, query)}
    return [
        memory
        for memory in held.values()
        if memory.tier != "long_term"
        and not (memory.locked or memory.digest or memory.status == "open")
        and not (memory.hold.precious or memory.hold.founding)
    ]
