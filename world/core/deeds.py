"""The world's part in a deed: its entry in the journal, and the loss that it leaves to be found."""

from townsfolk.actors.model.messages import Event, FindLoss
from townsfolk.actors.model.npc import Timer
from townsfolk.memory.base.units import draw
from townsfolk.world.api.requests import EventSpec
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Input, as_sent


def entry_for(roster: Roster, event: Event, number: int) -> Input:
    """Of an event that an NPC brought about, as a game would have sent it."""
    account, calendar = event.account, roster.calendar
    onlookers = (
        each for each in (*event.witnesses, *event.access.players) if each not in (account.who, account.whom)
    )
    spec = EventSpec.model_construct(
        id=event.id,
        kind=account.kind,
        actor=account.who,
        target=account.whom,
        witnesses=tuple(onlookers),
        text=account.text,
        object=account.object,
        place=account.place,
        intensity=event.intensity,
        privacy=event.access.privacy,
        cause=event.cause,
        due=None if event.due is None or event.promise else calendar.local(event.due),
        promise=event.promise,
        unnoticed=account.unnoticed,
    )
    return Input(
        number=number, at=event.at, type="event", id=event.id, request=as_sent(calendar, spec), own=True
    )


def discovery_of(roster: Roster, event: Event, now: int) -> Timer | None:
    """When the victim of an unnoticed theft will miss the thing."""
    account, victim = event.account, event.account.whom or ""
    if not (account.unnoticed and roster.rules.kinds[account.kind].is_theft and roster.is_living_npc(victim)):
        return None
    if not (typical := roster.profile(victim).rules.secrets.found_after) or not event.intensity:
        return None
    due = event.at + int(typical * (0.5 + draw(roster.setup.seed, victim, "find", event.id)))
    found = FindLoss(event.id, account.object, account.place)
    return Timer(max(due, now + 1), victim, f"{found.type}/{event.id}", found)
