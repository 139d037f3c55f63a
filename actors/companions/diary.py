"""Writing the diary: at local midnight, one entry for each day that has ended and had real contact."""

import logging
from datetime import date
from typing import ClassVar, Literal

from townsfolk.actors.companions.diary_outcomes import PROMISE, promises_settled, with_outcome
from townsfolk.actors.companions.diary_sample import Happened, sampled
from townsfolk.actors.dialogue.rendering.diary_mentions import SETTLING
from townsfolk.actors.model.companion_definition import Diary
from townsfolk.actors.model.feed import DiaryOutput
from townsfolk.actors.model.messages import DiaryReworded, Event, WriteDiary
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.diary import A_DAY, DiaryEntry, Passage, passages_of
from townsfolk.actors.safety.open_stages import silent_stage
from townsfolk.memory.base.records import Filing, Query, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import SPEECH, Hold, Memory, Verdict

Outcome = Literal["written", "no_contact"]

logger = logging.getLogger(__name__)


@immutable
class Run(Record):
    shelf: ClassVar[str] = "diary_run"
    at: int
    date: str
    outcome: Outcome
    used: int
    total: int

    def filing(self) -> Filing:
        return Filing(f"{self.at}/{self.date}", at=self.at)


@immutable
class Unwritten(Record):
    """A day on which the NPC learned of something."""

    shelf: ClassVar[str] = "diary_unwritten"
    hot: ClassVar[bool] = True
    date: str
    from_earlier: tuple[str, ...] = ()
    """Events of earlier days that it learned of on this one."""

    def filing(self) -> Filing:
        return Filing(self.date)


def take_note(turn: Turn, event: Event, learned: Memory) -> None:
    """A late report goes under its own day, unless that has been written. Hearsay goes under today."""
    happened = day = turn.calendar.date(event.at).isoformat()
    today = turn.calendar.date(turn.now).isoformat()
    if day != today and (learned.hearing or turn.records.get(DiaryEntry, day)):
        day = today
    unwritten = turn.records.get(Unwritten, day)
    if unwritten is None:
        turn.records.put(unwritten := Unwritten(day))
        _wake_at_midnight(turn)
    if day != happened:
        turn.records.put(replace(unwritten, from_earlier=(*unwritten.from_earlier, event.id)))


def resume(turn: Turn) -> None:
    """After a time out of play, in which its timers lapsed."""
    if turn.records.find(Unwritten):
        write(turn)
        _wake_at_midnight(turn)


def write(turn: Turn) -> None:
    today = turn.calendar.date(turn.now).isoformat()
    for unwritten in turn.records.find(Unwritten):
        if unwritten.date < today:
            turn.records.drop(unwritten)
            if turn.spec.companion.diary and not turn.records.get(DiaryEntry, unwritten.date):
                _write_day(turn, turn.spec.companion.diary, unwritten)


def reword(turn: Turn, message: DiaryReworded) -> None:
    """All or none: if one has gone since, the words of the others may repeat it."""
    passages = [turn.records.get(Passage, key) for key in message.words]
    for passage in filter(None, passages) if all(passages) else ():
        turn.records.put(replace(passage, words=message.words[passage.memory.id]))


def follow_edit(turn: Turn, before: Memory) -> None:
    memory = turn.memory.held(before.id)
    is_undone = memory is None or memory.account.parties != before.account.parties
    if is_undone and (settling := turn.records.get(Passage, before.id + SETTLING)):
        _rewrite(turn, settling, None)
    if passage := turn.records.get(Passage, before.id):
        _rewrite(turn, passage, memory)


def follow_secrecy(turn: Turn) -> None:
    """What it has come to keep quiet, or is free to tell again, is so in its diary too."""
    for memory in turn.records.drafted() if turn.spec.companion.diary else ():
        passage = turn.records.get(Passage, memory.id) if isinstance(memory, Memory) else None
        if isinstance(memory, Memory) and passage and passage.memory.access.only != memory.access.only:
            _rewrite(turn, passage, memory)


