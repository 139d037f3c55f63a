"""Moving along an arc: a stage at a time by its conditions, or as the game says."""

from typing import Literal

from townsfolk.actors.dialogue.policy.circumstances import Circumstances
from townsfolk.actors.model.companion_definition import Stage
from townsfolk.actors.model.feed import StageOutput
from townsfolk.actors.model.messages import ReviewArcs, SetStage
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.safety.open_stages import Arrival, Course, Position, positions_of
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Reason


def review(turn: Turn, now: Circumstances) -> None:
    for position in positions_of(turn, now.bond.toward).values():
        if turn.records.get(Course, position.course.filing().key) is None:
            turn.records.put(position.course)
            _watch_the_time(turn, position)
        if not position.is_held_back:
            _review(turn, position, now)


def set_stage(turn: Turn, message: SetStage) -> None:
    """The caller has checked it. Naming today's stage declines the step that awaits confirmation."""
    position = positions_of(turn, message.player)[message.arc]
    place = position.arc.place_of(message.stage) or 0
    if place != position.place:
        _enter(turn, position, place, turn.reason("stage_set", arc=position.name, stage=message.stage))
    elif position.pending:
        _withdraw(turn, position, position.pending, "stage_declined")


def one_way_between(position: Position, place: int) -> Stage | None:
    """The first one-way stage that a move would enter, pass or leave backwards."""
    low, high = sorted((position.place, place))
    return next((stage for stage in position.arc.stages[low + 1 : high + 1] if stage.one_way), None)


def _review(turn: Turn, position: Position, now: Circumstances) -> None:
    course, back, ahead = position.course, position.stage.back_when, position.ahead
    onward, event = ahead.when if ahead else None, now.learned.event if now.learned else None
    if back and now.set_off(back, course.since):
        reason = turn.reason("stage_left", event, arc=position.name, stage=position.stage.id)
        _enter(turn, position, position.place - 1, reason)
    elif ahead is None or onward is None:
        return
    elif position.pending:
        if not now.still_meet(onward):
            _withdraw(turn, position, ahead, "stage_lapsed")
        elif onward.is_about_the_line and now.set_off(onward, course.since):
            turn.records.put(replace(course, unsaid="ask", answers=event))
    elif now.set_off(onward, course.since):
        answers = event if onward.is_about_the_line else None
        if not ahead.one_way:
            reason = turn.reason("stage_entered", event, arc=position.name, stage=ahead.id)
            _enter(turn, position, position.place + 1, reason, answers)
        elif onward.needs_an_event or not _was_lately_declined(turn, course):
            moves = course.moves + 1
            turn.records.put(replace(course, pending=ahead.id, moves=moves, unsaid="ask", answers=answers))
            reason = turn.reason("stage_pending", event, arc=position.name, stage=ahead.id)
            _announce(turn, course, ahead, "pending", reason)


def _was_lately_declined(npc: Npc, course: Course) -> bool:
    rest = npc.memory.player_time(npc.rules.companions.ask_again)
    return course.declined_at is not None and npc.now - course.declined_at < rest


def _enter(turn: Turn, position: Position, place: int, reason: Reason, answers: str | None = None) -> None:
    course, arc = position.course, position.arc
    stage, is_onward = arc.stages[place], place > position.place
    path = (
        *(each for each in course.path if 0 < each.place_in(arc) <= min(place, position.place)),
        *(
            Arrival(each.id, turn.now, reason, number if each.one_way else None)
            for number, each in enumerate(arc.stages)
            if position.place < number <= place
        ),
    )
    unsaid: Literal["opening"] | None = "opening" if is_onward and stage.opening else None
    course = Course(
        course.player, course.arc, turn.now, path, course.moves + 1, unsaid=unsaid, answers=answers
    )
    turn.records.put(course)
    _announce(turn, course, stage, "entered", reason)
    _watch_the_time(turn, position._replace(course=course, place=place))


def _withdraw(turn: Turn, position: Position, stage: Stage, code: str) -> None:
    course = position.course
    unsaid = None if course.unsaid == "ask" else course.unsaid
    turn.records.put(replace(course, pending=None, declined_at=turn.now, unsaid=unsaid))
    _announce(turn, course, stage, "withdrawn", turn.reason(code, arc=course.arc, stage=stage.id))


def _announce(
    turn: Turn,
    course: Course,
    stage: Stage,
    status: Literal["entered", "pending", "withdrawn"],
    reason: Reason,
) -> None:
    turn.outputs.append(
        StageOutput(
            at=turn.calendar.iso(turn.now),
            npc=turn.id,
            player=course.player,
            arc=course.arc,
            stage=stage.id,
            status=status,
            reason=reason,
        )
    )


def _watch_the_time(turn: Turn, position: Position) -> None:
    """A step that needs only time is taken when it is due, though nobody comes by."""
    course = position.course
    for trigger in (position.stage.back_when, position.ahead.when if position.ahead else None):
        if trigger and trigger.after and not trigger.needs_an_event:
            due = course.since + turn.memory.player_time(trigger.after)
            turn.send_later(due, ReviewArcs(course.player), course.player)
