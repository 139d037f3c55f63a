"""One world's audits. They read memory and never write it; samples and marks are stored outside any save."""

from townsfolk.world.api.audit_models import AuditHistory, AuditReport, AuditSpec, Marks, Sample
from townsfolk.world.api.errors import Fault, Invalid, NotFound
from townsfolk.world.audit.evidence import rows_for_other_verdicts
from townsfolk.world.audit.quality import history_of, stored_sample
from townsfolk.world.audit.report import run_audit, show_audit
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.store import audits
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore


class Audits:
    def __init__(self, store: WorldStore) -> None:
        self._store = store

    async def run(self, spec: AuditSpec) -> AuditReport:
        return await self._kept(*await look(self._store, lambda snapshot: run_audit(snapshot, spec)))

    async def rerun(self, audit: str) -> AuditReport:
        """Its own rows, with the marks that they have by now."""

        def show(snapshot: Snapshot) -> tuple[AuditReport, Sample]:
            return show_audit(snapshot, self._sample(snapshot.connection, audit))

        return await self._kept(*await look(self._store, show))

    async def _kept(self, report: AuditReport, sample: Sample) -> AuditReport:
        body = sample.model_dump_json()
        await self._store.write(
            lambda connection: audits.put_sample(connection, self._store.id, report.id, body)
        )
        return report

    async def mark(self, audit: str, request: Marks) -> AuditHistory:
        def store(connection: Transaction) -> None:
            sample = self._sample(connection, audit)
            unknown = (
                f"This is not a row of {audit}. Leave the `audit` and `row` columns as they were written."
            )
            if faults := [
                Fault(("marks", place, "row"), unknown)
                for place, mark in enumerate(request.marks)
                if mark.row not in sample.rows
            ]:
                raise Invalid(faults)
            # A mark on today's verdict replaces any on an earlier verdict of the same perception.
            outdated = {row: None for mark in request.marks for row in rows_for_other_verdicts(mark.row)}
            rights = outdated | {mark.row: mark.right for mark in request.marks}
            audits.put_marks(connection, self._store.id, sample.period, audit, rights)

        await self._store.write(store)
        return await self.history()

    async def history(self) -> AuditHistory:
        return AuditHistory(
            items=await self._store.read(lambda connection: history_of(self._store, connection))
        )

    def _sample(self, connection: Transaction, audit: str) -> Sample:
        sample = stored_sample(self._store, connection, audit)
        if sample is None:
            raise NotFound(f"The world {self._store.id!r} has no audit {audit!r}. Check the world's id.")
        return sample
