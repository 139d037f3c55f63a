"""Promises made to or by an NPC, from their making to their settling."""

from typing import ClassVar

from townsfolk.actors.model.feed import PromiseOutput
from townsfolk.actors.model.messages import Event, PromiseDue
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.reading import Pledge
from townsfolk.actors.model.state import agenda
from townsfolk.actors.model.state.bond import SHORT_AT, stored_bond
from townsfolk.actors.model.views import PromiseStatus, PromiseView
from townsfolk.actors.perception import habits
from townsfolk.actors.relationships.bonds import change_bond, settle
from townsfolk.memory.base.records import Filing, Query, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.edits import mark
from townsfolk.memory.model.memories import Account, Reason

_OUTCOMES: dict[str | None, PromiseStatus] = {"kept": "kept", "released": "released", "excused": "excused"}


@immutable
class Silence:
    events: tuple[str, ...]
    paid: bool
    told: str | None = None
    """To whom it broke its word."""
    reason: Reason | None = None


@immutable
class Promise(Record):
    shelf: ClassVar[str] = "promise"

    id: str
    account: Account
    other: str
    """The side that is not this NPC."""
    at: int
    turn: int
    due: int | None
    status: PromiseStatus = "open"
    binding: bool = True
    """False for one made at intensity 0, which moves no bond either way."""
    trust_lost: float = 0.0
    """What breaking it cost, which an excuse gives back."""
    pledge: Pledge | None = None
    """Set for one that was made in speech."""
    not_before: int = 0
    """For a promise to come back, the start of the first day that it names."""
    silence: Silence | None = None
    """For a promise to keep something quiet."""

    def filing(self) -> Filing:
        return Filing(self.id, self.other, self.status, self.at, self.turn)


def open_promises(npc: Npc, other: str) -> list[Promise]:
    return npc.records.find(Promise, Query(subject=other, tags=("open",)))


def promise_view(npc: Npc, promise: Promise) -> PromiseView:
    return PromiseView(
        id=promise.id,
        by=promise.account.who or "",
        to=promise.account.whom or "",
        text=npc.teller.sentence(promise.account),
        due=None if promise.due is None else npc.calendar.iso(promise.due),
        status=promise.status,
        spoken=promise.pledge,
        is_silence=promise.silence is not None,
    )


def make(turn: Turn, promise: Promise) -> None:
    _store(turn, promise, turn.reason("promise_made", promise.id))
    if promise.due is not None:
        turn.send_later(promise.due + 1, PromiseDue(promise.id), promise.id)


def conclude(
    turn: Turn, promise: Promise, status: PromiseStatus, reason: Reason, trust_lost: float = 0.0
) -> None:
    _store(turn, replace(promise, status=status, trust_lost=round(trust_lost, 2)), reason)
    _mark(turn, promise.id, status, reason)
    agenda.strike(turn, promise.other, promise.id)
    if promise.account.whom != turn.id or not promise.binding:
        return
    # Keeping one's word walks a letdown back, and an excuse undoes it.
    bond = stored_bond(turn, promise.other)
    if status == "broken":
        turn.records.put(replace(bond, stood_up=min(bond.stood_up + 1, SHORT_AT + 1), stood_up_at=turn.now))
    elif bond.stood_up and (promise.status, status) in (("open", "kept"), ("broken", "excused")):
        turn.records.put(replace(bond, stood_up=bond.stood_up - 1))
        agenda.strike(turn, promise.other)


def take_in(turn: Turn, event: Event) -> bool:
    """Make or settle a promise. False when that earns nothing: it was kept too late, or settled before."""
    account, effect = event.account, turn.kind_of(event).effect
    if effect == "promise" and turn.id in (account.who, account.whom):
        other = next(party.id for party in account.parties if party.id != turn.id)
        make(
            turn,
            Promise(event.id, account, other, event.at, event.turn, event.due, binding=event.intensity > 0),
        )
    if not event.promise or not (outcome := _OUTCOMES.get(effect)):
        return True

    promise = turn.records.get(Promise, event.promise)
    due = promise.due if promise and promise.pledge == "return" else event.due
    on_time = due is None or event.at <= due
    reason = turn.reason(
        "promise_kept_late" if outcome == "kept" and not on_time else f"promise_{outcome}", event.id
    )
    if promise is None:
        # A party to it who holds no such promise never took the line for one.
        if turn.id in (account.who, account.whom):
            return False
        _mark(turn, event.promise, outcome, reason)
        return on_time
    if promise.status not in ("open", "broken"):
        return False
    if promise.trust_lost and (outcome == "excused" or on_time):
        bond = settle(turn, promise.other, event.at)
        change_bond(turn, bond, replace(bond, trust=bond.trust + promise.trust_lost), reason)
    conclude(turn, promise, outcome, reason)
    return on_time and promise.binding


def fall_due(turn: Turn, promise_id: str) -> None:
    promise = turn.records.get(Promise, promise_id)
    if promise is None or promise.status != "open":
        return
    to_me = promise.account.whom == turn.id
    if promise.pledge == "deed":
        # Only the game can tell whether it was kept.
        if to_me:
            agenda.note(turn, promise.other, "promise_due", promise.id, turn.now)
        return
    reason = turn.reason("promise_broken", promise.id, what=turn.teller.clause(promise.account))
    lost = 0.0
    if to_me and promise.binding:
        rules = turn.rules.bonds
        repeats = habits.count(turn, "promise/broken", promise.other, turn.id, turn.now).alike
        loss = rules.broken_promise / (1 + rules.repeat_discount * repeats)
        bond = settle(turn, promise.other, turn.now)
        lost = bond.trust - change_bond(turn, bond, replace(bond, trust=bond.trust + loss), reason).trust
    conclude(turn, promise, "broken", reason, lost)
    if to_me and promise.binding and promise.account.actor and promise.account.actor.type == "player":
        agenda.note(turn, promise.other, "stood_up" if promise.pledge else "broken", promise.id, turn.now)


def _store(turn: Turn, promise: Promise, reason: Reason) -> None:
    turn.records.put(promise)
    view = promise_view(turn, promise)
    turn.outputs.append(
        PromiseOutput(at=turn.calendar.iso(turn.now), npc=turn.id, promise=view, reason=reason)
    )


def _mark(turn: Turn, promise_id: str, status: PromiseStatus, reason: Reason) -> None:
    if memory := turn.memory.held(turn.memory.id_for(promise_id)):
        mark(turn.memory, memory, status, reason)
