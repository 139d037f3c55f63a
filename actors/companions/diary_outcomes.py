"""What a day settled: a wrong mended, a promise of an earlier day kept or broken."""

from collections.abc import Iterator

from townsfolk.actors.companions.diary_sample import Happened
from townsfolk.actors.dialogue.rendering.diary_mentions import SETTLING
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.diary import Passage
from townsfolk.actors.relationships.promises import Promise
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Account, Memory

PROMISE = "promise"


def is_apology(npc: Npc, memory: Memory) -> bool:
    kind = npc.rules.kinds.get(memory.account.kind)
    return kind is not None and kind.effect == "apology"


def with_outcome(npc: Npc, memory: Memory) -> Memory:
    """The diary's copy of an apology is marked `mended` if it mended something."""
    if not (memory.about and is_apology(npc, memory)):
        return memory
    roles = memory.account.who, memory.account.whom
    has_mended = any(
        each.status == "mended"
        and (each.account.who, each.account.whom) == roles
        and (each.resolved_at or 0) >= memory.at
        for each in npc.records.find(Memory, Query(subject=memory.about.id, until=memory.at + 1))
    )
    return replace(memory, status="mended") if has_mended else memory


def promises_settled(npc: Npc, start: int, end: int) -> Iterator[Happened]:
    """Those that no event tells of: kept by a visit, or broken by falling due."""
    for promise in npc.records.find(Promise, Query(tags=("kept", "broken"), until=start)):
        is_untold = promise.status == "broken" or promise.pledge == "return"
        if not is_untold or promise.due is None or promise.due + 1 < start:
            continue
        memory = npc.memory.of_event(promise.id)
        if memory is None or memory.resolved_at is None or npc.records.get(Passage, memory.id + SETTLING):
            continue
        if start <= memory.resolved_at <= end:
            roles = Account(PROMISE, promise.account.actor, promise.account.target)
            settled = replace(memory, id=memory.id + SETTLING, account=roles, gist="", theme=None)
            yield Happened(min(memory.resolved_at, end - 1), settled)
