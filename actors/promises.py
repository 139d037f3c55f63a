"""Promises made to or by an NPC, from their making to their settling."""

from dataclasses import dataclass, replace
from typing import ClassVar

from townsfolk.actors import habits
from townsfolk.actors.bonds import change_bond, settle
from townsfolk.actors.messages import Event, PromiseDue
from townsfolk.actors.npc import Npc, Turn
from townsfolk.actors.views import PromiseOutput, PromiseStatus, PromiseView
from townsfolk.memory.editing import mark
from townsfolk.memory.model import Account, Reason
from townsfolk.memory.records import Filing, Record

_OUTCOMES: dict[str | None, PromiseStatus] = {"kept": "kept", "released": "released", "excused": "excused"}


@dataclass(frozen=True, slots=True)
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

    def filing(self) -> Filing:
        return Filing(self.id, self.other, self.status, self.at, self.turn)


def promise_view(npc: Npc, promise: Promise) -> PromiseView:
    return PromiseView(
        id=promise.id,
        by=promise.account.who or "",
        to=promise.account.whom or "",
        text=npc.teller.sentence(promise.account),
        due=None if promise.due is None else npc.calendar.iso(promise.due),
        status=promise.status,
    )


def take_in(turn: Turn, event: Event) -> bool:
    """Make or settle a promise. False when that earns nothing: it was kept too late, or settled before."""
    account, effect = event.account, turn.kind_of(event).effect
    if effect == "promise" and turn.id in (account.who, account.whom):
        other = next(party.id for party in account.parties if party.id != turn.id)
        _store(
            turn,
            Promise(event.id, account, other, event.at, event.turn, event.due, binding=event.intensity > 0),
        )
        if event.due is not None:
            turn.send_later(event.due + 1, PromiseDue(event.id), event.id)
    if not event.promise or not (outcome := _OUTCOMES.get(effect)):
        return True

    on_time = event.due is None or event.at <= event.due
    reason = turn.reason(
        "promise_kept_late" if outcome == "kept" and not on_time else f"promise_{outcome}", event.id
    )
    if promise := turn.records.get(Promise, event.promise):
        if promise.status not in ("open", "broken"):
            return False
        if promise.trust_lost and (outcome == "excused" or on_time):
            bond = settle(turn, promise.other, event.at)
            change_bond(turn, bond, replace(bond, trust=bond.trust + promise.trust_lost), reason)
        _store(turn, replace(promise, status=outcome, trust_lost=0.0))
    _mark(turn, event.promise, outcome, reason)
    return on_time and (promise is None or promise.binding)


def fall_due(turn: Turn, promise_id: str) -> None:
    promise = turn.records.get(Promise, promise_id)
    if promise is None or promise.status != "open":
        return
    reason = turn.reason("promise_broken", promise.id, what=turn.teller.clause(promise.account))
    lost = 0.0
    if promise.account.whom == turn.id and promise.binding:
        rules = turn.rules.bonds
        repeats = habits.count(turn, "promise/broken", promise.other, turn.id, turn.now).alike
        loss = rules.broken_promise / (1 + rules.repeat_discount * repeats)
        bond = settle(turn, promise.other, turn.now)
        lost = bond.trust - change_bond(turn, bond, replace(bond, trust=bond.trust + loss), reason).trust
    _store(turn, replace(promise, status="broken", trust_lost=round(lost, 2)))
    _mark(turn, promise.id, "broken", reason)


def _store(turn: Turn, promise: Promise) -> None:
    turn.records.put(promise)
    view = promise_view(turn, promise)
    turn.outputs.append(PromiseOutput(at=turn.calendar.iso(turn.now), npc=turn.id, promise=view))


def _mark(turn: Turn, promise_id: str, status: PromiseStatus, reason: Reason) -> None:
    if memory := turn.memory.of_event(promise_id):
        mark(turn.memory, memory, status, reason)
