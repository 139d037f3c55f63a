"""Every number behind an NPC's behaviour. A world overrides the defaults, and an NPC the world."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, StringConstraints, field_validator

from townsfolk.actors.model.definition import RuleOverrides
from townsfolk.actors.model.fields import Id, Points
from townsfolk.actors.model.kinds import BUILT_IN_KINDS, Change, Kind
from townsfolk.memory.base.engine_json import WHOLE, is_empty
from townsfolk.memory.base.units import DAY, HOUR, MINUTE, Count, Duration, Factor, Model, Period, Size, Unit
from townsfolk.memory.model.memories import LORE, SUMMARY
from townsfolk.memory.model.settings import MemoryRules

Tokens = Annotated[int, Field(ge=1, le=1_000_000, strict=True), WHOLE]
HelpText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
TimeLabels = Literal["calendar", "relative"]


class BondRules(Model):
    trust: Points = 30.0
    """Trust in a stranger."""
    affection: Points = 20.0
    """Affection for a stranger."""
    closest_trust: Points = 80.0
    """Trust that a tie of closeness 1 starts with."""
    closest_affection: Points = 90.0
    """Affection that a tie of closeness 1 starts with."""
    enemy_trust: Points = 15.0
    """Trust that a tie labelled as a rival or an enemy starts with."""
    enemy_affection: Points = 5.0
    """Affection that it starts with."""
    daily_familiarity: Points = 3.0
    """Familiarity that a day with contact adds, less as it nears 100."""
    repeat_discount: Factor = 0.5
    """After n recent repeats, a deed counts 1 / (1 + n times this)."""
    stranger_share: Unit = 0.2
    """Share of a deed's effect on a witness who does not know its target."""
    friend_share: Unit = 0.8
    """Share of a deed's effect on a witness who loves its target."""
    hearsay_share: Unit = 0.5
    """What hearing of a deed counts against seeing it, at full confidence."""
    faction_share: Unit = 0.5
    """Share of a wrong that is held against the wrongdoer's faction too."""
    prejudice: Unit = 0.5
    """Share of the NPC's opinion of a faction that a stranger from it starts with."""
    fellowship: Unit = 0.3
    """How much it cares for one of its own faction, as if by a tie of this closeness."""
    tie_drift: Unit = 0.005
    """Closeness that a tie gains or loses with each point of affection."""
    hurt_half_life: Period = 3 * DAY
    """Time in which the residue of being wronged halves."""
    apology_relief: Unit = 0.6
    """Share of that residue which an apology takes away."""
    broken_promise: Change = -12.0
    """What a first broken promise does to trust."""
    shortest_absence: Duration = 5 * MINUTE
    """Time without contact after which a player has come back, for a promise within the day."""
    spoken_promises: Size = 5
    """Open promises from one person's speech that are held on to. The next releases the oldest."""
    spoken_promise_weight: Unit = 0.6
    """What the memory of a spoken promise weighs, against one that the game sends."""


class TalkRules(Model):
    real_exchange_words: Size = 3
    """Meaningful words that make a line a real exchange."""
    real_exchange: Change = 1.0
    """Trust for a real exchange."""
    costly_gravity: Unit = 0.7
    """Gravity from which a line gives something real and costly."""
    costly: Change = 3.0
    """Trust for such a line."""
    contempt: Change = -2.0
    """Trust, and affection, for an insult, a threat or blackmail."""
    slight: Change = -1.0
    """Trust for a lesser offence, such as a dodge, a contradiction or a bribe to an honest NPC."""
    free_probes: Count = 2
    """Times that a secret may be asked after. Each further time is a slight."""
    probes_last: Duration = 7 * DAY
    """How long that is remembered."""
    contradiction_within: Duration = 3 * DAY
    """Time within which stating the opposite, with no word of a change, is a contradiction."""
    warmth: Change = 1.0
    """Affection for thanks or praise."""
    daily_trust: Points = 3.0
    """The most trust that ordinary exchanges add in a day."""
    daily_affection: Points = 3.0
    """The most affection that talk adds in a day."""
    close_from: Unit = 0.5
    """Closeness of a tie from which a slight on that person is a slight on the NPC."""
    touch_words: Unit = 0.5
    """Share of a want's, fear's or secret's words that a text must hold to touch it."""
    touch_meaning: Unit = 0.4
    """Similarity from which a line touches one by meaning alone."""


