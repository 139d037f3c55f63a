"""The five scores of an event from where one NPC stands, and the memory and evidence that they make."""

from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.patterns.cues import gravity_of_report, is_one_sentence, substance
from townsfolk.actors.model.state.bond import Effect, care_for, is_fair_game
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.actors.perception.habits import Repeats
from townsfolk.actors.perception.subjects import touched_by
from townsfolk.memory.base.units import clamp
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.keeper import importance
from townsfolk.memory.model.memories import (
    Hearing,
    Hold,
    Line,
    Memory,
    Party,
    Reason,
    Scores,
    Source,
    Verdict,
    WeightClass,
)

FEELING_IN_SPEECH = 0.3
"""The emotion of a line that is as glad or as bitter as can be, but tells of nothing grave."""
CONSEQUENCE_IN_SPEECH = 0.85
"""Being told of something changes a little less than the thing itself."""
NOVELTY_OF_SUBSTANCE = 0.2
"""What a line gets for saying anything at all, which lifts it above filler."""
LEAST_SUBSTANCE = 2
ACTS_AS_DEEDS = {"threat": "threaten", "blackmail": "threaten", "insult": "insult"}


@immutable
class Appraisal:
    scores: Scores
    weight_class: WeightClass
    stake: float
    closeness: float
    valence: float
    news: float
    touches: tuple[str, ...]


def touched(npc: Npc, event: Event) -> tuple[str, ...]:
    """The wants, fears and secrets that an event touches, by its words or by its reading."""
    if not npc.profile.has_concerns:
        return ()
    if not (text := " ".join(filter(None, (event.account.text, event.account.object)))):
        return ()
    return touched_by(npc, (*wants_now(npc), *npc.spec.intent.guarded), text, event.reading)


def appraise(npc: Npc, event: Event, source: Source, repeats: Repeats, effect: Effect) -> Appraisal:
    rules, kind, account = npc.rules.importance, npc.kind_of(event), event.account
    emotion, consequence, news, weight_class = _in_itself(npc, event)
    closeness = _closeness(npc, event, source)
    stake = rules.stranger_stake + (1 - rules.stranger_stake) * closeness
    if is_fair_game(npc, account) and source.how != "lived" and not closeness:
        stake = 0.0
    # Doubt makes a wrong to oneself no less pressing.
    belief = 1.0 if account.whom == npc.id else (1 + source.confidence) / 2
    # Words and sights that come again tell nothing new. A deed done again has been done twice.
    if event.reading or kind.weight == "chatter":
        told_again, used_to = 1 + repeats.identical, float(repeats.identical)
    else:
        told_again, used_to = 1, max(min(repeats.identical, repeats.alike), rules.variation * repeats.alike)

    emotion *= stake * belief / told_again / (1 + rules.habituation * used_to)
    consequence *= (1 + stake) / 2 * belief / told_again
    gravity = max(emotion, consequence)
    novelty = gravity
    if _says_something(event):
        novelty = max(novelty, NOVELTY_OF_SUBSTANCE)
    touches = touched(npc, event)
    relevance = max(
        rules.concern_relevance * belief / told_again if touches else 0.0, closeness * gravity / 2
    )
    relationship = clamp(effect.size / rules.full_relationship_change)
    scores = (emotion, relevance, novelty / (1 + used_to), consequence, relationship)

    swing = (kind.trust + kind.affection) / rules.full_relationship_change
    valence = event.reading.valence if event.reading else clamp(swing, -1, 1) * bool(event.intensity)
    rounded = Scores(*(round(score, 3) for score in scores))
    return Appraisal(rounded, weight_class, stake, closeness, valence, news * belief, touches)


def _says_something(event: Event) -> bool:
    if event.reading is None:
        return False
    return bool(event.reading.facts) or substance(event.account.text or "") >= LEAST_SUBSTANCE


