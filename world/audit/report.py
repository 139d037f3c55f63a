"""Running an audit on a snapshot: choose the period and the NPCs, draw the sample, and count."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.wording.memories import memory_text
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.audit import STRATA, Stratum, allot, shuffled
from townsfolk.memory.model.memories import Memory, Verdict
from townsfolk.world.api.audit_models import (
    AuditBand,
    AuditFlag,
    AuditReport,
    AuditRow,
    AuditSpec,
    FlagCode,
    KindCount,
    Sample,
    StratumCount,
)
from townsfolk.world.api.errors import NotFound
from townsfolk.world.audit.evidence import Perception, PeriodRecords, perception_in
from townsfolk.world.audit.flags import flags_of
from townsfolk.world.audit.quality import history_of, marks_in, quality_of
from townsfolk.world.audit.wording import say
from townsfolk.world.core.snapshot import Snapshot

BANDS = 10
FLAGS_LISTED = 200


@immutable
class _Period:
    label: str
    start: int
    end: int


def run_audit(snapshot: Snapshot, spec: AuditSpec) -> tuple[AuditReport, Sample]:
    if spec.month is None and spec.first_day is None:
        spec = spec.model_copy(update={"month": _choose_month(snapshot, spec)})
    period = _period_of(snapshot, spec)
    cases = _cases(snapshot, period, _choose_npcs(snapshot, spec, period))
    perceptions = [perception for case in cases for perception in case.perceptions]
    if not (perceptions or any(flag for case in cases for flag in flags_of(case))):
        raise NotFound(f"There is nothing to audit in {period.label}. {_why_not(snapshot, spec, period)}")
    strata = {stratum: [each for each in perceptions if each.stratum == stratum] for stratum in STRATA}
    shares = allot({stratum: len(members) for stratum, members in strata.items()}, spec.sample)
    drawn = [
        each
        for stratum in STRATA
        for each in shuffled(strata[stratum], spec.seed, lambda each: each.row)[: shares[stratum]]
    ]
    sample = _sample_of(snapshot, spec, period, cases, drawn)
    return _report(snapshot, sample, cases, drawn), sample


def show_audit(snapshot: Snapshot, sample: Sample) -> tuple[AuditReport, Sample]:
    """The rows that it drew, whatever has happened since. If one has a new verdict, it is a new audit."""
    period = _period_of(snapshot, sample.spec)
    cases = _cases(snapshot, period, sorted(sample.sizes.keys() & snapshot.roster.npc_ids()))
    wanted = set(map(perception_in, sample.rows))
    drawn = [each for case in cases for each in case.perceptions if perception_in(each.row) in wanted]
    if any(each.row not in sample.rows for each in drawn):
        sample = _sample_of(snapshot, sample.spec, period, cases, drawn)
    return _report(snapshot, sample, cases, drawn), sample


def _cases(snapshot: Snapshot, period: _Period, npcs: Iterable[str]) -> list[PeriodRecords]:
    return [PeriodRecords(snapshot, snapshot.npc(npc), period.start, period.end) for npc in npcs]


def _sample_of(
    snapshot: Snapshot, spec: AuditSpec, period: _Period, cases: list[PeriodRecords], drawn: list[Perception]
) -> Sample:
    return Sample(
        spec=spec,
        as_of=(snapshot.store.counters(snapshot.connection).generation, snapshot.progress.inputs),
        period=period.label,
        sizes={case.npc.id: Counter(each.stratum for each in case.perceptions) for case in cases},
        rows={each.row: each.stratum for each in drawn},
        has_expired=_has_expired(snapshot, period, [case.npc for case in cases]),
    )


def _report(
    snapshot: Snapshot, sample: Sample, cases: list[PeriodRecords], drawn: list[Perception]
) -> AuditReport:
    period, sampled = _period_of(snapshot, sample.spec), Counter(sample.rows.values())
    perceptions = [perception for case in cases for perception in case.perceptions]
    flags = [flag for case in cases for flag in flags_of(case)]
    counts = {
        stratum: StratumCount(
            size=sum(each.get(stratum, 0) for each in sample.sizes.values()), sampled=sampled[stratum]
        )
        for stratum in STRATA
    }
    history = history_of(snapshot.store, snapshot.connection)
    flag_counts = Counter(flag.code for flag in flags)
    return AuditReport(
        id=id_of(sample),
        world=snapshot.store.id,
        language=snapshot.roster.setup.language,
        period=period.label,
        seed=sample.spec.seed,
        npcs=tuple(case.npc.id for case in cases),
        names={case.npc.id: case.npc.spec.name for case in cases},
        strata=counts,
        kinds=_by_kind(perceptions),
        importance=_by_importance(perceptions),
        flag_counts=flag_counts,
        flags=tuple(
            flag
            for code in flag_counts
            for flag in [each for each in flags if each.code == code][:FLAGS_LISTED]
        ),
        rows=_rows(
            snapshot, drawn, counts, flags, marks_in(snapshot.store, snapshot.connection, period.label)
        ),
        quality=next(
            (each for each in history if each.period == period.label), quality_of(period.label, [sample], {})
        ),
        history=history,
        notes=_notes(snapshot, period, [case.npc for case in cases]),
    )


def id_of(sample: Sample) -> str:
    # A field that came later stays out unless it is set, so that an older audit keeps its id.
    return "audit-" + fingerprint(
        sample.model_dump_json(exclude=None if sample.has_expired else {"has_expired"})
    )


def _period_of(snapshot: Snapshot, spec: AuditSpec) -> _Period:
    calendar = snapshot.roster.calendar

    midnight = calendar.midnight
    if spec.first_day and spec.last_day:
        label = f"{spec.first_day}..{spec.last_day}"
        return _Period(label, midnight(spec.first_day), midnight(spec.last_day + timedelta(days=1)))
    return _Period(
        spec.month or "", *calendar.bounds(midnight(date.fromisoformat(f"{spec.month}-01")), "month")
    )


def _months(snapshot: Snapshot, spec: AuditSpec) -> list[str]:
    """Those of which verdicts are kept; or else those of which memories are."""
    return _months_of(snapshot, spec, Verdict) or _months_of(snapshot, spec, Memory, "long_term")


def _months_of(snapshot: Snapshot, spec: AuditSpec, kind: type[Verdict | Memory], *tags: str) -> list[str]:
    """With one lookup for each NPC and month."""
    calendar, months = snapshot.roster.calendar, set()
    for npc in spec.npcs or shuffled(snapshot.roster.npc_ids(), spec.seed, str):
        archive, since = snapshot.archive_of(snapshot.roster.profile(npc).id), None
        while (at := archive.first_at(kind, Query(tags=tags, since=since))) is not None:
            months.add(calendar.date(at).isoformat()[:7])
            _, since = calendar.bounds(at, "month")
    return sorted(months)


def _choose_month(snapshot: Snapshot, spec: AuditSpec) -> str:
    if months := _months(snapshot, spec):
        return shuffled(months, spec.seed, str)[0]
    raise NotFound("There is nothing to audit: no verdicts or memories are kept. Send events first.")


def _why_not(snapshot: Snapshot, spec: AuditSpec, period: _Period) -> str:
    roster, months = snapshot.roster, _months(snapshot, spec)
    npcs = [snapshot.npc(npc) for npc in spec.npcs or roster.npc_ids()[:1]]
    has_expired = roster.setup.start < period.end and period.start < _kept_from(snapshot, period, npcs)
    why = "Its verdicts have expired, and long-term memory holds nothing from it. " * has_expired
    return why + (f"Try {', '.join(months)}." if months else "Nor is there in any other month.")


def _choose_npcs(snapshot: Snapshot, spec: AuditSpec, period: _Period) -> list[str]:
    if spec.npcs:
        return sorted(set(spec.npcs))
    chosen: list[str] = []
    query = Query(since=period.start, until=period.end)
    for npc in shuffled(snapshot.roster.npc_ids(), spec.seed, str):
        archive = snapshot.archive_of(npc)
        if (
            archive.first_at(Verdict, query) is not None
            or archive.first_at(Memory, replace(query, tags=("long_term",))) is not None
        ):
            chosen.append(npc)
        if len(chosen) == spec.npc_count:
            break
    return sorted(chosen)


def _rows(
    snapshot: Snapshot,
    drawn: list[Perception],
    counts: Mapping[Stratum, StratumCount],
    flags: list[AuditFlag],
    marks: Mapping[str, bool],
) -> tuple[AuditRow, ...]:
    flagged: dict[tuple[str, str | None], dict[FlagCode, None]] = defaultdict(dict)
    for flag in flags:
        flagged[flag.npc, flag.event][flag.code] = None
    rows = []
    for each in sorted(
        drawn, key=lambda each: (STRATA.index(each.stratum), each.npc, each.record.at, each.record.turn)
    ):
        npc, record = snapshot.npc(each.npc), each.record
        reasons = [reason.text for reason in (each.kept or record).reasons]
        if each.verdict is None or each.verdict.forgotten:
            reasons.append(say(npc.language, "because.forgotten" if each.verdict else "because.no_verdict"))
        rows.append(
            AuditRow(
                row=each.row,
                npc=each.npc,
                at=npc.calendar.iso(record.at),
                event=record.event,
                kind=record.account.kind,
                how=record.source.how,
                happened=replace(npc.teller, speaker=None).sentence(record.account, record.source),
                kept=each.kept is not None,
                kept_as=memory_text(npc.teller, npc.calendar, each.kept) if each.kept else None,
                stratum=each.stratum,
                stands_for=round(counts[each.stratum].size / counts[each.stratum].sampled, 2),
                importance=record.importance,
                scores=record.scores,
                why=npc.teller.word("semicolon").join(reasons),
                flags=tuple(flagged[each.npc, record.event]),
                right=marks.get(each.row),
            )
        )
    return tuple(rows)


def _by_kind(perceptions: list[Perception]) -> tuple[KindCount, ...]:
    kept = Counter(each.record.account.kind for each in perceptions if each.kept)
    seen = Counter(each.record.account.kind for each in perceptions)
    return tuple(KindCount(kind=kind, perceived=count, kept=kept[kind]) for kind, count in seen.most_common())


def _by_importance(perceptions: list[Perception]) -> tuple[AuditBand, ...]:
    counts = Counter(
        (min(BANDS - 1, int(round(each.record.importance * BANDS, 6))), bool(each.kept))
        for each in perceptions
    )
    return tuple(
        AuditBand(start=band / BANDS, kept=counts[band, True], not_kept=counts[band, False])
        for band in range(BANDS)
    )


def _kept_from(snapshot: Snapshot, period: _Period, npcs: list[Npc]) -> int:
    """From when all of them still have their verdicts."""
    lasting = [npc.memory.player_time(npc.rules.tiers.verdicts_last) for npc in npcs]
    return snapshot.progress.now - min(lasting) if lasting else period.start


def _has_expired(snapshot: Snapshot, period: _Period, npcs: list[Npc]) -> bool:
    return max(period.start, snapshot.roster.setup.start) < _kept_from(snapshot, period, npcs)


def _notes(snapshot: Snapshot, period: _Period, npcs: list[Npc]) -> tuple[str, ...]:
    roster, now = snapshot.roster, snapshot.progress.now
    kept_from = _kept_from(snapshot, period, npcs)
    notes = []
    if _has_expired(snapshot, period, npcs):
        notes.append(say(roster.setup.language, "note.expired", day=roster.calendar.date(kept_from)))
    if now < period.end:
        notes.append(say(roster.setup.language, "note.unfinished", day=roster.calendar.date(now)))
    return tuple(notes)
