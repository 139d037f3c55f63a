"""Checking that a definition's conditions name beliefs, arcs, stages and kinds that there are."""

from collections.abc import Collection, Iterator

from townsfolk.actors.model.conditions import Trigger
from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.farewell import arcs_in
from townsfolk.world.api.errors import Fault, Location, suggestion
from townsfolk.world.core.roster import Roster


def unknown_names(roster: Roster, spec: NpcSpec, here: Location) -> Iterator[Fault]:
    """A misspelt one would never hold, and nobody would know why."""
    companion, kinds = spec.companion, roster.rules.kinds
    arcs = arcs_in(companion, roster.setup.language)
    for where, condition in spec.conditions():
        at = (*here, *where)
        yield from _unknown(condition.belief, companion.beliefs, "belief", (*at, "belief"))
        yield from _unknown(condition.stage, arcs, "arc", (*at, "stage"))
        for arc in condition.stage.keys() & arcs.keys():
            stages = [stage.id for stage in arcs[arc].stages]
            yield from _unknown(condition.stage[arc], stages, "stage", (*at, "stage", arc))
        if isinstance(condition, Trigger) and condition.happens:
            yield from _unknown(condition.happens.kind, kinds, "kind", (*at, "happens", "kind"))
    if companion.diary:
        yield from _unknown(companion.diary.exclude, kinds, "kind", (*here, "companion", "diary", "exclude"))


def no_such(what: str, name: str, known: Collection[str]) -> str:
    listed = f" Use one of: {', '.join(known)}." if known else " Define it in the NPC's `companion`."
    return f"There is no {what} {name!r}.{suggestion(name, known) or listed}"


def _unknown(names: Collection[str], known: Collection[str], what: str, at: Location) -> Iterator[Fault]:
    return (Fault(at, no_such(what, name, known)) for name in names if name not in known)
