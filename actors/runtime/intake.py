"""Taking in an event: judge it, remember it, and perhaps pass it on."""

from townsfolk.actors.companions.progress import attend
from townsfolk.actors.dialogue.bark import react
from townsfolk.actors.dialogue.exchange import speak_aloud
from townsfolk.actors.dialogue.initiative import announce_milestones
from townsfolk.actors.dialogue.policy import pledges
from townsfolk.actors.dialogue.reply import answer, fall_silent
from townsfolk.actors.intent import mood, quests, turning_points
from townsfolk.actors.model.messages import Event, GoOut, Hear, Met, Perceive
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.model.state.bond import NO_EFFECT, Effect
from townsfolk.actors.model.state.rapport import hear_response
from townsfolk.actors.perception import claims
from townsfolk.actors.perception.appraisal import appraise, keep_evidence, memory_of, other_party
from townsfolk.actors.perception.focus import note_subjects
from townsfolk.actors.perception.habits import Repeats, count_repeat
from townsfolk.actors.relationships import promises
from townsfolk.actors.relationships.bonds import note_contact
from townsfolk.actors.relationships.opinion import accept_apology, apply_effect, effect_of
from townsfolk.actors.runtime.visits import close_visit, visit_of
from townsfolk.actors.society import disputes, gossip, hearsay, lies, meetings, suspicion, ties
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.forgetfulness import lose_some
from townsfolk.memory.lifecycle.tiers import Visit, admit
from townsfolk.memory.model.memories import Memory, Source, Verdict

LIVED = Source("lived")
WITNESSED = Source("witnessed")


@immutable
class _Lesson:
    story: Event
    """The event as it would be retold."""
    memory: Memory
    effect: Effect
    news: float
    players: list[str]
    """Those whose arcs it may have moved."""


def perceive(turn: Turn, message: Perceive) -> None:
    event = message.event
    account = event.account
    lived = turn.id in (account.who, account.whom)
    other = other_party(turn, event)
    # Speech with no target is said to everyone in the room.
    with_me = lived or (event.reading is not None and account.target is None)
    visit = None
    # A promise is excused or released in the other's absence as often as not.
    if (
        other
        and with_me
        and not account.unnoticed
        and turn.kind_of(event).effect not in ("excused", "released")
    ):
        if other.type == "player":
            pledges.keep_by_visiting(turn, other, event)
        note_contact(turn, other, event.at, event.id)
        visit = visit_of(turn, other, event.at)
    if visit and event.reading and account.who == visit.player:
        hear_response(turn, visit.player, account.text or "")
        if turn.spec.traits.forgetful:
            lose_some(turn.memory, visit.player, lambda label: turn.draw("forget", event.id, label))
    repeats = count_repeat(turn, event)
    lesson = _learn(turn, event, LIVED if lived else WITNESSED, repeats, visit)
    if other and lived and not account.unnoticed:
        ties.grow_close(turn, other, event.id)
    gossip.retell(turn, lesson.story, lesson.memory, lesson.news)
    live_through_deeds(turn)
    if message.ask and event.reading:
        answer(turn, event, message.ask, lesson.effect.code)
        gossip.tell_aloud(turn, event, turn.reply.recalled if turn.reply and len(event.witnesses) > 1 else ())
    else:
        if message.ask:
            react(turn, event, repeats.alike)
        _announce(turn, lesson, event)
    if other and (visit or message.in_group) and event.reading and not (turn.reply and turn.reply.lines):
        note_subjects(turn, other.id, account.text or "")
    if turn.kind_of(event).effect == "death" and account.whom == turn.id:
        fall_silent(turn, turn.reason("died", event.id))
    leaving = turn.kind_of(event).effect == "farewell" or (event.reading and "farewell" in event.reading.acts)
    if visit and leaving:
        close_visit(turn, visit.player)


def live_through_deeds(turn: Turn) -> None:
    """Those of its own making, which may lead to more. They are no visit from a player."""
    while turn.deeds_lived < len(turn.deeds):
        event = turn.deeds[turn.deeds_lived]
        turn.deeds_lived += 1
        other = other_party(turn, event)
        if other and other.type == "npc" and not event.account.unnoticed:
            note_contact(turn, other, event.at, event.id)
        lesson = _learn(turn, event, LIVED, count_repeat(turn, event))
        gossip.retell(turn, lesson.story, lesson.memory, lesson.news)
        _announce(turn, lesson, event)
    quests.review(turn)


