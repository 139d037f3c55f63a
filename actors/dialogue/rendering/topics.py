"""What an NPC brings up unasked: a thing from its agenda, an old grievance, or an arc's next stage."""

from townsfolk.actors.dialogue.rendering import quests
from townsfolk.actors.dialogue.rendering.material import Option
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.state.agenda import PRESSING, Agenda, Item, agenda_for
from townsfolk.actors.model.state.bond import SHORT_AT
from townsfolk.actors.model.state.feelings import is_low
from townsfolk.actors.model.state.wants import open_story, open_wants
from townsfolk.actors.model.wording.persons import as_aim
from townsfolk.actors.safety.open_stages import Position, unsaid_to
from townsfolk.memory.base.values import replace


def reproach(speaker: Speaker) -> bool:
    """Let down once, it asks. Twice, it is short. After that it has stopped asking."""
    turn, times = speaker.turn, speaker.bond.stood_up
    agenda = agenda_for(turn, speaker.player.id)
    if (item := next((each for each in agenda.items if each.matter in PRESSING), None)) is None:
        return False
    turn.records.put(replace(agenda, items=tuple(each for each in agenda.items if each != item)))
    step = "asks" if times < SHORT_AT else "short" if times == SHORT_AT else "silent"
    speaker.because(f"stood_up_{step}", item.event)
    if step != "silent":
        if item.matter == "broken":
            _tell(speaker, item, "promise_broken")
        speaker.say(f"{item.matter}.{step}")
        speaker.asked = step == "asks"
    return step != "silent"


def raise_something(speaker: Speaker, *, fits: bool, is_meeting: bool) -> bool:
    """On meeting with nothing else to raise, it may speak of what weighs most between the two."""
    turn = speaker.turn
    agenda = agenda_for(turn, speaker.player.id)
    if fits and not speaker.has_told and _grievance(speaker):
        return True
    is_free = fits and not (speaker.asked or speaker.has_told) and speaker.result.manner != "short"
    # A new visit is a new chance, however lately the last thing was raised.
    is_rested = not agenda.rest or speaker.dealings.thread is None
    if is_free and is_rested and (after := _next_of(speaker, agenda)):
        turn.records.put(replace(after, rest=turn.rules.reply.agenda_rest))
        return True
    if agenda.rest:
        turn.records.put(replace(agenda, rest=agenda.rest - 1))
    if not (is_free and is_meeting):
        return False
    material, has_a_life = speaker.material, turn.spec.schedule or turn.spec.place
    return (
        (speaker.tone != "cold" and speaker.tell_one(material.yesterday()))
        or speaker.tell_one(material.anchors())
        or speaker.tell_one(material.repute())
        or bool(has_a_life and speaker.tone != "cold" and speaker.tell_one(material.own_life(asked=False)))
        or _speaks_its_mind(speaker)
    )


def _speaks_its_mind(speaker: Speaker) -> bool:
    """To a face that it knows: a grudge against another NPC while that lasts, and each want once."""
    turn = speaker.turn
    if speaker.tone == "cold" or speaker.bond.familiarity < turn.rules.absence.missed_familiarity:
        return False
    if speaker.tell_one(speaker.material.grudges()):
        told = speaker.result.recalled[-1]
        speaker.because("agenda_grudge", told.event, name=turn.name_of(told.who or ""))
        return True
    agenda = agenda_for(turn, speaker.player.id)
    unsaid = (
        each for each in open_wants(turn) if f"aim/{each}" not in agenda.once and speaker.taboos.allow(each)
    )
    if (want := next(unsaid, None)) is None:
        return False
    turn.records.put(replace(agenda, once=(*agenda.once, f"aim/{want}")))
    speaker.because("agenda_aim", want=want)
    return speaker.say("want.on_my_mind", aim=as_aim(want))


def _grievance(speaker: Speaker) -> bool:
    if not is_low(speaker.turn) or not speaker.tell_one(speaker.material.grievances()):
        return False
    speaker.because("grievance", speaker.result.recalled[-1].event)
    return True


