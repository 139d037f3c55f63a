"""An NPC's own steps, from being ready to being done. Only a step that is ready has a timer."""

from datetime import time

from townsfolk.actors.intent import deeds, scruples
from townsfolk.actors.intent.occasions import Prospect, prospect_of, prospects
from townsfolk.actors.model.feed import StepOutput
from townsfolk.actors.model.messages import Scene, SettleStep, TryStep
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.plan_definition import PlanStep
from townsfolk.actors.model.schedule import next_change
from townsfolk.actors.model.state.steps import StepState, state_of
from townsfolk.actors.model.views import StepStatus
from townsfolk.memory.base.units import DAY, fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Reason


def review(turn: Turn, *, afresh: bool, in_full: bool) -> None:
    """After each message. `afresh` sets its timers anew, and `in_full` looks at steps that seem untouched."""
    if not (afresh or turn.spec.intent.plans):
        return
    changes = turn.records.drafted()
    defined = {step.id for _, step in turn.spec.intent.steps()}
    for state in turn.records.find(StepState) if afresh else ():
        if state.step not in defined and state.status == "pending":
            turn.records.put(replace(state, status="waiting", reason=None, target=None))
    for prospect in prospects(turn):
        step, state = prospect.step, state_of(turn, prospect.step.id)
        if step.quest or state.done >= step.times or state.status == "refused":
            continue
        if afresh or in_full or prospect.may_have_changed(changes):
            _review(turn, prospect, state, afresh=afresh)


def _review(turn: Turn, prospect: Prospect, state: StepState, *, afresh: bool) -> None:
    step, idle = prospect.step, replace(state, next_try=None, has_resolved=False)
    if step.do.kind not in turn.rules.kinds:
        return
    if why := prospect.waits_for():
        if state.status == "pending":
            _announce(turn, prospect, "waiting", why, state.target)
        if state.status != "waiting":
            turn.records.put(replace(idle, status="waiting", reason=None, ready_at=None, target=None))
    elif why := scruples.for_good(prospect):
        _hold_back(turn, prospect, idle, why)
    elif state.status == "pending":
        if not step.confirm or (state.target, state.asked) != (prospect.target, _mark_of(step)):
            _announce(turn, prospect, "waiting", prospect.reason("step_changed"), state.target)
            _try_at(turn, prospect, replace(idle, status="ready", reason=None, target=None), turn.now)
    elif state.next_try is None or state.next_try < turn.now or afresh:
        ready_at = min(turn.now, state.ready_at or turn.now)
        ready = replace(idle, status="ready", reason=None, ready_at=ready_at, target=None)
        _try_at(turn, prospect, ready, max(ready_at + step.delay, state.not_before))


def look_again(turn: Turn) -> None:
    """A moment that it has chosen stands: the company is looked at then."""
    for prospect in prospects(turn):
        state = state_of(turn, prospect.step.id)
        if state.next_try is not None and state.ready_at is not None and not state.has_resolved:
            due = max(state.ready_at + prospect.step.delay, state.not_before, turn.now + 1)
            if due < state.next_try:
                _try_at(turn, prospect, state, due)


def attempt(turn: Turn, message: TryStep, *, is_fit: bool) -> None:
    """A look for a chance, or the moment that it chose. `is_fit` is false for a deed that breaks a taboo."""
    prospect, state, scene = prospect_of(turn, message.step), state_of(turn, message.step), message.scene
    if prospect is None or scene is None or state.next_try != turn.now or prospect.step.quest:
        return
    if prospect.step.do.kind not in turn.rules.kinds:
        return
    step, until, has_resolved = prospect.step, _next_look(prospect, scene), state.has_resolved
    state = replace(state, next_try=None, has_resolved=False)
    if prospect.waits_for() or prospect.people != message.people:
        _review(turn, prospect, state, afresh=True)
    elif why := scruples.hindrance(prospect, scene, is_fit=is_fit):
        _try_at(turn, prospect, _hold_back(turn, prospect, state, why), until)
    elif not prospect.fits(scene) or not _is_in_the_mood(prospect):
        _try_at(turn, prospect, state, until)
    elif not has_resolved:
        wait = min(until - turn.now - 1, _hesitation(prospect)) * turn.draw("hesitate", step.id, turn.now)
        _try_at(turn, prospect, replace(state, status="ready", has_resolved=True), turn.now + int(wait))
    elif step.confirm:
        why = prospect.reason("step_pending")
        turn.records.put(
            replace(state, status="pending", reason=why, target=prospect.target, asked=_mark_of(step))
        )
        _announce(turn, prospect, "pending", why, prospect.target, scene.place)
    else:
        deeds.do(turn, prospect, state, scene)


