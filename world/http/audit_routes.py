"""The routes of the memory audit."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from townsfolk.memory.base.units import Model
from townsfolk.world.api.answers import Page
from townsfolk.world.api.audit_models import AuditHistory, AuditReport, AuditSpec, Marks, PeriodQuality
from townsfolk.world.api.requests import Paging
from townsfolk.world.audit.page import to_html
from townsfolk.world.audit.spreadsheet import to_csv
from townsfolk.world.core.lookups import page_from
from townsfolk.world.http.context import WORLD_PATH, TheWorld, also_as_text

router = APIRouter(prefix=WORLD_PATH, tags=["audit"])

_FORMATS = also_as_text(AuditReport, "text/csv", "text/html")


class Formatting(Model):
    format: Literal["json", "csv", "html"] = "json"


Format = Annotated[Formatting, Query()]


def _formatted(report: AuditReport, wanted: Formatting) -> Response:
    if wanted.format == "csv":
        return Response(to_csv(report), media_type="text/csv")
    if wanted.format == "html":
        return Response(to_html(report), media_type="text/html")
    return Response(report.model_dump_json(), media_type="application/json")


@router.post("/audits", responses=_FORMATS)
async def run_audit(world: TheWorld, wanted: Format, spec: AuditSpec | None = None) -> Response:
    """Sample NPCs and a period by seed, and set what happened beside what long-term memory kept."""
    return _formatted(await world.audits.run(spec or AuditSpec()), wanted)


@router.get("/audits")
async def list_audits(world: TheWorld, paging: Annotated[Paging, Query()]) -> Page[PeriodQuality]:
    """Precision and recall for each period that has marks."""
    return page_from((await world.audits.history()).items, paging)


@router.get("/audits/{audit}", responses=_FORMATS)
async def rerun_audit(world: TheWorld, audit: str, wanted: Format) -> Response:
    """The rows that it drew, as far as they are still on record, with the marks that they have by now."""
    return _formatted(await world.audits.rerun(audit), wanted)


@router.post("/audits/{audit}/marks")
async def mark_audit(world: TheWorld, audit: str, marks: Marks) -> AuditHistory:
    """Store QA's marks, all or none. They outlast the loading of a save."""
    world.check_generation(marks.generation)
    return await world.audits.mark(audit, marks)
