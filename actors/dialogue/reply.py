"""When an NPC answers: now, later with everything that has been waiting, or not at all."""

from typing import ClassVar, Literal

from townsfolk.actors.dialogue.policy.heard import Heard, heard_from
from townsfolk.actors.dialogue.rendering.compose import Delay, compose
from townsfolk.actors.dialogue.utterance import count_reply, reply_id, utter
from townsfolk.actors.model.feed import ReplyOutput
from townsfolk.actors.model.messages import Ask, Event, ReplyDue
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.schedule import busy_with, free_at
from townsfolk.actors.model.state.feelings import spirits
from townsfolk.actors.model.state.thread import dealings_with
from townsfolk.actors.model.views import Reply
from townsfolk.actors.relationships.bonds import bond_now, has_grudge
from townsfolk.actors.safety.care import may_not_wait, need_of
from townsfolk.actors.safety.open_stages import silent_stage
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import Party, Reason


@immutable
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


def answer(turn: Turn, event: Event, ask: Ask, judged: str) -> None:
    player, heard = event.account.actor, heard_from(turn, event, ask, judged)
    assert player, "a line has a speaker"
    reading = heard.reading
    need = need_of(turn, player.id, reading)
    # An answer to danger is not mixed with the answers to lines that were waiting.
    is_alone = reading.is_alarming or need == "danger"
    waiting = None if is_alone else turn.records.get(Waiting, player.id)
    lines = (*waiting.lines, heard) if waiting else (heard,)
    is_pressing = may_not_wait(turn, player.id, reading)
    # Distress never waits, and nor do last words or a queue that is full.
    may_wait = (
        not (is_pressing or silent_stage(turn, player.id)) and len(lines) <= turn.rules.reply.most_waiting
    )
    reason = None if is_pressing else _has_no_more_to_say(turn, player.id)
    if not reason and may_wait and waiting is None and _keeps_silent(turn, player, heard):
        reason = turn.reason("silence", event.id, name=player.name)
    if reason:
        turn.reply = _unspoken(
            turn, Waiting(player, turn.now, Delay(turn.now), reason, (heard,)), "silent", reason
        )
    elif may_wait and (waiting := waiting or _put_off(turn, player, event.id)) and waiting.due > turn.now:
        waiting = replace(waiting, lines=lines)
        turn.records.put(waiting)
        turn.reply = _unspoken(turn, waiting, "later", waiting.reason)
    else:
        if waiting:
            turn.records.drop(waiting)
        turn.reply = _speak(turn, player, lines, None)


def answer_waiting(turn: Turn, player: str) -> None:
    waiting = turn.records.get(Waiting, player)
    if waiting is None or waiting.due > turn.now:
        return
    if why := _has_no_more_to_say(turn, player):
        _leave_unanswered(turn, waiting, why)
    else:
        turn.records.drop(waiting)
        _speak(turn, waiting.player, waiting.lines, waiting)


def fall_silent(turn: Turn, why: Reason) -> None:
    for waiting in turn.records.find(Waiting):
        _leave_unanswered(turn, waiting, why)


def _leave_unanswered(turn: Turn, waiting: Waiting, why: Reason) -> None:
    """A game that was promised a late reply must hear that none will come."""
    turn.records.drop(waiting)
    reply = _unspoken(turn, waiting, "silent", why)
    turn.outputs.append(ReplyOutput(**dict(reply), at=turn.calendar.iso(turn.now)))


def _has_no_more_to_say(turn: Turn, player: str) -> Reason | None:
    position = silent_stage(turn, player)
    if position is None or position.course.unsaid:
        return None
    return turn.reason("stage_silent", arc=position.name, stage=position.stage.id)


def _unspoken(turn: Turn, waiting: Waiting, status: Literal["later", "silent"], reason: Reason) -> Reply:
    return Reply(
        id=reply_id(turn.id, waiting.lines[0].event),
        npc=turn.id,
        player=waiting.player.id,
        in_reply_to=waiting.lines[-1].event,
        answers=tuple(line.event for line in waiting.lines),
        status=status,
        due=turn.calendar.iso(waiting.due) if status == "later" else None,
        reasons=(reason,),
    )


def _keeps_silent(turn: Turn, player: Party, heard: Heard) -> bool:
    """Only out of a grudge, likelier when low, and never at an apology."""
    rules, dealings = turn.rules.reply, dealings_with(turn, player.id)
    cooldown = turn.memory.player_time(rules.silence_cooldown)
    if dealings.was_silent or (dealings.silent_at is not None and turn.now - dealings.silent_at < cooldown):
        return False
    if "apology" in heard.reading.acts or not has_grudge(turn, bond_now(turn, player.id)):
        return False
    if turn.draw("silence", heard.event) >= rules.silence_chance * (1 - spirits(turn)):
        return False
    turn.records.put(replace(dealings, was_silent=True, silent_at=turn.now))
    count_reply(turn, None)
    return True


def _put_off(turn: Turn, player: Party, event: str) -> Waiting | None:
    rules = turn.rules.reply
    if slot := busy_with(turn.spec, turn.calendar, turn.now):
        due, delay = turn.now, Delay(turn.now, activity=slot.activity)
        reason = turn.reason("busy", event, until=f"{slot.end:%H:%M}")
    elif rules.grudge_delay and has_grudge(turn, bond_now(turn, player.id)):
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
        **dict(composition.speech(*([waited.reason] if waited else []))),
        id=reply_id(turn.id, lines[0].event),
        npc=turn.id,
        player=player.id,
        in_reply_to=lines[-1].event,
        answers=tuple(line.event for line in lines),
        status="later" if waited else "now",
        due=turn.calendar.iso(waited.due) if waited else None,
    )
    output = ReplyOutput(**dict(reply), at=turn.calendar.iso(turn.now))
    utter(turn, player, output, composition, lines[-1].event, lines[-1].turn + 1)
    count_reply(turn, reply.stance)
    return reply