def settle(turn: Turn, message: SettleStep) -> None:
    """The caller has checked that it awaits this."""
    prospect, state = prospect_of(turn, message.step), state_of(turn, message.step)
    assert prospect, "a step that is pending is defined"
    if message.allow:
        if why := prospect.waits_for() or scruples.impossibility(prospect, message.scene):
            _announce(turn, prospect, "waiting", why, state.target)
            turn.records.put(replace(state, status="waiting", reason=None, target=None))
        else:
            deeds.do(turn, prospect, state, message.scene)
        return
    why = prospect.reason("step_refused" if message.retry_in is None else "step_put_off")
    _announce(turn, prospect, "refused", why, state.target)
    state = replace(state, status="refused", reason=why, target=None)
    if message.retry_in is not None:
        state = replace(state, status="ready", not_before=turn.now + message.retry_in)
    turn.records.put(state)


def _mark_of(step: PlanStep) -> str:
    return fingerprint(step.do.model_dump_json(), step.unnoticed)


def _hesitation(prospect: Prospect) -> int:
    """A player keeps no schedule, and may be gone in a moment."""
    npc, rules = prospect.npc, prospect.npc.rules.plans
    awaited = (who for part in prospect.step.when.required() for who in part.beside)
    is_for_a_player = any(
        (party := npc.party_of(prospect.person(who) or "")) and party.type == "player" for who in awaited
    )
    return min(rules.hesitation, rules.haste) if is_for_a_player else rules.hesitation


def _is_in_the_mood(prospect: Prospect) -> bool:
    npc, head = prospect.npc, prospect.npc.head
    is_tired = head.deed_day == npc.today and head.deeds >= npc.rules.plans.daily_deeds
    return not is_tired and npc.draw("chance", prospect.step.id, npc.today) < prospect.step.chance


def _next_look(prospect: Prospect, scene: Scene) -> int:
    npc, parts = prospect.npc, [each for _, each in prospect.step.when.nested()]
    hours = (*npc.spec.schedule, *(each.hours for each in parts if each.hours))
    midnight = npc.calendar.next_reaching(npc.now + 1, time())
    return min(scene.until, next_change(hours, npc.calendar, npc.now), midnight, npc.now + DAY)


def _try_at(turn: Turn, prospect: Prospect, state: StepState, due: int) -> None:
    step = prospect.step
    due = turn.send_later(due, TryStep(step.id, prospect.people, step.do.place), step.id)
    turn.records.put(replace(state, next_try=due))


def _hold_back(turn: Turn, prospect: Prospect, state: StepState, why: Reason) -> StepState:
    """The feed is told once for each cause."""
    if state.status != "held_back" or not state.reason or state.reason.code != why.code:
        _announce(turn, prospect, "held_back", why, prospect.target)
    held = replace(state, status="held_back", reason=why, target=None)
    if held != state_of(turn, state.step):
        turn.records.put(held)
    return held


def _announce(
    turn: Turn,
    prospect: Prospect,
    status: StepStatus,
    why: Reason,
    target: str | None,
    place: str | None = None,
) -> None:
    deed = prospect.step.do
    turn.outputs.append(
        StepOutput(
            at=turn.calendar.iso(turn.now),
            npc=turn.id,
            want=prospect.want,
            step=prospect.step.id,
            reason=why,
            kind=deed.kind,
            target=target,
            object=deed.object,
            place=deed.place or place,
            status=status,
        )
    )