def go_out(turn: Turn, message: GoOut) -> None:
    if meeting := meetings.go_out(turn, message):
        told = _meet(turn, meeting)
        meetings.let_others_know(turn, meeting, _within_earshot(turn, message.players), told)


def be_met(turn: Turn, met: Met) -> None:
    told = _meet(turn, met.event)
    if turn.id == met.event.account.whom and (players := _within_earshot(turn, met.players)):
        speak_aloud(turn, met, players, told)


def _meet(turn: Turn, meeting: Event) -> Hear | None:
    """Those who part on good terms have swapped news. Returns what this one told."""
    perceive(turn, Perceive(meeting))
    took_part, told = turn.id in (meeting.account.who, meeting.account.whom), None
    if took_part and not turn.kind_of(meeting).harmful and (other := other_party(turn, meeting)):
        told = gossip.tell_in_person(turn, other.id, meeting.id)
    if turn.head.next_outing is None:
        meetings.plan(turn)
    return told


def _within_earshot(turn: Turn, players: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted({*players, *(visit.player for visit in turn.records.find(Visit))}))


def hear(turn: Turn, message: Hear) -> None:
    story, source = message.story, hearsay.as_believed(turn, message.source)
    claims.note_living(turn, source.chain[-1])
    if known := turn.memory.of_event(story.id):
        _hear_again(turn, known, story, source)
    elif turn.records.get(Verdict, story.id) is None:
        lesson = _learn(turn, story, source, count_repeat(turn, story))
        gossip.retell(turn, lesson.story, lesson.memory, lesson.news)
        _announce(turn, lesson, story)


def _announce(turn: Turn, lesson: _Lesson, event: Event) -> None:
    for player in lesson.players:
        announce_milestones(turn, player, event.turn + 1)


def _hear_again(turn: Turn, known: Memory, story: Event, source: Source) -> None:
    judged = known.hearing or turn.records.get(Verdict, story.id) or story
    if (dispute := disputes.weigh(turn, known, judged.intensity, story, source)) is None:
        return
    lesson = _learn(turn, story, disputes.give_up(turn, known, dispute, source), Repeats())
    memory = disputes.note_change(turn, known, lesson.memory, dispute)
    if dispute.is_settled:
        gossip.retell(turn, lesson.story, memory, lesson.news)


def _learn(turn: Turn, event: Event, source: Source, repeats: Repeats, visit: Visit | None = None) -> _Lesson:
    effect = effect_of(turn, event, source, repeats.identical if event.reading else repeats.alike)
    if not promises.take_in(turn, event):
        effect = NO_EFFECT
    appraisal = appraise(turn, event, source, repeats, effect)
    memory = pledges.take_in(turn, event, memory_of(turn, event, source, appraisal, effect))
    admit(turn.memory, memory, visit)
    keep_evidence(turn, event, memory)
    revived = claims.learn_facts(turn, event, source)
    if event.account.unnoticed:
        lies.keep_hidden(turn, turn.records.get(Memory, memory.id) or memory)
        memory = turn.records.get(Memory, memory.id) or memory
    mended = claims.mark_earlier(turn, event)
    mood.stir(turn, memory, appraisal.closeness)
    apply_effect(turn, event, effect, source, remembered=memory.tier == "long_term")
    accept_apology(turn, event)
    turning_points.take_in(turn, event, source)
    suspicion.take_in(turn, event, source)
    quests.take_in(turn, event)
    players = attend(turn, event, memory, said_before=bool(event.reading and repeats.identical))
    # Amends are as much news as the wrong was, or a name could never be cleared.
    wrongs = (turn.rules.kinds.get(each.account.kind) for each in mended)
    # So is a return from the dead.
    news = max((appraisal.news, *(kind.news for kind in wrongs if kind), float(bool(revived))))
    story = replace(event, claims=(*event.claims, *revived)) if revived else event
    return _Lesson(story, turn.records.get(Memory, memory.id) or memory, effect, news, players)
