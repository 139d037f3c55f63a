"""Posting an event that has been read, to all who perceive it, and journalling what came of it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from townsfolk.actors.dialogue.utterance import reply_id
from townsfolk.actors.model.feed import CareOutput
from townsfolk.actors.model.messages import Aside, Ask, Event, Perceive, PutInAWord
from townsfolk.actors.model.views import Reply
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.runtime.mailbox import Letter
from townsfolk.actors.safety.care import level_of
from townsfolk.memory.model.memories import Reason
from townsfolk.world.api.answers import EventResult
from townsfolk.world.core.step import Step
from townsfolk.world.events.admission import Admitted


@dataclass(frozen=True, slots=True)
class Asking:
    """What was found for a line that wants a reply, by a search or in the journal."""

    npc: str
    ask: Ask
    aside_after: Callable[[Event, Reply], Awaitable[Aside | None]]


async def deliver(step: Step, admitted: Admitted, event: Event, asking: Asking | None) -> EventResult:
    """Its people have been introduced."""
    reply, in_group = None, asking is not None and event.account.target is None
    if asking and in_group:
        event = replace(event, account=replace(event.account, target=step.roster.party(asking.npc)))
    await _tell_of_danger(step, event)
    if event.reading and event.reading.is_alarming:
        event = replace(event, access=replace(event.access, privacy="sealed"))
    player = step.roster.member(event.account.who or "") if admitted.spec.reply else None
    ask = replace(asking.ask if asking else Ask(), mode=player.memory_mode if player else None)
    replier = asking.npc if asking else _barker(step, admitted, event)
    for npc in admitted.perceivers:
        letter = await step.post(npc, Perceive(event, ask if npc == replier else None, in_group))
        if npc == replier:
            await step.drain()
            reply = _reply_in(letter, event)
    aside, said = await asking.aside_after(event, reply) if asking and reply else None, None
    if aside:
        letter = await step.post(aside.npc, PutInAWord(event, aside, ask.mode))
        await step.drain()
        said = letter.turn.aside if letter.turn else None
    await step.take_effect(event)
    step.events = event.number
    step.journal(
        "event",
        admitted.spec,
        id=event.id,
        reading=event.reading,
        cues=ask.cues,
        answer=ask.answer,
        reply=reply,
        aside=aside,
        aside_said=said,
    )
    return EventResult(id=event.id, status="applied", reply=reply, aside=said)


def _barker(step: Step, admitted: Admitted, event: Event) -> str | None:
    """The target, or else the first witness."""
    if not admitted.spec.reply:
        return None
    is_deadly = step.roster.rules.kinds[event.account.kind].effect == "death"
    silent = (event.account.who, event.account.whom if is_deadly else None)
    return next((npc for npc in admitted.perceivers if npc not in silent), None)


async def _tell_of_danger(step: Step, event: Event) -> None:
    """Once for a line, however many NPCs heard it, and also when none did."""
    speaker, hearer = event.account.actor, event.account.target
    if event.reading is None or speaker is None or speaker.type != "player":
        return
    if level := level_of(event.reading, is_minor=step.roster.is_minor(speaker.id)):
        # So that it follows in the feed what earlier events led to.
        await step.drain()
        at, npc = step.roster.calendar.iso(step.now), hearer.id if hearer and hearer.type == "npc" else None
        step.announce(CareOutput(at=at, npc=npc, player=speaker.id, event=event.id, level=level))


def _reply_in(letter: Letter, event: Event) -> Reply:
    """The caller gets an answer even when the NPC failed."""
    if letter.turn and letter.turn.reply:
        return letter.turn.reply
    return Reply(
        id=reply_id(letter.profile.id, event.id),
        npc=letter.profile.id,
        player=event.account.who or "",
        in_reply_to=event.id,
        answers=(event.id,),
        status="silent",
        reasons=(Reason("set_aside", phrase(letter.profile.language, "reason.set_aside"), event.id),),
    )
