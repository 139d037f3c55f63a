"""Trust, affection and familiarity toward one person, and the reason for each change."""

from townsfolk.actors.model.feed import BondOutput
from townsfolk.actors.model.fields import FULL_BOND
from townsfolk.actors.model.messages import SetBond
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.bond import Bond, BondChange, faction_of, stored_bond
from townsfolk.actors.model.state.tie import drift
from townsfolk.actors.model.views import BondView
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.units import clamp, halved
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Party, Reason

REASONS_SHOWN = 50


def bond_now(npc: Npc, who: str) -> Bond:
    bond = npc.records.get(Bond, who) or _first_impression(npc, who)
    loss = _absence_loss(npc, bond, npc.now)
    return replace(bond, trust=round(bond.trust - loss, 2)) if loss else bond


def bond_view(npc: Npc, who: str) -> BondView:
    stored, bond = stored_bond(npc, who), bond_now(npc, who)
    reasons = [change.reason for change in npc.records.find(BondChange, Query(subject=who))]
    if bond != stored:
        is_stranger = npc.records.get(Bond, who) is None
        reason = _faction_reason(npc, who) if is_stranger else _absence_reason(npc, stored, npc.now)
        reasons.append(_with_amounts(npc, reason, _moved(stored, bond)))
    return BondView(
        trust=bond.trust,
        affection=bond.affection,
        familiarity=bond.familiarity,
        reasons=tuple(reasons[-REASONS_SHOWN:]),
    )


def hurt_by(npc: Npc, bond: Bond) -> float:
    return bond.hurt * halved(npc.now - bond.hurt_at, npc.memory.player_time(npc.rules.bonds.hurt_half_life))


def has_grudge(npc: Npc, bond: Bond) -> bool:
    return hurt_by(npc, bond) >= max(npc.rules.reply.grudge, 1)


def change_bond(turn: Turn, before: Bond, after: Bond, reason: Reason) -> Bond:
    """Store a bond within its bounds. If a number moved, record why and tell the feed."""
    after = replace(
        after,
        trust=round(clamp(after.trust, 0.0, after.trust_cap), 2),
        affection=round(clamp(after.affection, 0.0, FULL_BOND), 2),
        familiarity=round(clamp(after.familiarity, 0.0, FULL_BOND), 2),
    )
    moved = _moved(before, after)
    trust_change, affection_change = moved["trust"], moved["affection"]
    if trust_change or affection_change or after.familiarity != before.familiarity:
        after = replace(after, changes=after.changes + 1)
        reason = _with_amounts(turn, reason, moved)
        values = (after.trust, after.affection, after.familiarity)
        turn.records.put(BondChange(after.toward, after.changes, turn.now, *values, reason))
        _drop_old_changes(turn, after)
    if (trust_change or affection_change) and reason.code != "tie":
        drift(turn, after.toward, affection_change)
        turn.outputs.append(
            BondOutput(
                at=turn.calendar.iso(turn.now),
                npc=turn.id,
                toward=after.toward,
                trust=after.trust,
                affection=after.affection,
                familiarity=after.familiarity,
                trust_change=trust_change,
                affection_change=affection_change,
                reason=reason,
            )
        )
    turn.records.put(after)
    return after


def _drop_old_changes(turn: Turn, bond: Bond) -> None:
    kept = turn.rules.retention.bond_changes
    for number in range(bond.changes - kept, 0, -1) if kept else ():
        if (change := turn.records.get(BondChange, BondChange.key_for(bond.toward, number))) is None:
            return
        turn.records.drop(change)


def settle(turn: Turn, who: str, until: int) -> Bond:
    """Charge the absence up to a time. Every change starts from the settled bond."""
    bond = turn.records.get(Bond, who)
    if bond is None:
        stranger, seen = stored_bond(turn, who), _first_impression(turn, who)
        return seen if seen == stranger else change_bond(turn, stranger, seen, _faction_reason(turn, who))
    if not (loss := _absence_loss(turn, bond, until)):
        return bond if bond.settled_at is None else replace(bond, settled_at=max(until, bond.settled_at))
    after = replace(bond, trust=bond.trust - loss, settled_at=until)
    return change_bond(turn, bond, after, _absence_reason(turn, bond, until))


