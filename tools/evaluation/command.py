"""`townsfolk eval`."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from townsfolk.tools.evaluation.recall import Figures, SuiteReport, evaluate, methods
from townsfolk.tools.evaluation.suite import read_suite
from townsfolk.tools.scenario_commands import scratch_town
from townsfolk.tools.terminal import JsonOption, print_json, print_table, progress_bar, run_command
from townsfolk.world.settings import settings_with

SHIPPED = ("game.en.jsonl", "game.zh.jsonl")


def evaluate_suites(
    suites: Annotated[
        list[Path] | None, typer.Argument(help="Suites in JSON Lines. By default, those that are shipped.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The embedder to measure.")] = None,
    reranker: Annotated[str | None, typer.Option(help="A cross-encoder to rerank with.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Do not switch the stages off in turn.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Measure recall on labelled suites, through the real engine, in a world that is thrown away."""

    async def work() -> list[SuiteReport]:
        paths = suites or [Path(str(files(__package__) / "suites" / name)) for name in SHIPPED]
        loaded = [(path, read_suite(path)) for path in paths]
        ways = methods(reranker=bool(settings_with(reranker=reranker).reranker), compare=not quick)
        reports = []
        async with scratch_town(embedder=model, reranker=reranker) as town:
            for path, histories in loaded:
                if unknown := [
                    f"{each.id}/{line}" for each in histories for line in sorted(each.unknown_evidence)
                ]:
                    typer.echo(
                        f"{path.name}: evidence that is no line counts as missed: {', '.join(unknown)}",
                        err=True,
                    )
                size = sum(len(history.lines) + len(history.questions) for history in histories)
                with progress_bar(path.name, size, log=True) as advance:
                    reports.append(await evaluate(town, path.name, histories, ways, advance))
                if not as_json:
                    _print(reports[-1])
        return reports

    reports = run_command(work)
    if as_json:
        print_json({"suites": [report.model_dump() for report in reports]})


def _print(report: SuiteReport) -> None:
    labels = f" ({', '.join(report.labelled_by)}-labelled)" if report.labelled_by else ""
    typer.echo(f"\n{report.suite}{labels}")
    _table("Method", report.methods)
    _table("Kind of question", report.kinds)
    if report.never_happened:
        typer.echo(
            f"{report.quiet} of {report.never_happened} questions about what never happened "
            f"bring up nothing in human mode; without the gate, {report.quiet_without_gate}."
        )


def _table(title: str, rows: Mapping[str, Figures]) -> None:
    print_table(
        (title, "Queries", "Recall@5", "Recall@10", "Precision@5", "MRR"),
        (
            (
                name,
                str(row.queries),
                *(f"{each:.3f}" for each in (row.recall_at_5, row.recall_at_10, row.precision_at_5, row.mrr)),
            )
            for name, row in rows.items()
        ),
    )
