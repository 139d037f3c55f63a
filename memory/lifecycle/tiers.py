"""How a memory moves through working, session, recent and long-term memory."""

from typing import ClassVar

from townsfolk.memory.base.records import Filing, Query, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.summaries import fold, summarise
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import SPEECH, Memory, Tier

MOST_LINES_IN_AN_EXCHANGE = 8


@immutable
class Visit(Record):
    """One player's stay with the NPC, and the conversation in it."""

    shelf: ClassVar[str] = "visit"
    hot: ClassVar[bool] = True
    sought_by_subject: ClassVar[bool] = False

    player: str
    last_contact: int
    check_at: int
    """When the NPC will next look whether the player has gone."""
    exchanges: int = 0
    working: tuple[tuple[str, ...], ...] = ()
    """The memory ids of the latest exchanges."""
    unsummed: tuple[str, ...] = ()

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def admit(keeper: Keeper, memory: Memory, visit: Visit | None) -> None:
    """File a new memory. What matters is long-term at once; the rest of a visit waits for its end."""
    if visit is None:
        _pass_on(keeper, [memory])
        return
    spoken = memory.account.kind == SPEECH
    tier: Tier = "long_term" if memory.tier == "long_term" else "working" if spoken else "session"
    keeper.records.put(replace(memory, tier=tier))
    keeper.records.put(_with_line(keeper, visit, memory) if spoken else visit)


def end_visit(keeper: Keeper, visit: Visit) -> None:
    keeper.records.drop(visit)
    _pass_on(keeper, keeper.records.find(Memory, Query(subject=visit.player, tags=("working", "session"))))


def is_routine(keeper: Keeper, memory: Memory) -> bool:
    return memory.importance < keeper.rules.tiers.routine_below(memory.source.how)


def into_recent(keeper: Keeper, memory: Memory) -> Memory:
    tiers = keeper.rules.tiers
    lasts = tiers.routine_lasts if is_routine(keeper, memory) else tiers.recent_lasts
    return replace(memory, tier="recent", fold_at=memory.at + keeper.paced(lasts, memory.access))


def _pass_on(keeper: Keeper, memories: list[Memory]) -> None:
    """Small talk is only counted, since the transcript has its words."""
    small_talk = []
    for memory in memories:
        if memory.tier == "long_term":
            keeper.records.put(memory)
        elif memory.has_line and is_routine(keeper, memory) and not memory.locked and memory.status != "open":
            small_talk.append(memory)
        else:
            keeper.records.put(into_recent(keeper, memory))
    fold(keeper, small_talk)


def _with_line(keeper: Keeper, visit: Visit, memory: Memory) -> Visit:
    """A player's line opens an exchange, and the NPC's answer joins it."""
    answers = memory.account.who == keeper.owner
    if answers and visit.working and len(visit.working[-1]) < MOST_LINES_IN_AN_EXCHANGE:
        working = (*visit.working[:-1], (*visit.working[-1], memory.id))
        return replace(visit, working=working, unsummed=(*visit.unsummed, memory.id))

    tiers = keeper.rules.tiers
    working = (*visit.working, (memory.id,))
    for memory_id in (each for exchange in working[: -tiers.working_exchanges] for each in exchange):
        if (older := keeper.records.get(Memory, memory_id)) and older.tier == "working":
            keeper.records.put(replace(older, tier="session"))
    visit = replace(
        visit,
        exchanges=visit.exchanges + 1,
        working=working[-tiers.working_exchanges :],
        unsummed=(*visit.unsummed, memory.id),
    )
    if visit.exchanges % tiers.sum_up_every:
        return visit
    members = [member for each in visit.unsummed if (member := keeper.records.get(Memory, each))]
    keeper.records.put(summarise(keeper, keeper.id_for("visit", memory.id), "visit", members))
    return replace(visit, unsummed=())
