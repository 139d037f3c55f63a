"""What deeds and talk do to an NPC's bond with whoever did them."""

from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.bond import NO_EFFECT, Effect, care_for, is_fair_game, stored_bond
from townsfolk.actors.perception import habits
from townsfolk.actors.relationships.bonds import change_bond, hurt_by, settle
from townsfolk.actors.relationships.judgement import judge
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Memory, Party, Reason, Source


def _judged(npc: Npc, event: Event) -> Party | None:
    """The actor; or, in what takes two, the other."""
    if event.account.who != npc.id:
        return event.account.actor
    return event.account.target if npc.kind_of(event).mutual else None


def effect_of(npc: Turn, event: Event, source: Source, repeats: float) -> Effect:
    if _judged(npc, event) is None or not event.intensity:
        return NO_EFFECT
    if event.reading:
        return Effect(*judge(npc, event, event.reading, repeats)) if source.how == "lived" else NO_EFFECT
    kind, rules = npc.kind_of(event), npc.rules.bonds
    share = (
        _share_felt(npc, event) * event.intensity / USUAL_INTENSITY / (1 + rules.repeat_discount * repeats)
    )
    if source.how == "heard":
        share *= rules.hearsay_share * source.confidence
    return Effect(kind.trust * share, kind.affection * share)


def apply_effect(turn: Turn, event: Event, effect: Effect, source: Source, *, remembered: bool) -> None:
    actor = _judged(turn, event)
    if actor is None or not effect.size:
        return
    before = settle(turn, actor.id, turn.now if source.how == "heard" else event.at)
    bond = replace(before, trust=before.trust + effect.trust, affection=before.affection + effect.affection)
    if event.reading:
        if effect.code == "real_exchange":
            bond = replace(bond, talk_trust=bond.talk_trust + effect.trust)
        bond = replace(bond, talk_affection=bond.talk_affection + max(0.0, effect.affection))
    elif remembered:
        bond = replace(bond, earned=max(0.0, bond.earned + effect.trust))

    kind = turn.kind_of(event)
    if event.account.whom == turn.id:
        if effect.trust < 0:
            bond = replace(bond, hurt=round(hurt_by(turn, bond) - effect.trust, 2), hurt_at=turn.now)
        if kind.trust_cap is not None:
            bond = replace(bond, trust_cap=min(bond.trust_cap, kind.trust_cap))
    what = turn.teller.learned(event.account, source) if effect.code == "deed" else ""
    change_bond(turn, before, bond, turn.reason(effect.code, event.id, what=what, name=actor.name))
    if effect.code == "deed" and (faction := _faction_blamed(turn, actor, effect.trust)):
        _move_faction(turn, faction, effect, turn.reason("faction", event.id, what=what, faction=faction))


def take_back(turn: Turn, memory: Memory) -> None:
    """Undo what a piece of hearsay did to the NPC's opinion."""
    actor, hearing = memory.account.actor, memory.hearing
    if actor is None or hearing is None:
        return
    before, undone = settle(turn, actor.id, turn.now), Effect(-hearing.trust, -hearing.affection)
    unearned = max(0.0, hearing.trust) if memory.tier == "long_term" else 0.0
    reason = turn.reason("taken_back", memory.event, what=turn.teller.learned(memory.account, memory.source))
    after = replace(
        before,
        trust=before.trust + undone.trust,
        affection=before.affection + undone.affection,
        earned=max(0.0, before.earned - unearned),
        hurt=max(0.0, before.hurt + hearing.trust) if memory.account.whom == turn.id else before.hurt,
    )
    change_bond(turn, before, after, reason)
    if faction := _faction_blamed(turn, actor, hearing.trust):
        _move_faction(turn, faction, undone, reason)


def accept_apology(turn: Turn, event: Event) -> None:
    """It takes away a part of the hurt. Words do half of what a deed does, and less when they come often."""
    spoken = event.reading is not None and "apology" in event.reading.acts and not event.reading.hostile
    if (
        event.account.whom != turn.id
        or not event.intensity
        or not (spoken or turn.kind_of(event).effect == "apology")
    ):
        return
    if (bond := stored_bond(turn, event.account.who or "")).hurt:
        relief = turn.rules.bonds.apology_relief
        if spoken:
            relief /= 2 * (1 + habits.count(turn, "say/apology", event.account.who, turn.id, event.at).alike)
        turn.records.put(replace(bond, hurt=round(bond.hurt * (1 - relief), 2)))


def _faction_blamed(npc: Npc, actor: Party, trust: float) -> str | None:
    """Wariness of wolves outlasts the memory of any one wolf."""
    return actor.faction if trust < 0 and actor.faction not in (actor.id, npc.spec.faction) else None


def _move_faction(turn: Turn, faction: str, effect: Effect, reason: Reason) -> None:
    share, before = turn.rules.bonds.faction_share, settle(turn, faction, turn.now)
    wary = replace(
        before,
        trust=before.trust + share * effect.trust,
        affection=before.affection + share * effect.affection,
    )
    change_bond(turn, before, wary, reason)


def _share_felt(npc: Npc, event: Event) -> float:
    """A deed done to another counts as far as the NPC cares for them, and not at all for an enemy."""
    target, rules = event.account.target, npc.rules.bonds
    if target is None:
        return rules.stranger_share
    if npc.id in (target.id, event.account.who):
        return 1.0
    care = care_for(npc, target.id)
    if care <= 0:
        return 0.0 if is_fair_game(npc, event.account) else rules.stranger_share * (1 + care)
    return rules.stranger_share + (rules.friend_share - rules.stranger_share) * care
