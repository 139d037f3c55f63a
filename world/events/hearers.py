"""Which of a line's hearers answers it, and which puts in a word."""

from collections.abc import Awaitable, Callable

import trio

from townsfolk.actors.dialogue.answering.inquiry import wants_knowledge
from townsfolk.actors.dialogue.group import Claim, can_answer, claim_to, stake_in, urgency_of
from townsfolk.actors.model.messages import Aside, Ask, Event
from townsfolk.actors.model.views import Reply
from townsfolk.world.core.step import Step
from townsfolk.world.events.delivery import Asking

MOST_WEIGHED = 6
"""Hearers whose knowledge is searched for one line, or who may put in a word."""
HEARERS_IN_A_STRIDE = 8

Search = Callable[[str], Awaitable[Ask]]


async def nearest_hearers(step: Step, event: Event, hearers: tuple[str, ...]) -> dict[str, Claim]:
    """The one with the best claim to the line first."""
    player, text = event.account.who or "", event.account.text or ""
    claims = {}
    for number, npc in enumerate(hearers, 1):
        claims[npc] = claim_to(step.glance_at(npc), player, text)
        if number % HEARERS_IN_A_STRIDE == 0:
            await trio.lowlevel.checkpoint()
    return {npc: claims[npc] for npc in sorted(claims, key=claims.__getitem__, reverse=True)[:MOST_WEIGHED]}


async def asking_of(step: Step, event: Event, hearers: tuple[str, ...], search: Search) -> Asking | None:
    """None if nobody hears it."""
    await step.drain()
    target, found = event.account.whom, dict[str, Ask]()
    nearest = await nearest_hearers(step, event, tuple(npc for npc in hearers if npc != target))
    is_open_question = target is None and event.reading is not None and wants_knowledge(event.reading)

    async def knows(npc: str) -> Ask:
        if npc not in found:
            found[npc] = await search(npc)
        return found[npc]

    async def first_who_knows() -> str | None:
        for npc in (each for each, claim in nearest.items() if claim.is_free):
            if can_answer(step.glance_at(npc), event, await knows(npc)):
                return npc
        return None

    async def aside_after(line: Event, reply: Reply) -> Aside | None:
        if not (others := [npc for npc in nearest if npc != reply.npc]):
            return None
        await step.drain()
        is_unanswered = is_open_question and any(reason.code == "unknown" for reason in reply.reasons)
        asides = [
            stake_in(step.glance_at(npc), line, reply, await knows(npc) if is_unanswered else None)
            for npc in others
        ]
        return max(filter(None, asides), key=urgency_of, default=None)

    if (replier := target or next(iter(nearest), None)) is None:
        return None
    if is_open_question and not nearest[replier].is_firm:
        replier = await first_who_knows() or replier
    return Asking(replier, await knows(replier), aside_after)
