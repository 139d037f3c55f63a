"""Hidden beliefs: numbers that only named evidence moves. They go to no feed, reply, prompt or export."""

from townsfolk.actors.dialogue.policy.circumstances import Circumstances
from townsfolk.actors.model.companion_definition import FULL_BELIEF, Evidence
from townsfolk.actors.model.conditions import Trigger
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.patterns.cues import is_question
from townsfolk.actors.safety.open_stages import Conviction, conviction_of, is_closed_to
from townsfolk.memory.base.units import clamp, fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Memory

REASONS_KEPT = 50


def weigh(turn: Turn, now: Circumstances, learned: Memory) -> None:
    player = now.bond.toward
    for name, belief in turn.spec.companion.beliefs.items():
        if not is_closed_to(turn, player, belief):
            for evidence in [each for each in belief.evidence if _is_given(each.when, now)]:
                _count(turn, conviction_of(turn, player, name), evidence, learned)


def _is_given(when: Trigger, now: Circumstances) -> bool:
    """To ask "who will keep the light?" is not to say that one will."""
    takes_questions = "question" in when.acts or "request" in when.acts
    return now.set_off(when) and not (when.says and is_question(now.words.text) and not takes_questions)


def _count(turn: Turn, held: Conviction, evidence: Evidence, learned: Memory) -> None:
    # Keyed by its condition, so that a designer may reorder the list or change an amount.
    key = fingerprint(evidence.when.model_dump_json(exclude_defaults=True))
    times = held.counted.get(key, 0)
    today = turn.player_day_of(turn.now)
    # Words cost nothing, so the same ones in another order must not count again.
    was_said_today = evidence.when.is_about_the_line and held.last_day.get(key) == today
    if was_said_today or (evidence.times is not None and times >= evidence.times):
        return
    level = round(clamp(held.level + evidence.change * learned.source.confidence, 0, FULL_BELIEF), 2)
    what = turn.teller.learned(learned.account, learned.source)
    reason = turn.reason("evidence", learned.event, what=what, change=f"{level - held.level:+g}")
    reasons = (*held.reasons, reason)[-REASONS_KEPT:]
    counted, last_day = held.counted | {key: times + 1}, held.last_day | {key: today}
    turn.records.put(replace(held, level=level, counted=counted, last_day=last_day, reasons=reasons))