def _rewrite(turn: Turn, passage: Passage, memory: Memory | None) -> None:
    for other in passages_of(turn, passage.date):
        turn.records.put(replace(other, words=None))
    if memory:
        # A passage tells how things stood on its own day.
        written = replace(_as_written(memory), status=passage.memory.status)
        turn.records.put(replace(passage, memory=written, words=None))
    else:
        turn.records.drop(passage)


def _wake_at_midnight(turn: Turn) -> None:
    turn.send_later(turn.calendar.midnight(turn.calendar.date(turn.now) + A_DAY), WriteDiary(), "")


def _write_day(turn: Turn, diary: Diary, unwritten: Unwritten) -> None:
    day = date.fromisoformat(unwritten.date)
    start, end = turn.calendar.midnight(day), turn.calendar.midnight(day + A_DAY)
    things = [
        each
        for each in _learned(turn, unwritten, start, end)
        if each.memory.account.kind not in diary.exclude
    ]
    has_contact = any(_is_contact(turn, each.memory) for each in things)
    chosen = sampled(turn, things) if has_contact else []
    used, total = sum(each.times for each in chosen), len(things)
    outcome: Outcome = "written" if has_contact else "no_contact"
    turn.records.put(Run(turn.now, unwritten.date, outcome, used, total))
    logger.debug("Diary of %r for %s: %s, %d of %d events", turn.id, unwritten.date, outcome, used, total)
    if has_contact:
        turn.records.put(DiaryEntry(unwritten.date, start, turn.now, used, total))
        settled = () if PROMISE in diary.exclude else promises_settled(turn, start, end)
        for at, memory, times in (*chosen, *settled):
            turn.records.put(Passage(unwritten.date, at, with_outcome(turn, _as_written(memory)), times))
        turn.outputs.append(DiaryOutput(at=turn.calendar.iso(turn.now), npc=turn.id, date=unwritten.date))


def _learned(npc: Npc, unwritten: Unwritten, start: int, end: int) -> list[Happened]:
    """From the verdicts, since the day's small things may have been folded by now."""
    of_the_day = npc.records.find(Verdict, Query(since=start, until=end))
    earlier = filter(
        None, (npc.records.get(Verdict, event) for event in dict.fromkeys(unwritten.from_earlier))
    )
    things = []
    for verdict in (*earlier, *of_the_day):
        at = verdict.hearing.at if verdict.hearing else verdict.at
        memory = npc.memory.held(verdict.memory) or _folded(verdict)
        is_left_out = verdict.forgotten or memory.hold.founding or npc.records.get(Passage, memory.id)
        if at < end and not is_left_out:
            things.append(Happened(at if at >= start else end - 1, _as_written(memory)))
    return things


def _is_contact(npc: Npc, memory: Memory) -> bool:
    """With a player, anything; with anyone else, more than routine; as hearsay, only what will last."""
    is_to_the_room = memory.account.kind == SPEECH and memory.has_line and memory.account.target is None
    if memory.source.how == "heard":
        return memory.tier == "long_term"
    is_direct = memory.source.how == "lived" or is_to_the_room
    if is_direct and memory.about and memory.about.type == "player":
        return silent_stage(npc, memory.about.id) is None
    return not is_routine(npc.memory, memory)


def _as_written(memory: Memory) -> Memory:
    tier = memory.tier if memory.tier == "long_term" else "recent"
    return replace(memory, tier=tier, reasons=(), cause=None)


def _folded(verdict: Verdict) -> Memory:
    return Memory(
        id=verdict.memory,
        tier="recent",
        account=verdict.account,
        gist="",
        about=verdict.about,
        at=verdict.at,
        turn=verdict.turn,
        event=verdict.event,
        source=verdict.source,
        access=verdict.access,
        hold=Hold(verdict.at),
        scores=verdict.scores,
        importance=verdict.importance,
    )
