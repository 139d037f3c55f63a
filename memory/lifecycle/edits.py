"""Changing what is held: marks, locks, corrections and forgetting. A line follows its memory."""

from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import keywords
from townsfolk.memory.lifecycle.tiers import into_recent
from townsfolk.memory.model import facts
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import (
    QUOTING,
    SUMMARY,
    Access,
    Account,
    Digest,
    Line,
    Memory,
    Reason,
    Status,
    Verdict,
)

REASONS_KEPT = 12


def update(keeper: Keeper, memory: Memory) -> None:
    """Store a change to what `Keeper.held` gave. A memory that was folded stays folded."""
    if keeper.records.get(Memory, memory.id):
        keeper.records.put(memory)
    if line := keeper.records.get(Line, memory.id):
        keeper.records.put(Line.of(memory, voiced=line.voiced, quotes=line.quotes))


def with_reason(memory: Memory, reason: Reason) -> Memory:
    """The first reason says why it was kept, and always stays."""
    later = (*memory.reasons[1:], reason) if memory.reasons else (reason,)
    return replace(memory, reasons=(*memory.reasons[:1], *later[1 - REASONS_KEPT :]))


def mark(keeper: Keeper, memory: Memory, status: Status, reason: Reason) -> None:
    """A later event marks an earlier memory; what the memory says stays as it was."""
    update(keeper, replace(with_reason(memory, reason), status=status, resolved_at=keeper.now))


def restrict(keeper: Keeper, memory: Memory, only: tuple[str, ...] | None) -> None:
    """Set which players may hear of a memory, and of the facts that came with it."""
    update(keeper, replace(memory, access=replace(memory.access, only=only)))
    facts.restrict(keeper, memory.event or "", only)


def locks_about(keeper: Keeper, person: str) -> int:
    return sum(memory.locked for memory in keeper.records.find(Memory, Query(subject=person)))


def set_lock(keeper: Keeper, memory: Memory, locked: bool, reason: Reason) -> None:
    if memory.locked == locked:
        return
    changed = replace(with_reason(memory, reason), locked=locked)
    if keeper.records.get(Memory, memory.id) is None:
        keeper.records.put(into_recent(keeper, changed))
    update(keeper, changed)


def correct(keeper: Keeper, memory: Memory, account: Account, gist: str, reason: Reason) -> Memory:
    """A line's facts go with its old words. A deed's stay, except about someone whose role changed."""
    _drop_echoes(keeper, memory)
    before = memory.account
    replaced = [
        old for old, new in ((before.who, account.who), (before.whom, account.whom)) if old and old != new
    ]
    for person in (None,) if memory.has_line else replaced:
        _retract_facts(keeper, memory, person)
    about = next((party for party in account.parties if party.id != keeper.owner), None)
    corrected = replace(
        with_reason(memory, reason),
        account=account,
        gist=gist,
        about=about,
        access=_reassigned(memory.access, account, replaced),
        corrected=True,
    )
    # A visit's end would not find it under another person.
    if about != memory.about and corrected.tier in ("working", "session"):
        corrected = into_recent(keeper, corrected)
    update(keeper, corrected)
    return corrected


def _reassigned(access: Access, account: Account, replaced: list[str]) -> Access:
    """A player who turns out to have had no part in something private is no longer told of it."""
    named = tuple(party.id for party in account.parties if party.type == "player")
    players = tuple(dict.fromkeys((*access.players, *named)))
    if not replaced or (access.privacy == "open" and not access.speech):
        return replace(access, players=players)
    told = (
        player
        for player in (access.players if access.only is None else access.only)
        if player not in replaced
    )
    return replace(access, players=players, only=tuple(dict.fromkeys((*told, *named))))


def forget(keeper: Keeper, memory: Memory, *, with_facts: bool) -> None:
    _drop_echoes(keeper, memory)
    if with_facts:
        _retract_facts(keeper, memory, None)
    _drop(keeper, memory.id)
    if (verdict := keeper.records.get(Verdict, memory.event or "")) and verdict.memory == memory.id:
        keeper.records.put(replace(verdict, forgotten=True))


def _drop(keeper: Keeper, memory_id: str) -> None:
    for record in (keeper.records.get(Memory, memory_id), keeper.records.get(Line, memory_id)):
        if record:
            keeper.records.drop(record)


def _retract_facts(keeper: Keeper, memory: Memory, about: str | None) -> None:
    if memory.event and memory.id == keeper.id_for(memory.event):
        for statement in facts.retract(keeper, memory.event, about):
            if (earlier := keeper.held(keeper.id_for(statement.event))) and earlier.status == "superseded":
                update(keeper, replace(earlier, status="active", resolved_at=None))


def lines_quoting(keeper: Keeper, memory: Memory) -> list[Line]:
    return [line for line in keeper.records.find(Line, Query(tags=(QUOTING,))) if memory.id in line.quotes]


def _drop_echoes(keeper: Keeper, memory: Memory) -> None:
    """Remove all that repeats a memory's content, or recall would find it again there."""
    for line in lines_quoting(keeper, memory):
        _drop(keeper, line.id)
    if memory.has_line and memory.about:
        said = set(keywords(memory.account.text or ""))
        for other in keeper.records.find(
            Memory, Query(subject=memory.about.id, tags=("session", "recent", SUMMARY))
        ):
            if other.digest and (digest := _without(other.digest, memory, said)) != other.digest:
                keeper.records.put(replace(other, digest=digest))


def _without(digest: Digest, line: Memory, said: set[str]) -> Digest:
    """A summary that covers a line no longer tells its theme."""
    tallies = tuple(
        replace(each, themes=tuple(counted for counted in each.themes if counted[0] != line.theme))
        if digest.first <= line.at <= digest.last
        else each
        for each in digest.tallies
    )
    return replace(digest, tallies=tallies, topics=tuple(each for each in digest.topics if each not in said))