def _in_itself(npc: Npc, event: Event) -> tuple[float, float, float, WeightClass]:
    """Emotion, consequence, newsworthiness and weight class, for whoever it befell."""
    kind, reading = npc.kind_of(event), event.reading
    if reading:
        for act, deed in ACTS_AS_DEEDS.items():
            if act in reading.acts and event.account.target:
                kind = npc.rules.kinds[deed]
                break
    emotion, consequence, news = (
        kind.scaled(score, event.intensity) for score in (kind.emotion, kind.consequence, kind.news)
    )
    gravity = 0.0
    if reading:
        gravity = reading.gravity or 0.0
        emotion = max(emotion, FEELING_IN_SPEECH * abs(reading.valence) * _says_something(event))
    elif kind.weight == "chatter" and event.account.text and event.intensity:
        gravity = gravity_of_report(event.account.text)
    emotion, consequence = max(emotion, gravity), max(consequence, CONSEQUENCE_IN_SPEECH * gravity)
    grave = kind.weight == "chatter" and consequence >= npc.rules.tiers.routine_importance
    return emotion, consequence, max(news, gravity), "life" if grave else kind.weight


def _closeness(npc: Npc, event: Event, source: Source) -> float:
    """How near to the NPC an event strikes. What befalls nobody in particular befalls everyone."""
    account = event.account
    if source.how == "lived" or account.whom in (None, npc.id):
        return 1.0
    if event.reading:
        return max(0.0, care_for(npc, account.parties[0].id))
    for_actor = care_for(npc, account.actor.id) / 2 if account.actor else 0.0
    return max(0.0, care_for(npc, account.whom or ""), for_actor)


def other_party(npc: Npc, event: Event) -> Party | None:
    """Whom a memory is filed under: the one who did it, unless that is the NPC itself."""
    return next((party for party in event.account.parties if party.id != npc.id), None)


def memory_of(npc: Npc, event: Event, source: Source, appraisal: Appraisal, effect: Effect) -> Memory:
    scores, kind = appraisal.scores, npc.kind_of(event)
    weighed = importance(scores, npc.rules.importance)
    is_open = kind.effect == "promise" and source.how == "lived"
    kept = weighed >= npc.rules.tiers.long_term_importance
    return Memory(
        id=npc.memory.id_for(event.id),
        tier="long_term" if kept else "recent",
        account=event.account,
        gist=event.gist,
        about=other_party(npc, event),
        at=event.at,
        turn=event.turn,
        event=event.id,
        source=source,
        access=event.access,
        hold=Hold(
            npc.now if source.how == "heard" else event.at,
            emotional=kind.emotional or scores.emotion > npc.rules.clarity.emotional_above,
            precious=bool(event.reading and (event.reading.facts or "confidence" in event.reading.acts))
            or bool(event.claims),
        ),
        scores=scores,
        importance=weighed,
        valence=appraisal.valence,
        touches=appraisal.touches,
        theme=event.reading.theme if event.reading else None,
        only_asks=bool(
            event.reading and event.reading.inquires and is_one_sentence(event.account.text or "")
        ),
        weight_class=appraisal.weight_class,
        first_weight=npc.memory.first_weight(
            appraisal.weight_class, appraisal.stake, scores.emotion, appraisal.closeness
        ),
        cause=event.cause or event.promise,
        hearing=Hearing(npc.now, event.intensity, effect.trust, effect.affection, shaded_by=event.shaded_by)
        if source.how == "heard"
        else None,
        status="open" if is_open else "active",
        reasons=_reasons(npc, event, source, appraisal, weighed),
    )


def _reasons(
    npc: Npc, event: Event, source: Source, appraisal: Appraisal, weighed: float
) -> tuple[Reason, ...]:
    tiers = npc.rules.tiers
    routine = tiers.routine_below(source.how)
    if weighed >= tiers.long_term_importance:
        verdict = npc.reason("kept", event.id, importance=weighed, threshold=tiers.long_term_importance)
    elif weighed >= routine:
        verdict = npc.reason("passing", event.id, importance=weighed, threshold=tiers.long_term_importance)
    else:
        verdict = npc.reason("routine", event.id, importance=weighed, threshold=routine)
    return (verdict, *(npc.reason("touches", event.id, concern=each) for each in appraisal.touches))


def keep_evidence(turn: Turn, event: Event, memory: Memory) -> None:
    if memory.has_line:
        turn.records.put(Line.of(memory))
    turn.records.put(
        Verdict(
            event=event.id,
            memory=memory.id,
            account=memory.account,
            about=memory.about,
            at=memory.at,
            turn=memory.turn,
            source=memory.source,
            access=memory.access,
            intensity=event.intensity,
            scores=memory.scores,
            importance=memory.importance,
            kept=memory.tier == "long_term",
            reasons=memory.reasons,
            hearing=memory.hearing,
            expires_at=turn.now + turn.memory.player_time(turn.rules.tiers.verdicts_last),
        )
    )
