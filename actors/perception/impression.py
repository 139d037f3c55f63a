"""The memory that an appraised event makes, and the evidence that is kept beside it."""

from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.state.bond import Effect
from townsfolk.actors.perception.appraisal import Appraisal
from townsfolk.memory.model.keeper import importance
from townsfolk.memory.model.memories import Hearing, Hold, Line, Memory, Party, Reason, Source, Verdict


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
