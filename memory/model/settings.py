"""The numbers behind memory."""

from datetime import time

from pydantic import StrictBool, field_validator

from townsfolk.memory.base.units import (
    DAY,
    MINUTE,
    Count,
    Duration,
    Factor,
    Model,
    Period,
    Size,
    TimeOfDay,
    Unit,
)
from townsfolk.memory.model.memories import How, Mode, WeightClass


class TierRules(Model):
    working_exchanges: Size = 16
    """Exchanges of a conversation that stay in working memory."""
    visit_idle: Period = 30 * MINUTE
    """A visit ends after this long without contact."""
    sum_up_every: Size = 20
    """A long visit is summed up after this many exchanges."""
    long_term_importance: Unit = 0.6
    """Importance from which a memory enters long-term memory."""
    routine_importance: Unit = 0.35
    """Importance below which a memory is routine."""
    hearsay_importance: Unit = 0.25
    """The same for hearsay, which scores low but was thought worth telling."""
    filler_importance: Unit = 0.1
    """Importance below which a line is filler, and leaves human recall once routine is folded."""
    routine_lasts: Duration = 2 * DAY
    """Age at which routine is folded into a summary."""
    recent_lasts: Duration = 30 * DAY
    """Age at which the rest of recent memory is folded."""
    weeks_last: Duration = 14 * DAY
    """Time after a month's end at which its weeks fold into it."""
    months_last: Duration = 90 * DAY
    """Time after a year's end at which its months fold into it."""
    samples: Count = 3
    """Event ids that a summary keeps as examples."""
    night: TimeOfDay = time(3)
    """Local time at which folding is done."""
    verdicts_last: Duration = 100 * DAY
    """How long each perception's scores and verdict are kept for the audit."""

    def routine_below(self, how: How) -> float:
        return self.hearsay_importance if how == "heard" else self.routine_importance


class ImportanceRules(Model):
    shares: tuple[Unit, Unit, Unit] = (0.5, 0.3, 0.2)
    """What the highest, second and third of the five scores count toward importance."""
    stranger_stake: Unit = 0.4
    """How much of an event is felt when it befalls a stranger; a loved one's is felt in full."""
    concern_relevance: Unit = 0.7
    """Relevance of something that touches a want, a fear or a secret."""
    full_relationship_change: Size = 20
    """The change of trust or affection that scores 1 on relationship impact."""
    habituation: Factor = 0.15
    """How much each recent repeat dulls emotion."""
    repeats_half_life: Period = 14 * DAY
    """Time in which the count of repeats halves."""
    variation: Unit = 0.25
    """What a repeat counts against novelty when its details differ."""


class WeightCurve(Model):
    start: Unit
    """Weight of a fresh memory, before emotion and closeness."""
    half_life: Period
    """Time in which its weight halves."""
    held: bool = False
    """Whether it keeps its weight until it is resolved."""


class WeightCurves(Model):
    chatter: WeightCurve = WeightCurve.model_validate({"start": 0.1, "half_life": "2d"})
    cooperation: WeightCurve = WeightCurve.model_validate({"start": 0.4, "half_life": "60d"})
    conflict: WeightCurve = WeightCurve.model_validate({"start": 0.5, "half_life": "120d"})
    life: WeightCurve = WeightCurve.model_validate({"start": 0.8, "half_life": "365d"})
    promise: WeightCurve = WeightCurve.model_validate({"start": 0.85, "half_life": "45d", "held": True})
    betrayal: WeightCurve = WeightCurve.model_validate({"start": 0.95, "half_life": "180d", "held": True})
    rescue: WeightCurve = WeightCurve.model_validate({"start": 0.95, "half_life": "365d", "held": True})

    def of(self, weight_class: WeightClass) -> WeightCurve:
        curve: WeightCurve = getattr(self, weight_class)
        return curve


class WeightRules(Model):
    curves: WeightCurves = WeightCurves()
    """How each class of memory starts and fades."""
    emotion_boost: Unit = 0.3
    """Share of the way to full weight that the strongest emotion adds."""
    closeness_boost: Unit = 0.2
    """Share of the way to full weight that the closest tie adds."""
    mended_half_life: Period = 14 * DAY
    """Time in which a mended conflict's weight halves."""
    anchors: Count = 12
    """The heaviest memories about a player that count as anchors, beside those that are locked."""


class ClarityRules(Model):
    base: Period = 7 * DAY
    """Time in which an ordinary memory's retention falls to 1/e."""
    emotional_base: Period = 14 * DAY
    """The same for an emotional memory."""
    emotional_above: Unit = 0.5
    """Emotion above which a memory of any kind is emotional."""
    mention_gain: Factor = 0.5
    """Share of the base that each mention adds."""
    mentions_counted: Count = 6
    """Mentions past this add nothing."""
    clear_above: Unit = 0.65
    """Retention above which a memory is clear."""
    trace_below: Unit = 0.3
    """Retention below which only a trace is left."""
    always_clear_importance: Unit = 0.8
    """Importance from which a memory never blurs."""
    traces: Count = 1
    """Traces that one reply may use, when nothing in it is clear."""
    trace_again: Duration = 7 * DAY
    """Time before the same trace is used again."""
    taken_up: Factor = 0.5
    """Mentions gained when the player's next line takes up a memory that the NPC brought up."""
    passed_over: Factor = 0.05
    """Mentions gained when it does not."""


