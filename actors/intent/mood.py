"""How events stir an NPC's emotion and mood."""

from collections.abc import Mapping

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.feelings import Mood, Stir, feelings_left, mood_of, spirits_left
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.units import clamp, halved
from townsfolk.memory.model.memories import Memory, Reason

FAINTEST_STIR = 0.05
STIRS_KEPT = 16
HALF_LIVES_KEPT = 8
REASONS_KEPT = 12
FRIGHT = 0.15
"""How much it shakes an NPC that something touches a fear."""

# What a glad or a bitter feeling of strength 1 does.
_GLAD = {"valence": 1.0, "arousal": 0.5, "warmth": 0.6, "comfort": 0.5, "tension": -0.3, "sociability": 0.4}
_BITTER = {
    "valence": -1.0,
    "arousal": 0.8,
    "warmth": -0.6,
    "comfort": -0.6,
    "tension": 0.8,
    "sociability": -0.5,
    "fatigue": 0.3,
    "alertness": 0.5,
    "restlessness": 0.4,
}


def stir(turn: Turn, memory: Memory, closeness: float) -> None:
    """Hearsay stirs it only as far as it cares for those concerned, or a gossip would never know peace."""
    at = turn.now if memory.source.how == "heard" else memory.at
    felt = memory.valence * memory.scores.emotion
    if memory.source.how == "heard":
        felt *= closeness
    if fear := next((each for each in turn.spec.intent.fears if each in memory.touches), None):
        felt -= FRIGHT
    felt *= halved(turn.now - at, turn.rules.mood.half_life)
    if abs(felt) >= FAINTEST_STIR and memory.account.who != turn.id:
        what = turn.teller.plainly(memory.account)
        if memory.has_line and memory.account.actor:
            what = phrase(turn.language, "reason.words_of", name=turn.teller.name_of(memory.account.actor))
        reason = turn.reason("frightened" if fear else "deed", memory.event, what=what, fear=fear)
        feel(turn, felt, memory.account.who, reason)


def feel(turn: Turn, felt: float, by: str | None, reason: Reason) -> None:
    """One person can move each feeling only so far, however much they do."""
    mood, cap = mood_of(turn), turn.rules.mood.one_person
    earlier = next((each for each in mood.stirs if each.by == by), Stir(by, 0.0, turn.now))
    before = feelings_left(turn, earlier)
    pushes = {name: abs(felt) * push for name, push in (_GLAD if felt > 0 else _BITTER).items()}
    after = before | {name: clamp(before.get(name, 0.0) + push, -cap, cap) for name, push in pushes.items()}
    level = round(clamp(spirits_left(turn, earlier) + felt, -cap, cap), 3)
    moved = {name: round(amount - before.get(name, 0.0), 2) for name, amount in after.items()}
    reasons = mood.reasons
    if any(moved.values()):
        reasons = (*reasons, Reason(reason.code, turn.teller.with_amounts(reason.text, moved), reason.event))
    others = (each for each in mood.stirs if each.by != by and turn.now - each.at < _lasts(turn))
    stirs = [*others, Stir(by, level, turn.now, _rounded(after))]
    if len(stirs) > STIRS_KEPT:
        stirs.remove(min(stirs, key=lambda each: abs(spirits_left(turn, each))))
    turn.records.put(Mood(tuple(stirs), reasons[-REASONS_KEPT:]))


def _lasts(npc: Npc) -> int:
    return HALF_LIVES_KEPT * max(npc.rules.mood.half_life, npc.rules.mood.emotion_half_life)


def _rounded(feelings: Mapping[str, float]) -> dict[str, float]:
    return {name: round(amount, 3) for name, amount in feelings.items()}
