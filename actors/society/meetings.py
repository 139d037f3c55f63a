"""The life that NPCs lead with each other: once a day, one with a schedule may seek out company."""

from bisect import bisect
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import accumulate

from townsfolk.actors.model.definition import Slot
from townsfolk.actors.model.hours import falls_on
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.messages import Event, GoOut, Met
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.schedule import outings
from townsfolk.actors.model.state.bond import care_for, stored_bond
from townsfolk.actors.model.state.feelings import is_low
from townsfolk.actors.model.state.tie import closeness_to, closest_first, is_cut
from townsfolk.actors.model.views import MeetingOutput
from townsfolk.actors.model.wording.accounts import gist_of
from townsfolk.actors.relationships.bonds import hurt_by
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.model.memories import Access, Account, Memory, Party

MEETING_PREFIX = "meeting:"
"""Opens the id of an event that no game sent."""
HOPED_FOR = 8
ONLOOKERS = 3
STRANGER_APPEAL = 0.15
"""How much a stranger draws an NPC, where the closest tie draws it by 1 more."""
EVERYDAY_INTENSITY = 0.3
LOW_TEMPER = 2
"""How many times likelier a quarrel is when the NPC is low, and again when it has been wronged."""


def plan(turn: Turn) -> None:
    """The moment depends only on the day, so planning twice changes nothing."""
    moment = None
    if turn.rules.meetings.chance and (slots := outings(turn.spec)):
        moment = _next_moment(turn, slots)
        hoped_for = tuple(tie.to for tie in closest_first(turn)[:HOPED_FOR])
        turn.send_later(moment, GoOut(hoped_for), "")
    if moment != turn.head.next_outing:
        turn.records.put(replace(turn.head, next_outing=moment))


def go_out(turn: Turn, message: GoOut) -> Event | None:
    """The meeting that comes of it, if any. The others learn of it by mail."""
    if turn.head.next_outing != turn.now:
        return None
    if message.has_neighbours:
        plan(turn)
    else:
        turn.records.put(replace(turn.head, next_outing=None))
    chance = turn.rules.meetings.chance * 2 * turn.spec.temperament.sociability
    welcome = tuple(each for each in message.company if not is_cut(turn, each.id))
    if not welcome or turn.draw("go out", turn.now) >= chance:
        return None
    other = _choose(turn, welcome)
    kind, cause = _what_passes(turn, other)
    onlookers = [each.id for each in message.company if each != other][: ONLOOKERS * (kind != "chat")]
    account = Account(kind, turn.party, other, place=message.place)
    event = Event(
        id=MEETING_PREFIX + fingerprint(turn.memory.seed, turn.id, turn.now),
        number=0,
        at=turn.now,
        account=account,
        gist=gist_of(account, turn.rules.kinds, turn.language),
        access=Access(turn.rules.kinds[kind].privacy),
        intensity=EVERYDAY_INTENSITY if kind == "help" else USUAL_INTENSITY,
        witnesses=(turn.id, other.id, *onlookers),
        cause=cause,
    )
    for npc in (other.id, *onlookers):
        turn.send_later(turn.now, Met(event), event.id, to=npc)
    turn.outputs.append(
        MeetingOutput(
            at=turn.calendar.iso(turn.now),
            npc=turn.id,
            event=event.id,
            kind=kind,
            other=other.id,
            place=message.place,
        )
    )
    return event


def _next_moment(npc: Npc, slots: list[Slot]) -> int:
    # A slot that began yesterday may run past midnight.
    day = npc.calendar.date(npc.now) - timedelta(days=1)
    while (moment := _moment_on(npc, day, slots)) is None or moment <= npc.now:
        day += timedelta(days=1)
    return moment


def _moment_on(npc: Npc, day: date, slots: list[Slot]) -> int | None:
    if not (slots := [slot for slot in slots if falls_on(slot.days, day)]):
        return None
    slot = slots[int(npc.draw("slot", day) * len(slots))]
    last_day = day if slot.start < slot.end else day + timedelta(days=1)
    start, end = (
        npc.calendar.reaching(datetime.combine(*each))[0]
        for each in ((day, slot.start), (last_day, slot.end))
    )
    return start + int(npc.draw("hour", day) * (end - start))


def _choose(npc: Npc, company: tuple[Party, ...]) -> Party:
    appeal = list(accumulate(STRANGER_APPEAL + closeness_to(npc, each.id) for each in company))
    return company[bisect(appeal, npc.draw("company", npc.now) * appeal[-1])]


def _what_passes(npc: Npc, other: Party) -> tuple[str, str | None]:
    """The kind of event, and the quarrel that it mends."""
    rules, care, luck = npc.rules.meetings, care_for(npc, other.id), npc.draw("meeting", npc.now)
    if luck < rules.making_up * care and (quarrel := _quarrel_it_began(npc, other)):
        return "apologize", quarrel.event
    is_sore = hurt_by(npc, stored_bond(npc, other.id)) >= -npc.rules.talk.contempt
    if 1 - luck < rules.quarrel * (1 - care / 2) * LOW_TEMPER ** (is_low(npc) + is_sore):
        return "quarrel", None
    return ("help" if luck < rules.help * (1 + care) else "chat"), None


def _quarrel_it_began(npc: Npc, other: Party) -> Memory | None:
    lately = Query(subject=other.id, since=npc.now - npc.rules.society.news_lasts)
    begun = (
        each
        for each in npc.records.find(Memory, lately)
        if (each.account.kind, each.account.who, each.status) == ("quarrel", npc.id, "active")
    )
    return next(begun, None)