def _next_of(speaker: Speaker, agenda: Agenda) -> Agenda | None:
    """The agenda without what it raised, if it raised anything."""
    turn = speaker.turn
    for item in (
        each for each in agenda.items if each.not_before <= turn.now and each.matter not in PRESSING
    ):
        if speaker.bond.stood_up > SHORT_AT and item.matter == "promise_due":
            continue
        if turn.memory.held(turn.memory.id_for(item.event)) and (
            item.matter == "concern" or _tell(speaker, item, "noted")
        ):
            speaker.say(f"follow_up.{item.matter}")
            speaker.because(f"agenda_{item.matter}", item.event)
            speaker.asked = True
            return replace(agenda, items=tuple(each for each in agenda.items if each != item))
    if speaker.say_designed(speaker.moment("agenda"), unless=agenda.once):
        speaker.because("agenda_line")
        return replace(agenda, once=(*agenda.once, speaker.result.lines[-1].id or ""))
    if speaker.tone == "cold":
        return None
    if quests.ask(speaker, asked=False):
        return agenda
    lately = turn.now - turn.memory.player_time(turn.rules.reply.agenda_lasts)
    for change in open_story(turn, speaker.player.id):
        key = f"want/{change.want}"
        if change.at > lately and key not in agenda.once:
            speaker.say(f"want.{change.outcome}", aim=as_aim(change.want))
            if change.then:
                speaker.say("want.then", aim=as_aim(change.then))
            speaker.because("agenda_want", change.reason.event, want=change.want)
            return replace(agenda, once=(*agenda.once, key))
    return agenda if _owns_up(speaker) else None


def _owns_up(speaker: Speaker) -> bool:
    """To what it once kept from a player whom it has since come to trust."""
    turn, dealings = speaker.turn, speaker.dealings
    owed = (
        each
        for each in turn.spec.intent.secrets
        if each.about in dealings.withheld and each.about not in dealings.confided
    )
    if speaker.bond.trust < turn.rules.reply.confide_trust or (secret := next(owed, None)) is None:
        return False
    speaker.say("owning_up", subject=secret.about)
    if secret.about in dealings.lies:
        speaker.say("confession")
    speaker.say("verbatim", subject=secret.truth)
    speaker.because("agenda_secret", subject=secret.about, trust=f"{speaker.bond.trust:g}")
    speaker.result.stance = "confide"
    speaker.dealings = replace(dealings, confided=(*dealings.confided, secret.about))
    return True


def _tell(speaker: Speaker, item: Item, situation: str) -> bool:
    turn = speaker.turn
    memory = turn.memory.held(turn.memory.id_for(item.event))
    if (
        memory is None
        or not turn.may_tell(memory.access, speaker.player.id)
        or turn.memory.clarity(memory) == "trace"
    ):
        return False
    return speaker.tell_one([Option(memory, situation)])


def words_for(position: Position) -> str | None:
    if position.course.unsaid == "opening":
        return position.stage.opening
    return position.pending.ask if position.pending else None


def are_answer_enough(speaker: Speaker) -> bool:
    """They are when the line brought them about, or when they are the NPC's last."""
    event = speaker.last.event if speaker.last else None
    return any(
        words_for(each) and (each.stage.silent or (event and each.course.answers == event))
        for each in unsaid_to(speaker.turn, speaker.player.id)
    )


def say_milestones(speaker: Speaker) -> None:
    for position in unsaid_to(speaker.turn, speaker.player.id):
        speaker.turn.records.put(replace(position.course, unsaid=None, answers=None))
        if words := words_for(position):
            speaker.say_one_of([words])
        is_asking = position.course.unsaid == "ask"
        stage = position.course.pending if is_asking else position.stage.id
        speaker.because("stage_pending" if is_asking else "stage_entered", arc=position.name, stage=stage)