class FactRules(Model):
    history: Size = 20
    """Values that are kept of one fact."""


class EditingRules(Model):
    locks: Count = 50
    """Locked memories about one player."""


class ForgettingRules(Model):
    safe_for: Duration = 3 * DAY
    """Age under which a forgetful NPC loses nothing."""
    old_after: Duration = 7 * DAY
    """Age past which a memory counts as old."""
    young_chance: Unit = 0.05
    """Chance, in each exchange, of losing one memory between those ages."""
    old_chance: Unit = 0.2
    """Chance, in each exchange, of losing one old memory."""
    reminder_gain: Factor = 2.0
    """A memory with n mentions is lost 1 / (1 + n times this) as often."""


class Stages(Model):
    meaning: StrictBool = True
    """Compare vectors."""
    words: StrictBool = True
    """Compare words, by BM25."""
    names: StrictBool = True
    """Match people's names whole, and favour what the person named said or did."""
    gate: StrictBool = True
    """Drop what is far off in meaning, and in `human` mode everything if nothing is convincing."""
    exchange: StrictBool = True
    """Let a line borrow from the lines around it."""
    statements: StrictBool = True
    """Favour lines that tell something over those that only ask."""
    time: StrictBool = True
    """Favour the stretch of time that the query names."""
    links: StrictBool = True
    """Bring up what is linked to the best matches, by personalised PageRank."""
    weight: StrictBool = True
    """Favour weighty memories."""
    rerank: StrictBool = True
    """Order the best again with the server's `reranker`, if it has one. Replies never wait for it."""


class RecallRules(Model):
    of_other_players: Size = 40
    """Of players whom a line does not name, a reply draws on so many of the latest long-term memories, as
    many other deeds, and as many lines."""
    stages: Stages = Stages()
    far_meaning: Unit = 0.12
    """Similarity below which a match on words is dropped as far off."""
    near_meaning: Unit = 0.2
    """Similarity from which meaning alone makes a match, which need not be convincing."""
    convincing: Factor = 0.5
    """Similarity, plus what its words add, that a match needs for a reply, and the best in `human` mode."""
    convincing_words: Factor = 0.6
    """What holding all the query's words adds to that. Names and time words add nothing."""
    words_weight: Factor = 0.65
    """What matching all the query's words counts, where the same meaning counts 1."""
    nearby_words: Unit = 0.6
    """What a word counts when it stands up to two lines away."""
    answer_share: Unit = 0.4
    """Share of a question's score that the line after it gains."""
    neighbour_share: Unit = 0.1
    """Share of its score that any line lends to the two before and the two after it."""
    actor_boost: Factor = 0.8
    """Share by which a score rises when the query names who said or did it."""
    statement_boost: Unit = 0.15
    """Share by which a line's score rises when its speaker tells of themselves, and falls when it asks."""
    dated_boost: Factor = 0.5
    """Share by which a line's score rises when it says when, and the query asks when."""
    time_boost: Factor = 1.0
    """Share by which a score rises within the stretch of time that the query names."""
    link_share: Factor = 1.0
    """What counts of the score that reaches a memory along links."""
    importance_boost: Unit = 0.6
    """The most that a weighty memory's score is raised by, as a share."""
    reranked: Size = 30
    """Matches that the reranker reads."""
    rerank_share: Unit = 0.5
    """What the reranker's opinion counts in their scores."""


class RetentionRules(Model):
    """What is left out is kept for good."""

    journal: Duration | None = None
    """How long inputs are kept, and a retried id is a duplicate. At least 1d. Only the world's counts."""
    feed: Duration | None = None
    """How long outputs are kept. Only the world's counts."""
    transcript: Duration | None = None
    """Age from which a line is dropped, if it has faded to a trace and its memory is folded."""
    bond_changes: Size | None = None
    """How many of each bond's latest changes are kept, with their reasons."""

    @field_validator("journal")
    @classmethod
    def _outlasts_a_retry(cls, span: int | None) -> int | None:
        if span is not None and span < DAY:
            raise ValueError("A retry must still find its id. Use 1d or more.")
        return span


class MemoryRules(Model):
    player_day: Period = DAY
    """World time that makes one day of a player's life. It scales all that measures a player."""
    memory_mode: Mode = "human"
    """`human` blurs old memories when they are told; `verbatim` gives everything as it was said."""
    tiers: TierRules = TierRules()
    importance: ImportanceRules = ImportanceRules()
    weight: WeightRules = WeightRules()
    clarity: ClarityRules = ClarityRules()
    facts: FactRules = FactRules()
    editing: EditingRules = EditingRules()
    forgetting: ForgettingRules = ForgettingRules()
    recall: RecallRules = RecallRules()
    retention: RetentionRules = RetentionRules()
