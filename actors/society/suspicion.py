"""A victim finds a loss, and suspects by what it has heard."""

from typing import ClassVar

from townsfolk.actors.model.feed import SuspicionOutput
from townsfolk.actors.model.messages import Event, FindLoss
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.perception.claims import is_known_dead
from townsfolk.actors.relationships.bonds import change_bond, settle
from townsfolk.memory.base.records import Filing, Query, Record
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.edits import mark
from townsfolk.memory.model.memories import REMEMBERING, Access, Account, Memory, Party, Reason, Source

FIND_LOSS, SUSPECT = "find_loss", "suspect_thief"


@immutable
class Loss(Record):
    shelf: ClassVar[str] = "loss"

    key: str
    event: str
    """That of finding it."""
    cause: str | None
    object: str | None
    at: int
    suspect: str | None = None
    changes: int = 0
    cost: tuple[float, float] = (0.0, 0.0)
    """The trust and affection that the suspect gets back on being cleared."""
    accuser: str | None = None
    """The player on whose word it suspects them. Only word of the deed itself changes that."""

    def filing(self) -> Filing:
        return Filing(self.key, at=self.at)

    @property
    def suspicion(self) -> str:
        """The event of the latest change."""
        return f"suspicion:{fingerprint(self.event, self.changes)}"


def find(turn: Turn, message: FindLoss) -> None:
    """Unless the game has had it found already."""
    if turn.records.get(Loss, fingerprint(message.cause)) is None:
        account = Account(FIND_LOSS, None, turn.party, object=message.object, place=message.place)
        found = turn.own_event(f"loss:{fingerprint(turn.id, message.cause)}", account)
        turn.deeds.append(replace(found, cause=message.cause))


def take_in(turn: Turn, event: Event, source: Source) -> None:
    kind, account = turn.kind_of(event), event.account
    if kind.effect == "loss" and source.how == "lived" and account.whom == turn.id:
        # With words of the game's, it may be no theft.
        taken = None if account.text else account.object
        loss = Loss(fingerprint(event.cause or event.id), event.id, event.cause, taken, turn.now)
        if turn.records.get(Loss, loss.key) is None:
            _suspect(turn, loss, _grounds(turn, loss))
    elif kind.is_theft or (kind.harmful and account.unnoticed):
        for loss in _open_losses(turn):
            grounds = _grounds(turn, loss)
            is_open = loss.accuser is None or event.id == loss.cause
            if is_open and (grounds.account.who if grounds else None) != loss.suspect:
                _suspect(turn, _cleared(turn, loss), grounds)


def latest_loss(npc: Npc) -> Loss | None:
    return next(reversed(_open_losses(npc)), None)


def hear_accusation(turn: Turn, loss: Loss, player: Party, accused: Party, line: str) -> None:
    """It takes the player's word. What comes of that is theirs, and reaches no other player."""
    reason = turn.reason("suspects_by_accusation", line, name=player.name)
    access = Access("sealed", (player.id,), speech=True)
    loss = _at_a_cost(turn, replace(_cleared(turn, loss), accuser=player.id), accused, reason.text)
    _announce(turn, _settled_on(turn, loss, accused, access), reason)


def _open_losses(npc: Npc) -> list[Loss]:
    return npc.records.find(Loss, Query(since=npc.now - npc.rules.secrets.suspects_for))


def _grounds(npc: Npc, loss: Loss) -> Memory | None:
    """Word of this very deed; failing that, the most telling theft that it knows of."""
    told = npc.memory.of_event(loss.cause) if loss.cause else None
    if told and told.account.who not in (None, npc.id):
        return told
    thefts = (
        each
        for each in npc.records.find(Memory, Query(tags=REMEMBERING))
        if (kind := npc.rules.kinds.get(each.account.kind))
        and kind.is_theft
        and each.status == "active"
        and each.account.who not in (None, npc.id)
        and not is_known_dead(npc, each.account.who or "")
    )
    return max(thefts, key=lambda each: each.source.confidence * npc.memory.weight(each), default=None)


def _cleared(turn: Turn, loss: Loss) -> Loss:
    if loss.suspect is None:
        return loss
    reason = turn.reason("suspicion_lifted", loss.event, name=turn.name_of(loss.suspect))
    if memory := turn.memory.of_event(loss.suspicion):
        mark(turn.memory, memory, "superseded", reason)
        turn.call_off_tellings(loss.suspicion)
    bond = settle(turn, loss.suspect, turn.now)
    cleared = replace(bond, trust=bond.trust - loss.cost[0], affection=bond.affection - loss.cost[1])
    change_bond(turn, bond, cleared, reason)
    return replace(loss, suspect=None, cost=(0.0, 0.0), accuser=None)


def _suspect(turn: Turn, loss: Loss, grounds: Memory | None) -> None:
    if grounds is None or (suspect := grounds.account.actor) is None:
        _announce(turn, loss, turn.reason("suspects_nobody", loss.event))
        return
    what, is_word = turn.teller.learned(grounds.account, grounds.source), grounds.event == loss.cause
    # Word of the deed has moved the bond already.
    loss = loss if is_word else _at_a_cost(turn, loss, suspect, what)
    access = Access(grounds.access.privacy if grounds.access.only is None else "sealed")
    reason = turn.reason("suspects_by_word" if is_word else "suspects_by_repute", grounds.event, what=what)
    _announce(turn, _settled_on(turn, loss, suspect, access), reason)


def _at_a_cost(turn: Turn, loss: Loss, suspect: Party, grounds: str) -> Loss:
    bond, cost = settle(turn, suspect.id, turn.now), turn.rules.secrets.suspicion
    why = turn.reason("suspected", loss.event, name=suspect.name, what=grounds)
    after = change_bond(
        turn, bond, replace(bond, trust=bond.trust + cost, affection=bond.affection + cost), why
    )
    return replace(
        loss, cost=(round(after.trust - bond.trust, 2), round(after.affection - bond.affection, 2))
    )


def _settled_on(turn: Turn, loss: Loss, suspect: Party, access: Access) -> Loss:
    loss = replace(loss, suspect=suspect.id, changes=loss.changes + 1)
    account = Account(SUSPECT, turn.party, suspect, object=loss.object, unnoticed=True)
    turn.deeds.append(replace(turn.own_event(loss.suspicion, account), access=access, cause=loss.event))
    return loss


def _announce(turn: Turn, loss: Loss, reason: Reason) -> None:
    turn.records.put(loss)
    turn.outputs.append(
        SuspicionOutput(
            at=turn.calendar.iso(turn.now),
            npc=turn.id,
            event=loss.event,
            cause=loss.cause,
            object=loss.object,
            suspect=loss.suspect,
            reason=reason,
        )
    )
