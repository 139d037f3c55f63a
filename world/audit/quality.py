"""Precision and recall for each period, from all the marks that QA has given it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from townsfolk.memory.lifecycle.audit import STRATA, precision, recall
from townsfolk.world.api.audit_models import PeriodQuality, Sample
from townsfolk.world.store import audits
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore


def marks_in(store: WorldStore, connection: Transaction, period: str) -> dict[str, bool]:
    return {mark.row: mark.right for mark in audits.marks(connection, store.id) if mark.period == period}


def history_of(store: WorldStore, connection: Transaction) -> tuple[PeriodQuality, ...]:
    marks: dict[str, dict[str, bool]] = defaultdict(dict)
    sampled_in: dict[str, dict[str, None]] = defaultdict(dict)
    for mark in audits.marks(connection, store.id):
        marks[mark.period][mark.row] = mark.right
        sampled_in[mark.period][mark.audit] = None
    return tuple(
        quality_of(
            period,
            [sample for audit in sampled_in[period] if (sample := stored_sample(store, connection, audit))],
            marks[period],
        )
        for period in sorted(marks)
    )


def stored_sample(store: WorldStore, connection: Transaction, audit: str) -> Sample | None:
    body = audits.sample(connection, store.id, audit)
    return Sample.model_validate_json(body) if body else None


def quality_of(period: str, samples: Sequence[Sample], marks: Mapping[str, bool]) -> PeriodQuality:
    """Audits of one period are pooled. An NPC counts once, as the fullest and latest of them saw it."""
    strata = {row: stratum for sample in samples for row, stratum in sample.rows.items()}
    npcs = {npc for sample in samples for npc in sample.sizes}
    right = {stratum: [mark for row, mark in marks.items() if strata[row] == stratum] for stratum in STRATA}
    views = {npc: _best_view(npc, samples) for npc in npcs}
    sizes = {
        stratum: sum(view.sizes[npc].get(stratum, 0) for npc, view in views.items()) for stratum in STRATA
    }
    found = recall(sizes, right, has_expired=any(view.has_expired for view in views.values()))
    return PeriodQuality(period=period, precision=precision(sizes, right), recall=found)


def _best_view(npc: str, samples: Sequence[Sample]) -> Sample:
    seen_in = (sample for sample in samples if npc in sample.sizes)
    return max(
        seen_in, key=lambda sample: (sum(sample.sizes[npc].values()), not sample.has_expired, sample.as_of)
    )
