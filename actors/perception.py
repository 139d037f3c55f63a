"""Taking in an event: judge it, remember it, and perhaps pass it on."""

from townsfolk.actors import gossip, promises
from townsfolk.actors.appraisal import Appraisal, appraise
from townsfolk.actors.bonds import note_contact
from townsfolk.actors.habits import count_repeat
from townsfolk.actors.messages import Event, Hear, Perceive
from townsfolk.actors.npc import Turn
from townsfolk.actors.opinion import NO_EFFECT, apply_effect, effect_of
from townsfolk.actors.reply import answer
from townsfolk.actors.visits import close_visit, visit_of
from townsfolk.memory.importance import importance
from townsfolk.memory.model import Hold, Line, Memory, Party, Reason, Source, Verdict
from townsfolk.memory.tiers import Visit, admit

LIVED = Source("lived")
WITNESSED = Source("witnessed")


def perceive(turn: Turn, message: Perceive) -> None:
    event = message.event
    account = event.account
    lived = turn.id in (account.who, account.whom)
    other = _about(turn, event)
    # Speech with no target is said to everyone in the room.
    with_me = lived or (event.reading is not None and account.target is None)
    visit = None
    if other and with_me:
        note_contact(turn, other, event.at, event.id)
        visit = visit_of(turn, other, event.at)
    _learn(turn, event, LIVED if lived else WITNESSED, visit)
    if message.ask:
        answer(turn, event, message.ask)
    leaving = turn.kind_of(event).effect == "farewell" or (event.reading and "farewell" in event.reading.acts)
    if visit and leaving:
        close_visit(turn, visit.player)


def hear(turn: Turn, message: Hear) -> None:
    source = gossip.as_believed(turn, message.source)
    if turn.records.get(Verdict, message.story.id) or turn.memory.of_event(message.story.id):
        gossip.corroborate(turn, message.story, source)
    else:
        _learn(turn, message.story, source, None)


def _learn(turn: Turn, event: Event, source: Source, visit: Visit | None) -> None:
    repeats = count_repeat(turn, event)
    effect = effect_of(turn, event, source, repeats.identical if event.reading else repeats.alike)
    if not promises.take_in(turn, event):
        effect = NO_EFFECT
    appraisal = appraise(turn, event, source, repeats, effect)
    memory = _memory_of(turn, event, source, appraisal)
    admit(turn.memory, memory, visit)
    _keep_evidence(turn, event, memory)
    apply_effect(turn, event, effect, source, remembered=memory.tier == "long_term")
    gossip.retell(turn, event, source, appraisal.news)


def _about(turn: Turn, event: Event) -> Party | None:
    """Whom a memory is filed under: the one who did it, unless that is the NPC itself."""
    return next((party for party in event.account.parties if party.id != turn.id), None)


def _memory_of(turn: Turn, event: Event, source: Source, appraisal: Appraisal) -> Memory:
    scores, kind = appraisal.scores, turn.kind_of(event)
    weighed = importance(scores, turn.rules.importance)
    is_open = kind.effect == "promise" and source.how == "lived"
    kept = weighed >= turn.rules.tiers.long_term_importance
    return Memory(
        id=turn.memory.id_for(event.id),
        tier="long_term" if kept else "recent",
        account=event.account,
        gist=event.gist,
        about=_about(turn, event),
        at=event.at,
        turn=event.turn,
        event=event.id,
        source=source,
        access=event.access,
        hold=Hold(
            turn.now if source.how == "heard" else event.at,
            emotional=kind.emotional or scores.emotion > turn.rules.clarity.emotional_above,
        ),
        scores=scores,
        importance=weighed,
        valence=appraisal.valence,
        weight_class=appraisal.weight_class,
        first_weight=turn.memory.first_weight(
            appraisal.weight_class, appraisal.stake, scores.emotion, appraisal.closeness
        ),
        cause=event.cause or event.promise,
        status="open" if is_open else "active",
        reasons=_reasons(turn, event, appraisal, weighed),
    )


def _reasons(turn: Turn, event: Event, appraisal: Appraisal, weighed: float) -> tuple[Reason, ...]:
    tiers = turn.rules.tiers
    if weighed >= tiers.long_term_importance:
        verdict = turn.reason("kept", event.id, importance=weighed, threshold=tiers.long_term_importance)
    elif weighed >= tiers.routine_importance:
        verdict = turn.reason("passing", event.id, importance=weighed, threshold=tiers.long_term_importance)
    else:
        verdict = turn.reason("routine", event.id, importance=weighed, threshold=tiers.routine_importance)
    return (verdict, *(turn.reason("touches", event.id, concern=each) for each in appraisal.touches))


def _keep_evidence(turn: Turn, event: Event, memory: Memory) -> None:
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
            expires_at=turn.now + turn.memory.player_time(turn.rules.tiers.verdicts_last),
        )
    )
