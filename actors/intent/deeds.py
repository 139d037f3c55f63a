"""A step as it is done: its event, its reason, and what that settles."""

from townsfolk.actors.intent.occasions import Prospect
from townsfolk.actors.intent.turning_points import end_want
from townsfolk.actors.model.feed import DeedOutput
from townsfolk.actors.model.fields import LONGEST_ID
from townsfolk.actors.model.messages import Claim, Event, Scene
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.steps import StepState, state_of
from townsfolk.actors.model.views import StepStatus
from townsfolk.actors.model.wording.narration import listed
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Account, Reason

DEED = "deed"
"""Opens the id of a step's event."""


def do(turn: Turn, prospect: Prospect, state: StepState, scene: Scene) -> None:
    step, deed, grounds = prospect.step, prospect.step.do, prospect.grounds
    target = turn.party_of(prospect.target) if prospect.target else None
    account = Account(
        deed.kind, turn.party, target, deed.text, deed.object, scene.place, unnoticed=step.is_unnoticed
    )
    witnesses = [each for each in scene.company if each != target]
    event = replace(
        turn.own_event(
            deed_id(turn.id, step.id, state.done + 1, turn.profile.earlier_lives),
            account,
            privacy=deed.privacy,
            others=witnesses,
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


def note_done(turn: Turn, prospect: Prospect, state: StepState, event: Event, reason: Reason) -> None:
    step, done = prospect.step, state.done + 1
    is_last = done >= step.times
    status: StepStatus = "done" if is_last else "waiting"
    turn.records.put(StepState(step.id, status, reason, done, event.id, turn.now + step.every))
    if is_last and step.meets_want:
        end_want(turn, prospect.want, "met", event, turn.teller.clause(event.account))


def deed_id(npc: str, step: str, time: int, earlier_lives: int = 0) -> str:
    """Readable, so that a scenario or a condition can name it; unless that would be ambiguous or too long."""
    if earlier_lives:
        return f"{DEED}:{fingerprint(npc, step, time, earlier_lives)}"
    readable = f"{DEED}:{npc}:{step}" + f":{time}" * (time > 1)
    is_usable = ":" not in npc + step and len(readable) <= LONGEST_ID
    return readable if is_usable else f"{DEED}:{fingerprint(npc, step, time)}"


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