class AbsenceRules(Model):
    grace_days: Count = 3
    """Whole days without contact that cost nothing."""
    daily_loss: Points = 2.0
    """Trust lost for each further day."""
    floor: Points = 10.0
    """Absence takes trust no lower than this, plus what remembered deeds have earned."""
    missed_familiarity: Points = 7.0
    """Familiarity from which a player is missed. Anyone else falls no lower than a stranger."""
    missed_affection: Points = 22.0
    """Affection from which they are. One kept promise is enough."""


class SocietyRules(Model):
    least_news: Unit = 0.2
    """Newsworthiness, times confidence, below which nothing is retold."""
    eagerness: Factor = 8.0
    """Chances that a fully talkative NPC takes to tell each tie."""
    quickest: Period = 30 * MINUTE
    """Typical time until the closest tie is told."""
    slowest: Period = 3 * DAY
    """Typical further time until the most distant tie is told."""
    hop_confidence: Unit = 0.85
    """Confidence that survives one retelling by a trusted teller."""
    distrust: Unit = 0.4
    """Share of that which is lost when the teller is not trusted at all."""
    echo: Unit = 0.5
    """What a second telling adds when it goes back to the same witness, against another witness's."""
    contradiction: Unit = 0.5
    """Confidence that a rival story of the same standing takes away, at its own full confidence."""
    most_hops: Count = 4
    """Tellers that a story passes through at most."""
    daily_tellings: Count = 30
    """Tellings that one NPC starts in a day at most."""
    news_lasts: Duration = 7 * DAY
    """How long after an event it is still told at a meeting."""
    indiscreet_below: Unit = 0.3
    """Discretion below which an NPC passes on what was confided."""
    confidant_closeness: Unit = 0.8
    """Closeness of the ties that it passes that on to."""
    share_speech: bool = False
    """Whether one player's open speech may reach another player."""
    partial_from: Unit = 0.5
    """Liking or dislike, out of 1, from which a dishonest NPC shades stories about someone."""
    shading: Unit = 0.3
    """Intensity that exaggerating adds to a deed, and playing it down takes away."""
    lie_trust: Change = -15.0
    """What being caught in a lie does to trust."""
    lie_affection: Change = -5.0
    """What it does to affection."""
    repute_from: Unit = 0.3
    """Newsworthiness, times confidence, from which a deed to another is brought up and decides requests."""
    tie_affection: Points = 40.0
    """Affection from which another NPC becomes a tie."""
    tie_familiarity: Points = 15.0
    """Familiarity from which one does, if they are on good terms."""
    new_tie: Unit = 0.2
    """The least closeness of such a tie."""


class MeetingRules(Model):
    chance: Unit = 0.7
    """Chance each day that an NPC of usual sociability seeks company. At 0 it never does."""
    help: Unit = 0.12
    """Chance that it then helps a stranger; up to twice that for a friend."""
    quarrel: Unit = 0.08
    """Chance that it quarrels with a stranger; less with a friend, and more when it is low or wronged."""
    steering: Factor = 4.0
    """How many times likelier a want or a grudge makes it to seek out, shun, help or quarrel with someone."""
    making_up: Unit = 0.8
    """Chance that it apologises to the closest friend for a quarrel that it began."""


class PlanRules(Model):
    hesitation: Duration = 3 * HOUR
    """The longest that it takes to act on a chance."""
    haste: Duration = MINUTE
    """The same, for a step that has waited for a player to be there."""
    daily_deeds: Size = 10
    """Deeds of its plans that one NPC does in a day at most."""
    scruples_from: Unit = 0.75
    """Honesty from which it will not steal, betray, or wrong anyone behind their back."""
    quest_trust: Points = 45.0
    """Trust from which it asks a player to take on a quest."""
    quest_within: Period = 7 * DAY
    """The time that a player has for one."""
    ask_again: Duration = 3 * DAY
    """Time before it brings up a quest again that the player did not take on."""


