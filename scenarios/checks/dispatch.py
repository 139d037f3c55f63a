"""From an expectation to its check."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Literal

from townsfolk.actors.model.feed import AsideOutput, MessageOutput, Output
from townsfolk.actors.model.views import Reply
from townsfolk.memory.model.memories import SUMMARY
from townsfolk.scenarios.checks import companions, doings, npc, society
from townsfolk.scenarios.checks.finding import Finding
from townsfolk.scenarios.format.expectation import Expectation
from townsfolk.world import World
from townsfolk.world.api.errors import Fault, Invalid, suggestion

Sort = Literal["event", "kind", "person", "NPC", "action", "line"]

_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("event", "recalls", "first", "finds", "id"), "event"),
    **dict.fromkeys(("toward", "who", "whom", "player", "to", "target", "seen_by", "suspect"), "person"),
    **dict.fromkeys(("npc", "other", "caught_by", "chain", "includes", "excludes", "only"), "NPC"),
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
    "step": doings.check_step,
    "quest": doings.check_quest,
    "silence": doings.check_silence,
}
_CHECKS_OF_THE_FEED: dict[str, Callable[[World, Any, Sequence[Output]], Awaitable[Finding]]] = {
    "deed": doings.check_deed,
    "suspicion": doings.check_suspicion,
    "meeting": doings.check_meeting,
    "exchange": doings.check_exchange,
}


async def check(
    world: World, expectation: Expectation, reply: Reply | None, feed: Sequence[Output]
) -> Finding:
    key, wanted = expectation.key, getattr(expectation, expectation.key)
    if expectation.reply:
        return npc.check_reply(expectation.reply, reply)
    if expectation.aside:
        asides = (each for each in feed if isinstance(each, AsideOutput))
        said = next((each for each in asides if reply and each.in_reply_to == reply.in_reply_to), None)
        return doings.check_words("an aside", wanted, said)
    if expectation.message:
        messages = (each for each in reversed(feed) if isinstance(each, MessageOutput))
        return doings.check_words("a message", wanted, next(messages, None))
    if key in _CHECKS_OF_THE_FEED:
        return await _CHECKS_OF_THE_FEED[key](world, wanted, feed)
    return await _CHECKS[key](world, wanted)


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
