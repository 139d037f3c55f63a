"""The part of a designer's condition that is about what the NPC knows and feels."""

from townsfolk.actors.model.conditions import HeldFact, Standing
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.schedule import place_at
from townsfolk.actors.model.state.bond import Bond
from townsfolk.memory.model.facts import fact_about


def unmet(npc: Npc, bond: Bond, condition: Standing) -> str | None:
    """The name of a range or a fact that does not hold."""
    for name in ("trust", "affection", "familiarity"):
        if (wanted := getattr(condition, name)) and not wanted.holds(getattr(bond, name)):
            return name
    return "fact" if condition.fact and not _holds(npc, condition.fact, bond.toward) else None


def is_in_place(npc: Npc, condition: Standing) -> bool:
    return not condition.place or place_at(npc.spec, npc.calendar, npc.now) in condition.place


def _holds(npc: Npc, wanted: HeldFact, person: str) -> bool:
    """What it has learned of a thing goes before what all are given to know."""
    about = wanted.about or person
    learned, given = fact_about(npc.memory, about, wanted.key), npc.description_of(about)
    value = learned.latest.value if learned else given.facts.get(wanted.key) if given else None
    if wanted.value is None:
        return value is not None and value is not False
    return value == wanted.value and isinstance(value, bool) == isinstance(wanted.value, bool)
