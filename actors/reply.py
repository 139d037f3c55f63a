"""When an NPC answers: now, or later with everything that has been waiting."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from townsfolk.actors.appraisal import touched
from townsfolk.actors.bonds import bond_now, hurt_by
from townsfolk.actors.messages import Ask, Event, ReplyDue
from townsfolk.actors.npc import Turn
from townsfolk.actors.schedule import busy_with, free_at
from townsfolk.actors.speech.reading import Reading
from townsfolk.actors.stance import Heard
from townsfolk.actors.views import Reply, ReplyOutput
from townsfolk.actors.voice.compose import Composition, Delay, compose
from townsfolk.memory.model import SPEECH, Access, Account, Hold, Line, Memory, Party, Reason, Source
from townsfolk.memory.records import Filing, Record
from townsfolk.memory.tiers import Visit, admit
from townsfolk.memory.units import fingerprint


@dataclass(frozen=True, slots=True)
class Waiting(Record):
    """One player's lines that the NPC has put off answering."""

    shelf: ClassVar[str] = "waiting"

    player: Party
    due: int
    delay: Delay
    reason: Reason
    lines: tuple[Heard, ...] = ()

    def filing(self) -> Filing:
        return Filing(self.player.id, self.player.id)


def reply_id(npc: str, first_event: str) -> str:
    return "r-" + fingerprint(npc, first_event)


def answer(turn: Turn, event: Event, ask: Ask) -> None:
    player, reading = event.account.actor, event.reading or Reading()
    assert player, "a line has a speaker"
    mode = ask.mode or turn.rules.memory_mode
    heard = Heard(
        event.id, event.turn, event.account.text or "", reading, touched(turn, event), ask.cues, mode
    )
    waiting = turn.records.get(Waiting, player.id)
    lines = (*waiting.lines, heard) if waiting else (heard,)
    # Distress never waits, and nor does a queue that is full.
    may_wait = "distress" not in reading.acts and len(lines) <= turn.rules.reply.most_waiting
    if may_wait and (waiting := waiting or _put_off(turn, player, event.id)) and waiting.due > turn.now:
        waiting = replace(waiting, lines=lines)
        turn.records.put(waiting)
        turn.reply = _unspoken(turn, waiting, "later", waiting.reason)
        return
    if waiting:
        turn.records.drop(waiting)
    turn.reply = _speak(turn, player, lines, None)


def answer_waiting(turn: Turn, player: str) -> None:
    waiting = turn.records.get(Waiting, player)
    if waiting and waiting.due <= turn.now:
        turn.records.drop(waiting)
        _speak(turn, waiting.player, waiting.lines, waiting)


def fall_silent(turn: Turn, death: str) -> None:
    """A game that was promised a late reply must hear that none will come."""
    for waiting in turn.records.find(Waiting):
        turn.records.drop(waiting)
        reply = _unspoken(turn, waiting, "silent", turn.reason("died", death))
        turn.outputs.append(ReplyOutput(**dict(reply), at=turn.calendar.iso(turn.now), npc=turn.id))


def _unspoken(turn: Turn, waiting: Waiting, status: Literal["later", "silent"], reason: Reason) -> Reply:
    return Reply(
        id=reply_id(turn.id, waiting.lines[0].event),
        player=waiting.player.id,
        in_reply_to=waiting.lines[-1].event,
        answers=tuple(line.event for line in waiting.lines),
        status=status,
        due=turn.calendar.iso(waiting.due) if status == "later" else None,
        reasons=(reason,),
    )


def _put_off(turn: Turn, player: Party, event: str) -> Waiting | None:
    rules = turn.rules.reply
    if slot := busy_with(turn.spec, turn.calendar, turn.now):
        due, delay = turn.now, Delay(turn.now, activity=slot.activity)
        reason = turn.reason("busy", event, until=f"{slot.end:%H:%M}")
    elif rules.grudge_delay and hurt_by(turn, bond_now(turn, player.id)) >= max(rules.grudge, 1):
        wait = turn.memory.player_time(rules.grudge_delay) * (0.5 + turn.draw("grudge", event))
        due, delay = turn.now + int(wait), Delay(turn.now, grudge=True)
        reason = turn.reason("grudge", event, name=player.name)
    else:
        return None
    due = turn.send_later(free_at(turn.spec, turn.calendar, due), ReplyDue(player.id), player.id)
    return Waiting(player, due, delay, reason)


def _speak(turn: Turn, player: Party, lines: tuple[Heard, ...], waited: Waiting | None) -> Reply:
    composition = compose(turn, player, lines, waited.delay if waited else None)
    reply = Reply(
        id=reply_id(turn.id, lines[0].event),
        player=player.id,
        in_reply_to=lines[-1].event,
        answers=tuple(line.event for line in lines),
        status="later" if waited else "now",
        due=turn.calendar.iso(waited.due) if waited else None,
        stance=composition.stance,
        lines=tuple(composition.lines),
        recalled=tuple(composition.recalled),
        telling=composition.telling,
        reasons=(*([waited.reason] if waited else []), *composition.reasons),
    )
    _remember_own_words(turn, player, lines[-1], composition)
    turn.outputs.append(ReplyOutput(**dict(reply), at=turn.calendar.iso(turn.now), npc=turn.id))
    return reply


def _remember_own_words(turn: Turn, player: Party, answered: Heard, composition: Composition) -> None:
    """They carry no importance, so that what was recalled is never stored again as news."""
    words = turn.teller.joined(line.text for line in composition.lines)
    stems_from = tuple(sorted({player.id, *composition.players}))
    memory = Memory(
        id=turn.memory.id_for(answered.event, "reply"),
        tier="working",
        account=Account(SPEECH, turn.party, player, words),
        gist="",
        about=player,
        at=turn.now,
        turn=answered.turn + 1,
        event=answered.event,
        source=Source("lived"),
        access=Access("sealed", stems_from, speech=True, only=(player.id,)),
        hold=Hold(turn.now),
        reasons=(turn.reason("own_words", answered.event),),
    )
    admit(turn.memory, memory, turn.records.get(Visit, player.id))
    turn.records.put(Line.of(memory, voiced=True, quotes=tuple(composition.quotes)))
