"""Hidden beliefs: numbers that only named evidence moves. They go to no feed, reply, prompt or export."""

from dataclasses import replace

from townsfolk.actors.companions.circumstances import Circumstances
from townsfolk.actors.companions.definition import FULL_BELIEF, Evidence
from townsfolk.actors.companions.standing import Conviction, conviction_of, is_closed_to
from townsfolk.actors.npc import Turn
from townsfolk.memory.model import Memory
from townsfolk.memory.units import clamp, fingerprint

REASONS_KEPT = 50


def weigh(turn: Turn, now: Circumstances, learned: Memory) -> None:
    player = now.bond.toward
    for name, belief in turn.spec.companion.beliefs.items():
        if not is_closed_to(turn, player, belief):
            for evidence in [each for each in belief.evidence if now.set_off(each.when)]:
                _count(turn, conviction_of(turn, player, name), evidence, learned)


def _count(turn: Turn, held: Conviction, evidence: Evidence, learned: Memory) -> None:
    # Keyed by its condition, so that a designer may reorder the list or change an amount.
    key = fingerprint(evidence.when.model_dump_json(exclude_defaults=True))
    times = held.counted.get(key, 0)
    if evidence.times is not None and times >= evidence.times:
        return
    level = round(clamp(held.level + evidence.change * learned.source.confidence, 0, FULL_BELIEF), 2)
    what = turn.teller.learned(learned.account, learned.source)
    reason = turn.reason("evidence", learned.event, what=what, change=f"{level - held.level:+g}")
    reasons = (*held.reasons, reason)[-REASONS_KEPT:]
    turn.records.put(replace(held, level=level, counted=held.counted | {key: times + 1}, reasons=reasons))
