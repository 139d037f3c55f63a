"""The first time that each kind of thing passed between an NPC and a player. It outlasts folding."""

from typing import ClassVar

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.memory.base.records import Filing, Query, Record, position
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import SUMMARY, Line, Memory


@immutable
class First(Record):
    shelf: ClassVar[str] = "first"
    hot: ClassVar[bool] = True
    player: str
    memory: Memory

    def filing(self) -> Filing:
        return Filing(f"{self.player}/{self.memory.account.kind}", self.player)


def take_note(turn: Turn, learned: Memory) -> None:
    if learned.source.how == "lived" and learned.about and learned.about.type == "player":
        first = First(learned.about.id, replace(learned, reasons=(), cause=None))
        earlier = turn.records.get(First, first.filing().key)
        if earlier is None or learned.at < earlier.memory.at:
            turn.records.put(first)


def follow_edit(turn: Turn, before: Memory) -> None:
    first = turn.records.get(First, First(before.about.id, before).filing().key) if before.about else None
    if first and first.memory.id == before.id:
        turn.records.drop(first)
        if corrected := turn.memory.held(before.id):
            take_note(turn, corrected)


def firsts_with(npc: Npc, player: str, lines: list[Line]) -> list[Memory]:
    """Also from before the keepsake was switched on. One that has been folded since is not guessed at."""
    held = npc.records.find(Memory, Query(subject=player))
    noted = (each.memory for each in npc.records.find(First, Query(subject=player)))
    spoken = (line.as_memory(npc.id) for line in lines if line.account.who == player)
    firsts: dict[str, Memory] = {}
    for memory in sorted((*noted, *spoken, *held), key=position):
        if memory.source.how == "lived" and memory.account.kind != SUMMARY and not memory.hold.founding:
            firsts.setdefault(memory.account.kind, memory)
    for digest in (each.digest for each in held if each.digest):
        for account in (tally.account for tally in digest.tallies if not tally.heard):
            first = firsts.get(account.kind)
            if (
                first
                and not first.has_line
                and digest.last < first.at
                and npc.id in (account.who, account.whom)
            ):
                del firsts[account.kind]
    return list(firsts.values())
