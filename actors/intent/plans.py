"""An NPC's own steps, from being ready to being done. Only a step that is ready has a timer."""

from dataclasses import replace
from datetime import time

from townsfolk.actors.intent import scruples
from townsfolk.actors.intent.occasions import Prospect, prospect_of, prospects
from townsfolk.actors.intent.turning_points import end_want
from townsfolk.actors.model.feed import DeedOutput, StepOutput
from townsfolk.actors.model.fields import LONGEST_ID
from townsfolk.actors.model.messages import Claim, Event, Scene, SettleStep, TryStep
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.plan_definition import PlanStep
from townsfolk.actors.model.schedule import next_change
from townsfolk.actors.model.state.steps import Errand, StepState, state_of
from townsfolk.actors.model.state.wants import story_of
from townsfolk.actors.model.views import StepStatus, StepView
from townsfolk.actors.model.wording.narration import listed
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.units import DAY, fingerprint
from townsfolk.memory.model.memories import Account, Reason

DEED = "deed"
"""Opens the id of a step's event."""


def review(turn: Turn, *, afresh: bool, in_full: bool) -> None:
    """After each message. `afresh` sets its timers anew, and `in_full` looks at steps that seem untouched."""
    changes = turn.records.drafted() if turn.spec.intent.plans else []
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
    elif why := _hindrance(prospect, scene, is_fit=is_fit):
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
        _do(turn, prospect, state, scene)


def settle(turn: Turn, message: SettleStep) -> None:
    """The caller has checked that it awaits this."""
    prospect, state = prospect_of(turn, message.step), state_of(turn, message.step)
    assert prospect, "a step that is pending is defined"
    if message.allow:
        if why := prospect.waits_for() or _impossibility(prospect, message.scene):
            _announce(turn, prospect, "waiting", why, state.target)
            turn.records.put(replace(state, status="waiting", reason=None, target=None))
        else:
            _do(turn, prospect, state, message.scene)
        return
    why = prospect.reason("step_refused" if message.retry_in is None else "step_put_off")
    _announce(turn, prospect, "refused", why, state.target)
    state = replace(state, status="refused", reason=why, target=None)
    if message.retry_in is not None:
        state = replace(state, status="ready", not_before=turn.now + message.retry_in)
    turn.records.put(state)


def note_done(turn: Turn, prospect: Prospect, state: StepState, event: Event, reason: Reason) -> None:
    step, done = prospect.step, state.done + 1
    is_last = done >= step.times
    status: StepStatus = "done" if is_last else "waiting"
    turn.records.put(StepState(step.id, status, reason, done, event.id, turn.now + step.every))
    if is_last and step.meets_want:
        end_want(turn, prospect.want, "met", event, turn.teller.clause(event.account))


def step_views(npc: Npc) -> list[StepView]:
    errands, ended = npc.records.find(Errand), {change.want for change in story_of(npc)}

    def view(prospect: Prospect) -> StepView:
        step, state = prospect.step, state_of(npc, prospect.step.id)
        status, reason = state.status, state.reason
        if state.done >= step.times:
            status = "done"
        elif status != "refused":
            waits = None if step.quest and prospect.want not in ended else prospect.waits_for()
            status = "dropped" if prospect.want in ended else "waiting" if step.quest else status
            reason = waits or (reason if status in ("held_back", "pending") else None)
        return StepView(
            id=step.id,
            want=prospect.want,
            status=status,
            done=state.done,
            event=state.event,
            next_try=None if state.next_try is None else npc.calendar.iso(state.next_try),
            reason=reason or prospect.reason("step_to_ask" if step.quest else "step_ready"),
            players={each.player: each.status for each in errands if each.step == step.id},
        )

    return list(map(view, prospects(npc)))


def deed_id(npc: str, step: str, time: int) -> str:
    """Readable, so that a scenario or a condition can name it; unless that would be ambiguous or too long."""
    readable = f"{DEED}:{npc}:{step}" + f":{time}" * (time > 1)
    is_usable = ":" not in npc + step and len(readable) <= LONGEST_ID
    return readable if is_usable else f"{DEED}:{fingerprint(npc, step, time)}"


def _mark_of(step: PlanStep) -> str:
    return fingerprint(step.do.model_dump_json(), step.unnoticed)


def _impossibility(prospect: Prospect, scene: Scene) -> Reason | None:
    npc, step, target = prospect.npc, prospect.step, prospect.target
    if target and npc.party_of(target) is None:
        return prospect.reason("step_no_target", name=target)
    needs_life = not step.is_unnoticed or npc.rules.kinds[step.do.kind].effect == "death"
    if target and target in scene.gone and needs_life:
        return prospect.reason("step_gone", name=npc.name_of(target))
    return None


def _hindrance(prospect: Prospect, scene: Scene, *, is_fit: bool) -> Reason | None:
    if not is_fit:
        return prospect.reason("step_unfit")
    return _impossibility(prospect, scene) or (
        scruples.for_now(prospect, scene) if prospect.fits(scene) else None
    )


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


def _do(turn: Turn, prospect: Prospect, state: StepState, scene: Scene) -> None:
    step, deed, grounds = prospect.step, prospect.step.do, prospect.grounds
    target = turn.party_of(prospect.target) if prospect.target else None
    account = Account(
        deed.kind, turn.party, target, deed.text, deed.object, scene.place, unnoticed=step.is_unnoticed
    )
    witnesses = [each for each in scene.company if each != target]
    event = replace(
        turn.own_event(
            deed_id(turn.id, step.id, state.done + 1), account, privacy=deed.privacy, others=witnesses
        ),
        intensity=deed.intensity,
        cause=grounds.event if grounds else next((state_of(turn, each).event for each in step.after), None),
        claims=tuple(Claim(fact.about, fact.key, fact.value) for fact in deed.facts),
    )
    reason, head = _motive(prospect, scene), turn.head
    turn.deeds.append(event)
    turn.records.put(replace(head, deed_day=turn.today, deeds=head.deeds * (head.deed_day == turn.today) + 1))
    turn.outputs.append(
        DeedOutput(
            at=turn.calendar.iso(turn.now),
            npc=turn.id,
            want=prospect.want,
            step=step.id,
            reason=reason,
            kind=deed.kind,
            target=account.whom,
            object=deed.object,
            place=scene.place,
            event=event.id,
            text=replace(turn.teller, speaker=None).sentence(account),
            unnoticed=account.unnoticed,
            witnesses=tuple(each.id for each in witnesses),
        )
    )
    note_done(turn, prospect, state, event, reason)


def _motive(prospect: Prospect, scene: Scene) -> Reason:
    npc, step, grounds = prospect.npc, prospect.step, prospect.grounds
    there = {each.id for each in scene.company}
    wished_away = (who for part in step.when.required() for who in part.without)
    away = [npc.name_of(who) for who in wished_away if who not in there and npc.party_of(who)]
    is_alone = any(part.alone for part in step.when.required()) and there <= {prospect.target}
    parts = {
        "follows": listed(npc.teller, step.after),
        "goes_by": grounds and npc.teller.learned(grounds.account, grounds.source),
        "away": listed(npc.teller, away),
        "alone": is_alone,
        "allowed": step.confirm,
    }
    reason = prospect.reason("step_done", grounds.event if grounds else None)
    texts = (phrase(npc.language, f"motive.{form}", what=what) for form, what in parts.items() if what)
    return replace(reason, text=npc.teller.word("semicolon").join((reason.text, *texts)))
