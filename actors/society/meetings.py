"""The life that NPCs lead with each other: once a day, one with a schedule may seek out company."""

from bisect import bisect
from datetime import date, datetime, timedelta
from itertools import accumulate

from townsfolk.actors.model.definition import Slot
from townsfolk.actors.model.feed import MeetingOutput
from townsfolk.actors.model.hours import falls_on
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.messages import Event, GoOut, Hear, Met
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.schedule import outings
from townsfolk.actors.model.state.bond import care_for, is_hated, stored_bond
from townsfolk.actors.model.state.feelings import is_low
from townsfolk.actors.model.state.tie import closeness_to, closest_first, is_cut
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.perception.focus import named_in
from townsfolk.actors.relationships.bonds import has_grudge, hurt_by
from townsfolk.actors.society.motives import Leaning, leaning_toward, names
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Account, Memory, Party, Reason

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
        wanted = (who for want in wants_now(turn) for who in named_in(turn, want))
        hoped_for = tuple(dict.fromkeys((*wanted, *(tie.to for tie in closest_first(turn)))))[:HOPED_FOR]
        turn.send_later(moment, GoOut(hoped_for), "")
    if moment != turn.head.next_outing:
        turn.records.put(replace(turn.head, next_outing=moment))


def go_out(turn: Turn, message: GoOut) -> Event | None:
    """The meeting that comes of it, if any."""
    if turn.head.next_outing != turn.now:
        return None
    if message.has_neighbours:
        plan(turn)
    else:
        turn.records.put(replace(turn.head, next_outing=None))
    chance = turn.rules.meetings.chance * 2 * turn.spec.temperament.sociability
    welcome = tuple(each for each in message.company if _is_welcome(turn, each))
    if not welcome or turn.draw("go out", turn.now) >= chance or (other := _choose(turn, welcome)) is None:
        return None
    kind, cause = _what_passes(turn, other)
    onlookers = [each.id for each in message.company if each != other][: ONLOOKERS * (kind != "chat")]
    account = Account(kind, turn.party, other, place=message.place)
    event = replace(
        turn.own_event(MEETING_PREFIX + fingerprint(turn.memory.seed, turn.id, turn.now), account),
        intensity=EVERYDAY_INTENSITY if kind == "help" else USUAL_INTENSITY,
        witnesses=(turn.id, other.id, *onlookers),
        cause=cause,
    )
    turn.outputs.append(
        MeetingOutput(
            at=turn.calendar.iso(turn.now),
            npc=turn.id,
            event=event.id,
            kind=kind,
            other=other.id,
            place=message.place,
            reason=_steered_by(turn, other, kind),
        )
    )
    return event


def let_others_know(turn: Turn, meeting: Event, players: tuple[str, ...], told: Hear | None) -> None:
    for npc in meeting.witnesses[1:]:
        met = Met(meeting, players, told) if npc == meeting.account.whom else Met(meeting)
        turn.send_later(turn.now, met, meeting.id, to=npc)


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


def _is_welcome(npc: Npc, other: Party) -> bool:
    return not is_cut(npc, other.id) or _purpose(npc, other) is not None


def _purpose(npc: Npc, other: Party) -> Leaning | None:
    leaning = leaning_toward(npc, other)
    return leaning if leaning and leaning.want else None


def _is_shunned(npc: Npc, other: Party) -> bool:
    """Unless a want is served by the meeting."""
    is_feared = any(names(npc, fear, other) for fear in npc.spec.intent.fears)
    is_resented = has_grudge(npc, stored_bond(npc, other.id)) or is_hated(npc, other.id)
    return (is_feared or is_resented) and _purpose(npc, other) is None


def _choose(npc: Npc, company: tuple[Party, ...]) -> Party | None:
    """None if it came upon one whom it shuns, and kept away."""
    steering = npc.rules.meetings.steering

    def draws(other: Party) -> float:
        is_wanted = any(names(npc, want, other) for want in wants_now(npc))
        return STRANGER_APPEAL * (1 + steering * is_wanted) + max(closeness_to(npc, other.id), is_wanted)

    appeal = list(accumulate(map(draws, company)))
    other = company[bisect(appeal, npc.draw("company", npc.now) * appeal[-1])]
    return None if _is_shunned(npc, other) and npc.draw("shun", npc.now) * steering >= 1 else other


def _what_passes(npc: Npc, other: Party) -> tuple[str, str | None]:
    """The kind of event, and the quarrel that it mends."""
    rules, care, luck = npc.rules.meetings, care_for(npc, other.id), npc.draw("meeting", npc.now)
    purpose = _purpose(npc, other)
    is_for, is_against = bool(purpose and purpose.is_for), bool(purpose and not purpose.is_for)
    if not is_against and luck < rules.making_up * care and (quarrel := _quarrel_it_began(npc, other)):
        return "apologize", quarrel.event
    is_sore = hurt_by(npc, stored_bond(npc, other.id)) >= -npc.rules.talk.contempt
    temper = LOW_TEMPER ** (is_low(npc) + is_sore) * rules.steering ** (is_against or _is_shunned(npc, other))
    if not is_for and 1 - luck < rules.quarrel * (1 - care / 2) * temper:
        return "quarrel", None
    is_helpful = not is_against and luck < rules.help * (1 + care) * rules.steering**is_for
    return ("help" if is_helpful else "chat"), None


def _steered_by(npc: Npc, other: Party, kind: str) -> Reason | None:
    if want := next((each for each in wants_now(npc) if names(npc, each, other)), None):
        return Reason("steered_by_want", phrase(npc.language, "reason.steered_by_want", want=want))
    return (
        npc.reason("steered_by_grudge", name=other.name)
        if kind == "quarrel" and _is_shunned(npc, other)
        else None
    )


def _quarrel_it_began(npc: Npc, other: Party) -> Memory | None:
    lately = Query(subject=other.id, since=npc.now - npc.rules.society.news_lasts)
    begun = (
        each
        for each in npc.records.find(Memory, lately)
        if (each.account.kind, each.account.who, each.status) == ("quarrel", npc.id, "active")
    )
    return next(begun, None)
