"""Memories and lines as callers see them: worded from the NPC's side, with today's weight and clarity."""

from townsfolk.actors.messages import Cue
from townsfolk.actors.npc import Npc
from townsfolk.actors.views import Hit, MemoryView, SummaryView, TallyView
from townsfolk.actors.wording.memories import memory_text, told
from townsfolk.memory.model import Clarity, Digest, Line, Memory, Source


def memory_view(npc: Npc, memory: Memory) -> MemoryView:
    """The true record, however blurred the memory is."""
    account = memory.account
    return MemoryView(
        id=memory.id,
        tier=memory.tier,
        kind=account.kind,
        text=memory_text(npc.teller, npc.calendar, memory),
        who=account.who,
        whom=account.whom,
        at=npc.calendar.iso(memory.at),
        event=memory.event,
        cause=memory.cause,
        place=account.place,
        object=account.object,
        privacy=memory.access.privacy,
        source=memory.source,
        scores=memory.scores,
        importance=memory.importance,
        weight=npc.memory.weight(memory),
        clarity=npc.memory.clarity(memory),
        locked=memory.locked,
        status=memory.status,
        summary=_summary_view(npc, memory.digest) if memory.digest else None,
        reasons=memory.reasons,
    )


def behind(npc: Npc, cue: Cue) -> Memory | None:
    """The memory that a cue points to. A line whose memory is folded stands in for it."""
    if memory := npc.records.get(Memory, cue.id):
        return memory
    line = npc.records.get(Line, cue.id) if cue.is_line else None
    if line is None:
        return None
    return Memory(
        id=line.id,
        tier="recent",
        account=line.account,
        gist=line.words,
        about=line.about,
        at=line.at,
        turn=line.turn,
        event=line.event,
        source=Source("lived" if npc.id in (line.account.who, line.account.whom) else "witnessed"),
        access=line.access,
        hold=line.hold,
        importance=line.importance,
    )


def hit(npc: Npc, memory: Memory, score: float, told_as: Clarity) -> Hit:
    fields = dict(memory_view(npc, memory))
    if told_as != "clear":
        fields |= {"text": told(npc.teller, npc.calendar, memory, told_as), "place": None, "object": None}
        fields |= {"summary": None, "reasons": ()}
    elif memory.has_line:
        fields["text"] = memory.account.text
    if npc.records.get(Memory, memory.id) is None:
        fields["tier"] = "transcript"
    return Hit(**fields, type="line" if memory.has_line else "memory", score=score)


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
