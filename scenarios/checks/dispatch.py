"""From an expectation to its check."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from typing import Any, Literal

from townsfolk.actors.model.views import Reply
from townsfolk.memory.model.memories import SUMMARY
from townsfolk.scenarios.checks import companions, npc, society
from townsfolk.scenarios.checks.finding import Finding
from townsfolk.scenarios.format.expectations import Expectation
from townsfolk.world import World
from townsfolk.world.api.errors import Fault, Invalid, suggestion

Sort = Literal["event", "kind", "person", "NPC", "action", "line"]

_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("event", "recalls", "first", "finds", "id"), "event"),
    **dict.fromkeys(("toward", "who", "whom", "player", "to"), "person"),
    **dict.fromkeys(("npc", "caught_by", "chain", "includes", "excludes", "only"), "NPC"),
    "kind": "kind",
    "action": "action",
    "line": "line",
}
_CHECKS: dict[str, Callable[[World, Any], Awaitable[Finding]]] = {
    "bond": npc.check_bond,
    "memory": npc.check_memory,
    "recall": npc.check_recall,
    "promise": npc.check_promise,
    "mind": npc.check_mind,
    "fact": npc.check_fact,
    "rumour": society.check_rumour,
    "who_knows": society.check_knowers,
    "lie": society.check_lie,
    "tie": society.check_tie,
    "allowance": companions.check_allowance,
    "belief": companions.check_belief,
    "arc": companions.check_arc,
    "diary": companions.check_diary,
    "keepsake": companions.check_keepsake,
    "story": companions.check_story,
}


async def check(world: World, expectation: Expectation, reply: Reply | None) -> Finding:
    if expectation.reply:
        return npc.check_reply(expectation.reply, reply)
    return await _CHECKS[expectation.key](world, getattr(expectation, expectation.key))


def check_names(expectation: Expectation, known: Mapping[Sort, Collection[str]]) -> None:
    """A misspelt id matches nothing, so the expectation could hold by accident."""
    faults = [
        Fault(
            (expectation.key, field),
            f"No {sort} {name!r} has come up by this step.{suggestion(name, known[sort])}",
        )
        for sort, field, name in _names_in(expectation)
        if name not in known[sort]
    ]
    if faults:
        raise Invalid(faults)


def _names_in(expectation: Expectation) -> Iterator[tuple[Sort, str, str]]:
    for field, value in getattr(expectation, expectation.key):
        sort = "event" if (expectation.key, field) == ("recall", "lacks") else _SORTS.get(field)
        if sort and value and (field, value) != ("kind", SUMMARY):
            yield from ((sort, field, name) for name in (value if isinstance(value, tuple) else (value,)))
