"""How a tie comes about: from the designer, or from two NPCs' dealings with each other."""

from townsfolk.actors.model.definition import MOST_TIES, TieSpec
from townsfolk.actors.model.feed import TieOutput
from townsfolk.actors.model.fields import FULL_BOND
from townsfolk.actors.model.messages import AddTies
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.bond import Bond, stored_bond
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.relationships.bonds import change_bond
from townsfolk.actors.society.motives import is_hostile
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Party


def add_ties(turn: Turn, message: AddTies) -> None:
    """Unless told to replace them it adds only missing ones, as life may have changed the others."""
    for who, spec in message.ties.items():
        if message.replace or turn.records.get(Tie, who) is None:
            turn.records.put(Tie(who, spec.closeness, spec.label))
            if (spec.closeness or is_hostile(spec.label)) and turn.records.get(Bond, who) is None:
                _start_bond(turn, who, spec)


def drop_tie(turn: Turn, to: str) -> None:
    if tie := turn.records.get(Tie, to):
        turn.records.drop(tie)


def _start_bond(turn: Turn, who: str, spec: TieSpec) -> None:
    rules, stranger = turn.rules.bonds, stored_bond(turn, who)
    known = replace(
        stranger,
        trust=rules.trust + (rules.closest_trust - rules.trust) * spec.closeness,
        affection=rules.affection + (rules.closest_affection - rules.affection) * spec.closeness,
        familiarity=FULL_BOND * spec.closeness,
    )
    reason = turn.reason("tie", closeness=spec.closeness)
    if is_hostile(spec.label):
        known = replace(known, trust=rules.enemy_trust, affection=rules.enemy_affection)
        reason = replace(turn.reason("hostile_tie", label=spec.label), code=reason.code)
    change_bond(turn, stranger, known, reason)


def grow_close(turn: Turn, other: Party, event: str) -> None:
    """Another NPC becomes a tie through one great kindness, or through many days on good terms."""
    if other.type != "npc" or turn.records.get(Tie, other.id):
        return
    rules, usual, bond = turn.rules.society, turn.rules.bonds.affection, stored_bond(turn, other.id)
    is_familiar = bond.familiarity >= rules.tie_familiarity and bond.affection >= usual
    if (is_familiar or bond.affection >= rules.tie_affection) and len(turn.records.every(Tie)) < MOST_TIES:
        warmth = (bond.affection - usual) / max(turn.rules.bonds.closest_affection - usual, 1)
        closeness = round(min(1.0, max(rules.new_tie, warmth)), 3)
        turn.records.put(Tie(other.id, closeness))
        reason = turn.reason("tie_formed", event, name=other.name)
        at = turn.calendar.iso(turn.now)
        turn.outputs.append(TieOutput(at=at, npc=turn.id, to=other.id, closeness=closeness, reason=reason))
