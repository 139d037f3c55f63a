"""How things came to be as they are: the events, an NPC's talk, its bonds and its memories over time."""

from townsfolk.actors.model.feed import MessageOutput, ReplyOutput
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.bond import Bond, BondChange
from townsfolk.actors.model.views import Speech
from townsfolk.actors.model.wording.accounts import Teller
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.units import DAY
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Account, Line, Memory
from townsfolk.world.api.answers import Page
from townsfolk.world.api.errors import NotFound
from townsfolk.world.api.history_models import (
    BondChangeView,
    BondSummary,
    CurvePoint,
    EventView,
    LineView,
    MemoryCurve,
)
from townsfolk.world.api.requests import (
    EventFilter,
    EventSpec,
    OrderedPaging,
    Paging,
    TranscriptFilter,
    id_of,
)
from townsfolk.world.core.lookups import held, page_of
from townsfolk.world.core.names import in_todays_names
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.state import Input, event_input, hearer_of
from townsfolk.world.store.rows import WORLD
from townsfolk.world.store.world_store import WorldStore

DAYS_FORESEEN = 90
POINTS_ON_A_CURVE = 60


class Histories:
    def __init__(self, store: WorldStore) -> None:
        self._store = store

    async def events(self, wanted: EventFilter) -> Page[EventView]:
        return await look(self._store, lambda snapshot: _events(snapshot, wanted))

    async def transcript(self, npc: str, wanted: TranscriptFilter) -> Page[LineView]:
        return await look(self._store, lambda snapshot: _transcript(snapshot, snapshot.npc(npc), wanted))

    async def reply(self, npc: str, event: str) -> Speech:
        return await look(self._store, lambda snapshot: _reply(snapshot, snapshot.npc(npc), event))

    async def bonds(self, npc: str, paging: Paging) -> Page[BondSummary]:
        return await look(self._store, lambda snapshot: _bonds(snapshot, snapshot.npc(npc), paging))

    async def bond_changes(self, npc: str, who: str, paging: OrderedPaging) -> Page[BondChangeView]:
        return await look(
            self._store, lambda snapshot: _bond_changes(snapshot, snapshot.npc(npc), who, paging)
        )

    async def curve(self, npc: str, memory: str) -> MemoryCurve:
        return await look(self._store, lambda snapshot: _curve(snapshot.npc(npc), memory))


def _events(snapshot: Snapshot, wanted: EventFilter) -> Page[EventView]:
    roster = snapshot.roster
    kinds = roster.rules.kinds
    teller = Teller(kinds, roster.setup.language, roster.cast.name)

    def is_wanted(entry: Input) -> bool:
        kind = str(entry.request.get("kind"))
        return wanted.kind in (None, kind) and (kinds[kind].news if kind in kinds else 0) >= wanted.min_news

    def view(entry: Input) -> EventView:
        spec = EventSpec.model_validate(entry.request)
        ids = id_of(spec.actor), hearer_of(entry)
        actor, target = (roster.party_ever(who) if who else None for who in ids)
        return EventView(
            id=spec.id,
            kind=spec.kind,
            at=roster.calendar.iso(roster.calendar.moment(spec.at) if spec.at else entry.at),
            actor=ids[0],
            target=ids[1],
            text=teller.sentence(Account(spec.kind, actor, target, spec.text, spec.object, spec.place)),
        )

    return page_of(snapshot, WORLD, Input, wanted, view, Query(tags=("event",)), is_wanted)


def _transcript(snapshot: Snapshot, npc: Npc, wanted: TranscriptFilter) -> Page[LineView]:
    def view(line: Line) -> LineView:
        account = line.account
        return LineView(
            id=line.id,
            at=npc.calendar.iso(line.at),
            who=account.who,
            whom=account.whom,
            text=account.text or "",
            event=line.event,
            is_reply=line.voiced,
        )

    return page_of(snapshot, npc.id, Line, wanted, view, Query(subject=wanted.player))


def _reply(snapshot: Snapshot, npc: Npc, event: str) -> Speech:
    """Only the feed has a late reply. It outlasts a load, so the transcript says whether one was spoken."""
    if npc.records.get(Line, npc.memory.id_for(event, "reply")):
        for output in snapshot.store.latest_outputs_holding(snapshot.connection, [event]):
            if not isinstance(output, ReplyOutput | MessageOutput) or output.npc != npc.id:
                continue
            if event == (output.in_reply_to if isinstance(output, ReplyOutput) else output.id):
                return _speech_of(output)
    entry = event_input(snapshot.records, event)
    if entry and entry.reply and (entry.reply.npc or hearer_of(entry)) == npc.id:
        return _speech_of(entry.reply)
    if entry and entry.aside_said and entry.aside_said.npc == npc.id:
        return _speech_of(entry.aside_said)
    raise NotFound(
        f"No reply of {npc.id!r} to {event!r} is on record. Take an `event` from its /transcript."
        + snapshot.pruning_note
    )


def _speech_of(reply: Speech) -> Speech:
    return Speech(**{name: getattr(reply, name) for name in Speech.model_fields})


def _bonds(snapshot: Snapshot, npc: Npc, paging: Paging) -> Page[BondSummary]:
    def view(stored: Bond) -> BondSummary:
        bond, party = bond_now(npc, stored.toward), snapshot.roster.party(stored.toward)
        return BondSummary(
            toward=bond.toward,
            name=party.name if party else bond.toward,
            type=party.type if party else None,
            trust=bond.trust,
            affection=bond.affection,
            familiarity=bond.familiarity,
        )

    return page_of(snapshot, npc.id, Bond, paging, view)


def _bond_changes(snapshot: Snapshot, npc: Npc, who: str, paging: OrderedPaging) -> Page[BondChangeView]:
    def view(change: BondChange) -> BondChangeView:
        return BondChangeView(
            at=npc.calendar.iso(change.at),
            trust=change.trust,
            affection=change.affection,
            familiarity=change.familiarity,
            reason=in_todays_names(snapshot.records, npc, (change.reason,), who)[0],
        )

    return page_of(snapshot, npc.id, BondChange, paging, view, Query(subject=who))


def _curve(npc: Npc, memory_id: str) -> MemoryCurve:
    memory = held(npc, memory_id)
    span = npc.now + DAYS_FORESEEN * DAY - memory.at
    # Closer together at the start, where a curve falls fastest.
    moments = {memory.at + span * step**2 // POINTS_ON_A_CURVE**2 for step in range(POINTS_ON_A_CURVE + 1)}
    # Whether it is an anchor is judged as of today, once.
    npc.memory.retention(memory)
    return MemoryCurve(
        points=tuple(_point(npc, memory, at) for at in sorted({*moments, npc.now}) if at >= memory.at)
    )


def _point(npc: Npc, memory: Memory, at: int) -> CurvePoint:
    keeper = replace(npc.memory, now=at)
    if memory.resolved_at is not None and at < memory.resolved_at:
        memory = replace(memory, resolved_at=None)
    if at < memory.hold.since:
        memory = replace(memory, hold=replace(memory.hold, since=memory.at, mentions=0))
    return CurvePoint(
        at=npc.calendar.iso(at),
        weight=keeper.weight(memory),
        retention=round(keeper.retention(memory), 3),
        clarity=keeper.clarity(memory),
    )