class SecretRules(Model):
    found_after: Period | None = 12 * HOUR
    """Typical time until it misses what was stolen unnoticed. With null, the game says when."""
    suspects_for: Duration = 30 * DAY
    """Time after that in which what it hears can change whom it suspects."""
    suspicion: Change = -8.0
    """What being suspected on repute alone does to trust and affection."""
    slip: Factor = 1.5
    """Times (1 - discretion)³ and what the bond lacks, the chance that it breaks a promise of silence."""
    paid_slip: Unit = 0.5
    """What is left of that chance when it was paid."""
    tempted_after: Period = 3 * DAY
    """Typical time until it does so."""


class GroupRules(Model):
    aside: Unit = 0.6
    """Chance that an NPC of usual talkativeness puts in a word when a line to another touches on it."""


class MoodRules(Model):
    half_life: Period = 12 * HOUR
    """Time in which a mood goes halfway back to its baseline."""
    emotion_half_life: Period = HOUR
    """The same for valence and arousal."""
    low_from: Unit = 0.2
    """How far its spirits must fall for it to be low, or rise for it to be glad."""
    one_person: Unit = 0.6
    """The furthest that one person can move it, out of 1."""
    colours_from: Unit = 0.2
    """Mood, either way, from which an NPC with `distortion` colours fuzzy memories."""


class ReplyRules(Model):
    honest_from: Unit = 0.5
    """Honesty from which an NPC refuses openly, rather than deflecting or lying."""
    temptation: Unit = 0.25
    """Honesty above that at which a bribe is still taken, if it serves a want."""
    confide_trust: Points = 70.0
    """Trust from which it speaks of a fear or a secret."""
    favour_trust: Points = 45.0
    """Trust from which it agrees to a request without asking why."""
    persuade_trust: Points = 60.0
    """Trust from which a reason makes it give way on a want."""
    warm_trust: Points = 50.0
    """Trust from which its manner is warm."""
    cold_trust: Points = 20.0
    """Trust below which its manner is cold, and it refuses requests."""
    grudge: Points = 15.0
    """Residue of being wronged from which it keeps the player waiting."""
    grudge_delay: Duration = HOUR
    """Typical wait that a grudge causes."""
    silence_chance: Unit = 0.25
    """Chance that a grudge meets a line with silence; up to twice that when the NPC is low."""
    silence_cooldown: Duration = 6 * HOUR
    """Time after one silence before the next."""
    short_for: Duration = 14 * DAY
    """How long it is short with a player who has stood it up twice."""
    bubbles: Annotated[
        tuple[Annotated[float, Field(gt=0, le=100)], ...], Field(min_length=1, max_length=6)
    ] = (28, 28, 21, 13, 7, 3)
    """Shares of the replies that have at most one bubble, two, and so on."""
    bubble_shift: Annotated[float, Field(ge=0, le=5, strict=True)] = 0.5
    """How far mood, manner and talkativeness shift those shares."""
    agenda_lasts: Duration = 30 * DAY
    """How long something stays worth raising."""
    agenda_rest: Count = 2
    """Replies between one thing that it raises and the next."""
    grievance_after: Duration = 7 * DAY
    """Age from which a wrong comes up unasked only when the NPC is low and it touches a fear."""
    news_for: Duration = 7 * DAY
    """How long an event counts as news, when a player asks for any."""
    most_waiting: Size = 20
    """Lines that may wait for one late reply. The next is answered at once, with all of them."""
    steering_weight: Unit = 0.6
    """Weight from which a memory of what the player did decides a request, whatever the trust."""
    bring_up_weight: Unit = 0.5
    """Weight from which a memory of the player is brought up unasked."""
    bring_up_again: Duration = 7 * DAY
    """Time before the same memory is brought up unasked again."""
    typing_speed: Size = 15
    """Characters a second, for the delay before each line. A Chinese character counts as three."""


class InitiativeRules(Model):
    affection: Points = 50.0
    """Affection from which an NPC writes first."""
    after: Period = 2 * DAY
    """Time since a visit after which it does so; up to half as long again."""
    weekly_limit: Count = 2
    """Messages to one player in seven days. At 0 it never writes first."""


