"""A promise to keep something quiet. It holds as far as discretion and the bond allow."""

from collections.abc import Sequence

from townsfolk.actors.model.fields import FULL_BOND
from townsfolk.actors.model.messages import Tempted
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.wording.phrases import phrases
from townsfolk.actors.relationships import promises
from townsfolk.actors.relationships.bonds import bond_now, has_grudge
from townsfolk.actors.relationships.promises import Promise, Silence, open_promises
from townsfolk.actors.society import gossip, lies
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.edits import restrict
from townsfolk.memory.model.memories import Account, Memory, Party

DISCRETION_CURVE = 3
"""Above 1, so that one of usual discretion mostly keeps its word."""


def swear(
    turn: Turn, player: Party, event: str, number: int, matters: Sequence[Memory], *, paid: bool
) -> bool:
    """The promise has the id of the line that asked for it. False if all of it was promised before."""
    new = [each for each in matters if player.id not in each.hushed_by]
    if not new:
        return False
    for memory in new:
        _hush(turn, memory, (*memory.hushed_by, player.id))
        turn.call_off_tellings(memory.event or "")
    account = Account("promise", turn.party, player, phrases(turn.language)["account.silence"], whole=True)
    silence = Silence(tuple(each.event or "" for each in new), paid)
    promises.make(turn, Promise(event, account, player.id, turn.now, number, None, silence=silence))
    wait = turn.rules.secrets.tempted_after * (0.5 + turn.draw("tempted", event))
    turn.send_later(turn.now + int(wait), Tempted(event), event)
    return True


def review(turn: Turn) -> None:
    """After each message: the promise may have been released, or the bond have soured."""
    for record in turn.records.drafted():
        if isinstance(record, Promise) and record.silence and record.status in ("released", "excused"):
            for memory in _lift(turn, record):
                gossip.take_up_again(turn, memory)
        elif isinstance(record, Bond) and record.last_contact is not None and has_grudge(turn, record):
            for promise in open_promises(turn, record.toward):
                tempt(turn, promise.id)


def tempt(turn: Turn, promise_id: str) -> None:
    promise = turn.records.get(Promise, promise_id)
    if promise is None or promise.silence is None or promise.status != "open":
        return
    bond = bond_now(turn, promise.other)
    is_sour = has_grudge(turn, bond)
    if not is_sour and turn.draw("slip", promise.id) >= _chance_of_slipping(turn, bond, promise.silence):
        return
    held = filter(None, map(turn.memory.of_event, promise.silence.events))
    free = (replace(each, hushed_by=()) for each in held if each.hushed_by == (promise.other,))
    if (listener := next(filter(None, (gossip.let_slip(turn, each) for each in free)), None)) is None:
        return
    reason = turn.reason(
        "silence_spited" if is_sour else "silence_broken",
        promise.id,
        name=turn.name_of(listener),
        discretion=turn.spec.traits.discretion,
        trust=f"{bond.trust:g}",
    )
    broken = replace(promise, silence=replace(promise.silence, told=listener, reason=reason))
    promises.conclude(turn, broken, "broken", reason)
    for memory in _lift(turn, broken):
        gossip.take_up_again(turn, memory, but_for=listener)


def _chance_of_slipping(npc: Npc, bond: Bond, silence: Silence) -> float:
    rules, regard = npc.rules.secrets, (bond.trust + bond.affection) / (2 * FULL_BOND)
    loose = (1 - npc.spec.traits.discretion) ** DISCRETION_CURVE
    return rules.slip * loose * (1 - regard) * (rules.paid_slip if silence.paid else 1)


def _lift(turn: Turn, promise: Promise) -> list[Memory]:
    """Returns what it had been keeping."""
    held = filter(None, map(turn.memory.of_event, promise.silence.events if promise.silence else ()))
    return [
        _hush(turn, memory, tuple(each for each in memory.hushed_by if each != promise.other))
        for memory in held
        if promise.other in memory.hushed_by
    ]


def _hush(turn: Turn, memory: Memory, players: tuple[str, ...]) -> Memory:
    """No player hears of it either, unless they were there."""
    memory, access = replace(memory, hushed_by=players), memory.access
    only = access.players if players or lies.hides(turn, memory) else None
    restrict(turn.memory, memory, only)
    return replace(memory, access=replace(access, only=only))
