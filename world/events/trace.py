"""Following one event through the cast: who knows of it, from whom, since when, how and how surely."""

from collections.abc import Iterator

from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.wording.accounts import Teller
from townsfolk.actors.relationships.promises import Promise
from townsfolk.actors.society.disputes import Dispute
from townsfolk.actors.society.lies import Lie
from townsfolk.memory.base.records import EVERYTHING, position
from townsfolk.memory.model.keeper import memory_id
from townsfolk.memory.model.memories import Account, Memory, Verdict
from townsfolk.world.api.errors import NotFound
from townsfolk.world.api.history_models import FormerBelief, Knower, LieView, SilenceView, Trace, VersionView
from townsfolk.world.api.requests import Paging
from townsfolk.world.core.lookups import cursor_at, position_after
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import event_as_sent
from townsfolk.world.store.rows import Position


def trace_of(snapshot: Snapshot, event: str, paging: Paging) -> Trace:
    tracer, after = _Tracer(snapshot, event), position_after(paging)
    later = sorted(place for place in tracer.places() if after is None or place > after)
    shown = later[: paging.limit]
    return Trace(
        event=event,
        items=tuple(tracer.knower(npc, since) for since, _, npc in shown),
        lies=tracer.lies(),
        silences=tracer.silences(),
        next=cursor_at(shown[-1]) if len(later) > len(shown) else None,
    )


class _Tracer:
    def __init__(self, snapshot: Snapshot, event: str) -> None:
        self._snapshot = snapshot
        self._event = event
        self._roster = roster = snapshot.roster
        self._teller = Teller(roster.rules.kinds, roster.setup.language, roster.cast.name)
        self._known = {npc: record for npc in roster.npc_ids() if (record := self._record_of(npc))}
        self._sent = event_as_sent(snapshot.records, event)
        if not (self._known or self._sent):
            raise NotFound(
                f"There is no event {event!r}. Give the id that it was sent with.{snapshot.pruning_note}"
            )
        disputes = ((npc, snapshot.archive_of(npc).get(Dispute, event)) for npc in self._known)
        self._disputes = {npc: dispute for npc, dispute in disputes if dispute}

    def places(self) -> list[Position]:
        return [
            (record.hearing.at if record.hearing else record.at, len(record.source.chain), npc)
            for npc, record in self._known.items()
        ]

    def knower(self, npc: str, since: int) -> Knower:
        record, dispute = self._known[npc], self._disputes.get(npc)
        source, hearing = record.source, record.hearing
        judged = hearing or self._snapshot.archive_of(npc).get(Verdict, self._event) or self._sent
        further = dict.fromkeys(chain[-1] for chain in (hearing.also_from if hearing else ()))
        return Knower(
            npc=npc,
            name=self._teller.names(npc) or npc,
            how=source.how,
            teller=source.chain[-1] if source.chain else None,
            chain=source.chain,
            also_from=tuple(each for each in further if each != source.chain[-1]),
            since=self._roster.calendar.iso(since),
            formerly=tuple(self._formerly(dispute, since)) if dispute else (),
            confidence=source.confidence,
            version=self._version(record.account, judged.intensity if judged else USUAL_INTENSITY),
            shaded_by=hearing.shaded_by if hearing else (),
            disbelieves=tuple(
                self._version(each.account, each.intensity) for each in (dispute.rivals if dispute else ())
            ),
            memory=record.id if isinstance(record, Memory) else None,
        )

    def _formerly(self, dispute: Dispute, since: int) -> Iterator[FormerBelief]:
        for belief in dispute.given_up:
            yield FormerBelief(
                teller=belief.source.chain[-1] if belief.source.chain else None,
                chain=belief.source.chain,
                since=self._roster.calendar.iso(since),
                until=self._roster.calendar.iso(belief.until),
                confidence=belief.source.confidence,
                version=self._version(belief.account, belief.intensity),
                shaded_by=belief.shaded_by,
            )
            since = belief.until

    def lies(self) -> tuple[LieView, ...]:
        found = ((npc, self._snapshot.archive_of(npc).get(Lie, self._event)) for npc in self._known)
        told = sorted(((lie.at, npc, lie) for npc, lie in found if lie), key=lambda each: each[:2])
        return tuple(
            LieView(
                npc=npc,
                how=lie.how,
                at=self._roster.calendar.iso(at),
                version=self._version(lie.account, lie.intensity),
                reason=lie.reason,
                caught_by=tuple(who for who, dispute in self._disputes.items() if npc in dispute.blamed),
            )
            for at, npc, lie in told
        )

    def silences(self) -> tuple[SilenceView, ...]:
        return tuple(
            SilenceView(
                npc=npc,
                to=promise.other,
                promise=promise.id,
                at=self._roster.calendar.iso(promise.at),
                paid=promise.silence.paid,
                status=promise.status,
                told=promise.silence.told,
                reason=promise.silence.reason,
            )
            for npc in self._known
            for promise in sorted(self._snapshot.archive_of(npc).find(Promise, EVERYTHING), key=position)
            if promise.silence and self._event in promise.silence.events
        )

    def _record_of(self, npc: str) -> Memory | Verdict | None:
        """A verdict outlasts most memories, and a long-term memory its verdict."""
        archive = self._snapshot.archive_of(npc)
        memory = archive.get(Memory, memory_id(self._roster.setup.seed, npc, self._event))
        return memory or archive.get(Verdict, self._event)

    def _version(self, account: Account, intensity: float) -> VersionView:
        text = self._teller.sentence(account)
        return VersionView(text=text, who=account.who, whom=account.whom, intensity=intensity)