def settle_all(turn: Turn) -> None:
    for bond in turn.records.find(Bond):
        if bond.last_contact is not None:
            turn.records.put(settle(turn, bond.toward, turn.now))


def note_contact(turn: Turn, other: Party, at: int, event: str) -> None:
    """Being with someone ends an absence, and each new day of it makes them more familiar."""
    before = bond = settle(turn, other.id, at)
    if other.type == "player" and (bond.last_contact is None or at > bond.last_contact):
        away = days_away(turn, bond, at)
        bond = replace(
            bond,
            last_contact=at,
            began_in_passing=bond.began_in_passing or bond.last_contact is None,
            settled_at=at if bond.settled_at is None else bond.settled_at,
            days_away=away if away >= max(1, turn.rules.absence.grace_days) else bond.days_away,
        )
    day = turn.player_day_of(at)
    if bond.day is None or day > bond.day:
        gain = turn.rules.bonds.daily_familiarity * (1 - bond.familiarity / FULL_BOND)
        bond = replace(bond, day=day, talk_trust=0.0, talk_affection=0.0, familiarity=bond.familiarity + gain)
        change_bond(turn, before, bond, turn.reason("contact", event, name=other.name))
    elif bond is not before:
        turn.records.put(bond)


def set_bond(turn: Turn, wanted: SetBond) -> None:
    """The game has the last word, even over a cap on trust."""
    before = settle(turn, wanted.toward.id, turn.now)
    trust = before.trust if wanted.trust is None else wanted.trust
    after = replace(
        before,
        trust=trust,
        trust_cap=max(before.trust_cap, trust),
        affection=before.affection if wanted.affection is None else wanted.affection,
        familiarity=before.familiarity if wanted.familiarity is None else wanted.familiarity,
    )
    change_bond(turn, before, after, turn.reason("set"))


def days_away(npc: Npc, bond: Bond, moment: int) -> int:
    return 0 if bond.last_contact is None else max(0, moment - bond.last_contact) // npc.rules.player_day


def is_missed(npc: Npc, bond: Bond) -> bool:
    """A passing customer is not."""
    rules = npc.rules.absence
    is_close = bond.familiarity >= rules.missed_familiarity or bond.affection >= rules.missed_affection
    return is_close or not bond.began_in_passing


def _first_impression(npc: Npc, who: str) -> Bond:
    """A stranger starts with a share of what the NPC thinks of their faction."""
    rules, faction = npc.rules.bonds, faction_of(npc, who)
    standing = npc.records.get(Bond, faction) if faction else None
    if standing is None:
        return Bond(who, rules.trust, rules.affection)
    return Bond(
        who,
        round(rules.trust + rules.prejudice * (standing.trust - rules.trust), 2),
        round(rules.affection + rules.prejudice * (standing.affection - rules.affection), 2),
    )


def _faction_reason(npc: Npc, who: str) -> Reason:
    return npc.reason("one_of", name=npc.name_of(who), faction=npc.name_of(faction_of(npc, who) or ""))


def _absence_loss(npc: Npc, bond: Bond, until: int) -> float:
    if bond.settled_at is None:
        return 0.0
    rules = npc.rules.absence
    charged = max(days_away(npc, bond, bond.settled_at), rules.grace_days)
    loss = rules.daily_loss * (days_away(npc, bond, until) - charged)
    floor = rules.floor if is_missed(npc, bond) else max(rules.floor, npc.rules.bonds.trust)
    return max(0.0, min(loss, bond.trust - floor - bond.earned))


def _absence_reason(npc: Npc, bond: Bond, until: int) -> Reason:
    name = npc.name_of(bond.toward)
    return npc.reason("absence", name=name, days=days_away(npc, bond, until))


def _with_amounts(npc: Npc, reason: Reason, moved: dict[str, float]) -> Reason:
    return replace(reason, text=npc.teller.with_amounts(reason.text, moved))


def _moved(before: Bond, after: Bond) -> dict[str, float]:
    return {
        "trust": round(after.trust - before.trust, 2),
        "affection": round(after.affection - before.affection, 2),
        "familiarity": round(after.familiarity - before.familiarity, 2),
    }
