"""`townsfolk audit`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from townsfolk.memory.lifecycle.audit import Estimate
from townsfolk.tools.commands.audit_terminal import ask_for_marks, print_report
from townsfolk.tools.connection import WorldClient, connect
from townsfolk.tools.terminal import FAILED, DatabaseOption, DataOption, UrlOption, WorldOption, run_command
from townsfolk.tools.text_files import write_bytes
from townsfolk.world.api.audit_models import AuditHistory, AuditReport, AuditSpec, Marks
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import parse
from townsfolk.world.audit.page import to_html
from townsfolk.world.audit.spreadsheet import LARGEST_FILE, has_marks, marks_from_csv, to_csv

Share = Annotated[
    float | None, typer.Option(min=0, max=1, help="Exit with 1 below this, or when it is unknown.")
]


def audit(
    world: WorldOption,
    month: Annotated[
        str | None, typer.Option(help="Such as 2026-03. With no period, the seed chooses a month.")
    ] = None,
    first_day: Annotated[
        str | None, typer.Option("--from", help="The first day, such as 2026-03-01.")
    ] = None,
    last_day: Annotated[str | None, typer.Option("--to", help="The last day, which is included.")] = None,
    seed: Annotated[int | None, typer.Option(show_default="0", help="Chooses the NPCs and the rows.")] = None,
    sample: Annotated[int | None, typer.Option(show_default="60", help="Rows to sample.")] = None,
    npc: Annotated[list[str] | None, typer.Option(help="Audit this NPC; may be repeated.")] = None,
    npc_count: Annotated[
        int | None, typer.Option(show_default="10", help="NPCs to sample when none is named.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    csv: Annotated[Path | None, typer.Option(help="Write the sample as a CSV to mark.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write the report as one HTML file.")] = None,
    marks: Annotated[
        Path | None, typer.Option(help="Store the marks in this CSV, and report on its audit.")
    ] = None,
    review: Annotated[bool, typer.Option("--review", help="Mark the rows here, one by one.")] = False,
    max_flags: Annotated[int | None, typer.Option(min=0, help="Exit with 1 when more are flagged.")] = None,
    min_precision: Share = None,
    min_recall: Share = None,
    url: UrlOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Set what happened beside what long-term memory kept. Exit 1: past a threshold. 2: bad input."""
    asked = {
        "month": month,
        "from": first_day,
        "to": last_day,
        "seed": seed,
        "sample": sample,
        "npcs": npc,
        "npc_count": npc_count,
    }
    asked = {name: value for name, value in asked.items() if value is not None}

    async def work() -> AuditReport:
        spec = parse(AuditSpec, asked)
        marked = _marks_in(marks) if marks else {}
        if csv and csv.exists() and not (marks and csv.samefile(marks)):
            _refuse_to_lose_marks(csv)
        async with connect(world, url, data, database, must_exist=True) as client:
            for audit_id, given in marked.items():
                await _store(client, audit_id, given)
            with Console(stderr=True).status("Auditing"):
                if marked and not asked:
                    report = await client.call("GET", "audits", next(iter(marked)), answer=AuditReport)
                else:
                    report = await client.call("POST", "audits", body=spec, answer=AuditReport)
            if review:
                await _store(client, report.id, ask_for_marks(report))
                report = await client.call("GET", "audits", report.id, answer=AuditReport)
        if csv:
            _write(csv, to_csv(report))
        if html:
            _write(html, to_html(report).encode())
        return report

    report = run_command(work)
    if as_json:
        typer.echo(report.model_dump_json(indent=2))
    else:
        print_report(report)
    if failures := list(_failures(report, max_flags, min_precision, min_recall)):
        typer.echo("\n".join(failures), err=True)
        raise typer.Exit(FAILED)


async def _store(client: WorldClient, audit_id: str, marks: Marks) -> None:
    await client.call("POST", "audits", audit_id, "marks", body=marks, answer=AuditHistory)
    typer.echo(f"Stored {len(marks.marks)} marks.", err=True)


def _marks_in(path: Path) -> dict[str, Marks]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise Invalid(
                f"{path} is over {LARGEST_FILE // 2**20} MiB. Keep only its audit, row and mark columns."
            )
        return marks_from_csv(path.read_bytes(), str(path))
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}.") from None


def _refuse_to_lose_marks(path: Path) -> None:
    if path.is_file() and has_marks(path.read_bytes()):
        raise Invalid(f"{path} holds marks that would be lost. Add --marks {path}, or choose another name.")


def _write(path: Path, content: bytes) -> None:
    write_bytes(path, content)
    typer.echo(f"Wrote {path}.", err=True)


def _failures(
    report: AuditReport, max_flags: int | None, min_precision: float | None, min_recall: float | None
) -> Iterator[str]:
    flagged = sum(report.flag_counts.values())
    if max_flags is not None and flagged > max_flags:
        yield f"Failed: {flagged} flags, and --max-flags is {max_flags}."
    measures: list[tuple[str, Estimate, float | None]] = [
        ("precision", report.quality.precision, min_precision),
        ("recall", report.quality.recall, min_recall),
    ]
    for name, estimate, least in measures:
        if least is not None and estimate.value is None:
            yield f"Failed: {name} is unknown. Mark some rows of every verdict first."
        elif least is not None and estimate.value is not None and estimate.value < least:
            yield f"Failed: {name} is {estimate.value:g}, and --min-{name} is {least:g}."
