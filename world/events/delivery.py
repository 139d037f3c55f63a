"""Posting an event that has been read, to all who perceive it, and journalling what came of it."""

from collections.abc import Awaitable, Callable

from townsfolk.actors.dialogue.utterance import reply_id
from townsfolk.actors.model.feed import CareOutput, ReplyOutput
from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.messages import Aside, Ask, Event, Perceive, PutInAWord
from townsfolk.actors.model.views import Reply
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.runtime.mailbox import Letter
from townsfolk.actors.safety.care import level_of
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import Reason
from townsfolk.world.api.answers import EventResult
from townsfolk.world.api.requests import EventSpec
from townsfolk.world.core.arrears import Spreading
from townsfolk.world.core.step import Step
from townsfolk.world.events.admission import Admitted

CROWD = 50
"""Among more hearers, the one who replies is told first. It is part of what a journal means."""


@immutable
class Asking:
    """What was found for a line that wants a reply, by a search or in the journal."""

    npc: str
    ask: Ask
    aside_after: Callable[[Event, Reply], Awaitable[Aside | None]]


Finder = Callable[[Event, tuple[str, ...]], Awaitable[Asking | None]]


def waits_its_turn(spec: EventSpec) -> bool:
    """Whether all that came before must have been delivered first."""
    return spec.reply or spec.promise is not None


async def deliver(step: Step, admitted: Admitted, event: Event, find: Finder, *, first: bool) -> EventResult:
    """With `first`, it goes before the letters that the step owes to other NPCs."""
    # An NPC's deed may have killed one of them while the clock moved to this event.
    admitted = replace(admitted, perceivers=tuple(filter(step.roster.is_living_npc, admitted.perceivers)))
    if overtook := step.owed * first:
        async with step.overtaking(admitted.perceivers):
            return await _deliver(step, admitted, event, find, overtook)
    is_deadly = step.roster.rules.kinds[event.account.kind].effect == "death"
    if waits_its_turn(admitted.spec) or is_deadly:
        await step.settle()
    return await _deliver(step, admitted, event, find, 0)


async def _deliver(step: Step, admitted: Admitted, event: Event, find: Finder, overtook: int) -> EventResult:
    newcomers = await _introduce(step, admitted)
    asking = await find(event, admitted.perceivers) if event.reading and admitted.spec.reply else None
    reply, in_group = None, asking is not None and event.account.target is None
    if asking and in_group:
        event = replace(event, account=replace(event.account, target=step.roster.party(asking.npc)))
    await _tell_of_danger(step, event)
    if event.reading and event.reading.is_alarming:
        event = replace(event, access=replace(event.access, privacy="sealed"))
    player = step.roster.member(event.account.who or "") if admitted.spec.reply else None
    ask = replace(asking.ask if asking else Ask(), mode=player.memory_mode if player else None)
    replier = asking.npc if asking else _barker(step, admitted, event)
    at_once = _told_at_once(step, admitted, replier, overtook)
    for npc in at_once:
        letter = await step.post(npc, Perceive(event, ask if npc == replier else None, in_group))
        if npc == replier:
            await step.drain()
            reply = _reply_in(letter, event)
    if admitted.spec.reply and (reply is None or reply.status == "silent"):
        # A game that reads only the feed would wait for ever.
        silence = reply or _silence(None, event, step.roster.setup.language, "unheard")
        step.announce(ReplyOutput(**dict(silence), at=step.roster.calendar.iso(step.now)))
    if len(at_once) < len(admitted.perceivers):
        others = tuple(npc for npc in admitted.perceivers if npc != replier)
        step.spread(Spreading(event, others, step.inputs, newcomers, in_group))
    aside, said = await asking.aside_after(event, reply) if asking and reply else None, None
    if aside:
        await step.catch_up([] if overtook else [aside.npc])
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
        overtook=overtook,
    )
    return EventResult(id=event.id, status="applied", reply=reply, aside=said)


async def _introduce(step: Step, admitted: Admitted) -> tuple[str, ...]:
    """Returns the new players, whom those at earlier events can be kept from knowing of."""
    new = tuple(
        each.id for each in admitted.introduces if each.type == "player" and not step.roster.member(each.id)
    )
    if admitted.introduces and (len(new) < len(admitted.introduces) or not admitted.perceivers):
        await step.settle()
    for member in admitted.introduces:
        await step.put_member(member)
    return new


def _told_at_once(step: Step, admitted: Admitted, replier: str | None, overtook: int) -> tuple[str, ...]:
    """The rest get it when the step settles, which it can do in slices."""
    is_deadly = step.roster.rules.kinds[admitted.spec.kind].effect == "death"
    if overtook or is_deadly or (replier and len(admitted.perceivers) <= CROWD):
        return admitted.perceivers
    return (replier,) if replier else ()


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
        await step.settle()
        at, npc = step.roster.calendar.iso(step.now), hearer.id if hearer and hearer.type == "npc" else None
        step.announce(CareOutput(at=at, npc=npc, player=speaker.id, event=event.id, level=level))


def _reply_in(letter: Letter, event: Event) -> Reply:
    """The caller gets an answer even when the NPC failed."""
    if letter.turn and letter.turn.reply:
        return letter.turn.reply
    return _silence(letter.profile.id, event, letter.profile.language, "set_aside")


def _silence(npc: str | None, event: Event, language: Language, why: str) -> Reply:
    return Reply(
        id=reply_id(npc or "", event.id),
        npc=npc,
        player=event.account.who or "",
        in_reply_to=event.id,
        answers=(event.id,),
        status="silent",
        reasons=(Reason(why, phrase(language, f"reason.{why}"), event.id),),
    )