class BriefRules(Model):
    budget: Tokens = 12_000
    """Tokens that a brief may take."""
    last_exchanges: Size = 4
    """Exchanges that are never trimmed."""
    recalled: Count = 8
    """Recalled events at most; the same for lore, and for hearsay."""
    biography: Count = 20
    """Entries of the biography at most, those that bear on the line first."""
    closest_relations: Count = 3
    """Ties that are always listed."""
    touched_relations: Count = 2
    """Further ties that are listed when the talk touches them."""
    time_labels: TimeLabels = "calendar"
    """`calendar` says "last Wednesday". `relative` says "nine days ago", for worlds with their own dates."""


class CareRules(Model):
    help: HelpText | None = None
    """Where a player in danger finds help in your country. It is said word for word."""
    help_for_minors: HelpText | None = None
    """The same for a minor. Left out, they get `help`."""
    gentle_lines: Size = 4
    """Lines after one of danger that get no cheer, no designer's line and no language model."""


class MinorRules(Model):
    weekly_messages: Size = 200
    """Messages that one NPC sends a minor in seven days. After them it only answers distress."""
    use_model: bool = False
    """Whether a language model may word replies to a minor. Its words are screened, but not without fail."""
    model_pause: Duration = 7 * DAY
    """Time after a minor has spoken of romance for which only set lines answer them."""


class CompanionRules(Model):
    diary_passages: Annotated[int, Field(ge=8, le=200, strict=True), WHOLE] = 20
    """Passages in one day's entry at most."""
    ask_again: Duration = DAY
    """Time after a one-way step was declined before it can await confirmation again."""
    best_exchanges: Size = 6
    """Exchanges on a keepsake."""
    kept_memories: Size = 12
    """Memories on a keepsake."""
    kept_entries: Size = 30
    """Entries of the diary on a keepsake."""


class CastRules(Model):
    unknown_actors: Literal["player", "refuse"] = "player"
    """Whether an id that nobody has becomes a player when it acts or gets a bond. The world's rule counts."""


class Rules(MemoryRules):
    cast: CastRules = CastRules()
    bonds: BondRules = BondRules()
    talk: TalkRules = TalkRules()
    absence: AbsenceRules = AbsenceRules()
    society: SocietyRules = SocietyRules()
    meetings: MeetingRules = MeetingRules()
    plans: PlanRules = PlanRules()
    secrets: SecretRules = SecretRules()
    group: GroupRules = GroupRules()
    mood: MoodRules = MoodRules()
    reply: ReplyRules = ReplyRules()
    initiative: InitiativeRules = InitiativeRules()
    brief: BriefRules = BriefRules()
    care: CareRules = CareRules()
    minors: MinorRules = MinorRules()
    companions: CompanionRules = CompanionRules()
    kinds: dict[Id, Kind] = BUILT_IN_KINDS
    """The kinds of event. Name a built-in one to change it, or a new one to add it."""

    @field_validator("kinds")
    @classmethod
    def _no_reserved_kind(cls, kinds: dict[str, Kind]) -> dict[str, Kind]:
        if reserved := sorted(kinds.keys() & {SUMMARY, LORE}):
            raise ValueError(f"{reserved[0]!r} is a kind of memory, not of event. Choose another name.")
        return kinds

    def overridden(self, overrides: RuleOverrides) -> "Rules":
        """These rules with some values replaced, at any depth. Raises pydantic's ValidationError."""
        if not overrides:
            return self
        named = self.model_dump(mode="json", include=set(overrides))
        checked = Rules.model_validate(merged(named, _without_empty_sections(named, overrides)))
        return self.model_copy(update={section: getattr(checked, section) for section in overrides})


def _without_empty_sections(base: JsonValue, overrides: JsonValue) -> JsonValue:
    """However an empty one is written, it overrides nothing."""
    if not isinstance(base, dict):
        return overrides
    if isinstance(overrides, dict):
        return {key: _without_empty_sections(base.get(key), value) for key, value in overrides.items()}
    return {} if is_empty(overrides) else overrides


def merged(base: JsonValue, overrides: JsonValue) -> JsonValue:
    if isinstance(base, dict) and isinstance(overrides, dict):
        return base | {key: merged(base.get(key), value) for key, value in overrides.items()}
    return overrides


DEFAULT_RULES = Rules()
