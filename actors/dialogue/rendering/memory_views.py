"""Memories and lines as callers see them: worded from the NPC's side, with today's weight and clarity."""

from typing import Any

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.feelings import colour_of
from townsfolk.actors.model.views import (
    FactView,
    Hit,
    MemoryDetail,
    MemoryView,
    StatementView,
    SummaryView,
    TallyView,
)
from townsfolk.actors.model.wording.memories import memory_text, told
from townsfolk.memory.lifecycle.edits import lines_quoting
from townsfolk.memory.model.facts import Fact
from townsfolk.memory.model.memories import Clarity, Digest, Memory


def memory_view(npc: Npc, memory: Memory) -> MemoryView:
    """The true record, however blurred the memory is."""
    return MemoryView(**_fields(npc, memory))


def _fields(npc: Npc, memory: Memory) -> dict[str, Any]:
    account = memory.account
    return {
        "id": memory.id,
        "tier": memory.tier,
        "kind": account.kind,
        "text": memory_text(npc.teller, npc.calendar, memory),
        "who": account.who,
        "whom": account.whom,
        "at": npc.calendar.iso(memory.at),
        "event": memory.event,
        "cause": memory.cause,
        "place": account.place,
        "object": account.object,
        "privacy": memory.access.privacy,
        "source": memory.source,
        "scores": memory.scores,
        "importance": memory.importance,
        "weight": npc.memory.weight(memory),
        "clarity": npc.memory.clarity(memory),
        "locked": memory.locked,
        "corrected": memory.corrected,
        "mentions": memory.hold.mentions,
        "status": memory.status,
        "summary": _summary_view(npc, memory.digest) if memory.digest else None,
        "reasons": memory.reasons,
    }


def memory_detail(npc: Npc, memory: Memory) -> MemoryDetail:
    causes = tuple(MemoryView(**_held_fields(npc, cause)) for cause in npc.memory.causes(memory))
    quoting = tuple(line.words for line in lines_quoting(npc.memory, memory))
    return MemoryDetail(**_held_fields(npc, memory), causes=causes, quoted_in=quoting)


def hit(npc: Npc, memory: Memory, score: float, told_as: Clarity, cue: str = "") -> Hit:
    fields = _held_fields(npc, memory)
    if told_as != "clear":
        colour = colour_of(npc) if told_as == "fuzzy" else None
        fields |= {
            "text": told(npc.teller, npc.calendar, memory, told_as, colour, cue),
            "distorted": bool(colour),
        }
        fields |= {"place": None, "object": None, "summary": None, "reasons": ()}
    elif memory.has_line or memory.id in npc.lore:
        fields["text"] = memory.account.text
    return Hit(
        **fields,
        type="line" if memory.has_line else "lore" if memory.id in npc.lore else "memory",
        score=score,
    )


def fact_view(npc: Npc, fact: Fact) -> FactView:
    *history, latest = (
        StatementView(
            value=each.value,
            at=npc.calendar.iso(each.at),
            event=each.event,
            source=each.source,
            privacy=each.access.privacy,
        )
        for each in fact.history
    )
    return FactView(**dict(latest), about=fact.about, key=fact.key, history=tuple(history))


def _held_fields(npc: Npc, memory: Memory) -> dict[str, Any]:
    is_folded = memory.has_line and npc.records.get(Memory, memory.id) is None
    return _fields(npc, memory) | {"tier": "transcript" if is_folded else memory.tier}


def _summary_view(npc: Npc, digest: Digest) -> SummaryView:
    return SummaryView(
        span=digest.span,
        first=npc.calendar.iso(digest.first),
        last=npc.calendar.iso(digest.last),
        count=digest.count,
        tallies=tuple(
            TallyView(
                kind=each.account.kind,
                who=each.account.who,
                whom=each.account.whom,
                heard=each.heard,
                count=each.count,
            )
            for each in digest.tallies
        ),
        samples=digest.samples,
    )
