"""`townsfolk eval`."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from townsfolk.tools.evaluation.recall import Figures, Method, SuiteReport, evaluate, methods
from townsfolk.tools.evaluation.speech import SpeechReport, evaluate_speech
from townsfolk.tools.evaluation.suite import Suite, read_suite
from townsfolk.tools.evaluation.talk import TalkReport, evaluate_subjects, evaluate_tellings
from townsfolk.tools.scratch import scratch_town
from townsfolk.tools.terminal import JsonOption, print_json, print_table, progress_bar, run_command
from townsfolk.world import Town
from townsfolk.world.api.settings import settings_with

SHIPPED = ("game.en.jsonl", "game.zh.jsonl", "speech-held-out.jsonl", "speech.jsonl")

Report = SuiteReport | SpeechReport | TalkReport


def evaluate_suites(
    suites: Annotated[
        list[Path] | None, typer.Argument(help="Suites in JSON Lines. By default, those that are shipped.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The embedder to measure.")] = None,
    reranker: Annotated[str | None, typer.Option(help="A cross-encoder to rerank with.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Do not switch the stages off in turn.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Measure recall, the reading of speech, or answers, on labelled suites through the real engine."""

    async def work() -> list[Report]:
        paths = suites or [Path(str(files(__package__) / "suites" / name)) for name in SHIPPED]
        loaded = [(path.name, read_suite(path)) for path in paths]
        ways = methods(reranker=bool(settings_with(reranker=reranker).reranker), compare=not quick)
        reports = []
        async with scratch_town(embedder=model, reranker=reranker) as town:
            for name, suite in loaded:
                reports.append(await _measure(town, name, suite, ways))
                if not as_json:
                    _print(reports[-1])
        return reports

    reports = run_command(work)
    if as_json:
        print_json({"suites": [report.model_dump() for report in reports]})


async def _measure(town: Town, name: str, suite: Suite, ways: dict[str, Method]) -> Report:
    if unknown := [f"{each.id}/{line}" for each in suite.histories for line in sorted(each.unknown_evidence)]:
        typer.echo(f"{name}: evidence that is no line counts as missed: {', '.join(unknown)}", err=True)
    size = len(suite.lines) + sum(len(history.lines) + len(history.questions) for history in suite.histories)
    size += len(suite.tellings) + sum(len(each.lines) for each in suite.subjects)
    with progress_bar(name, size, log=True) as advance:
        if suite.tellings:
            return await evaluate_tellings(town, name, suite.tellings, advance)
        if suite.subjects:
            return await evaluate_subjects(town, name, suite.subjects, advance)
        if suite.lines:
            return await evaluate_speech(town, name, suite.lines, advance)
        return await evaluate(town, name, suite.histories, ways, advance)


def _print(report: Report) -> None:
    if isinstance(report, TalkReport):
        typer.echo(f"\n{report.suite}")
        rows = ((name, str(each.of), f"{each.share:.3f}") for name, each in report.figures.items())
        print_table(("Replies", "Lines", "Share"), rows)
        return
    labels = f" ({', '.join(report.labelled_by)}-labelled)" if report.labelled_by else ""
    typer.echo(f"\n{report.suite}{labels}")
    if isinstance(report, SpeechReport):
        _print_speech(report)
    else:
        _print_recall(report)


def _print_speech(report: SpeechReport) -> None:
    def figure(value: float | None, form: str = ".3f") -> str:
        return "-" if value is None else format(value, form)

    ways = (report, report.unseen, report.words_alone)
    rows = [
        (
            act,
            str(score.lines),
            *map(figure, (score.precision, score.recall)),
            *(figure(way.acts[act].f1 if act in way.acts else None) for way in ways),
        )
        for act, score in report.acts.items()
    ]
    rows.append(("mean F1", "", "", "", *(figure(way.mean_f1) for way in ways)))
    rows.append(("plain lines flagged", "", "", "", *(figure(way.plain_flagged, ".1%") for way in ways)))
    print_table(("Act", "Lines", "Precision", "Recall", "F1", "Unseen", "Words alone"), rows)
    if report.measures:
        measured = (
            (
                name,
                str(each.lines),
                *(figure(way.measures[name].value if name in way.measures else None) for way in ways),
            )
            for name, each in report.measures.items()
        )
        print_table(("Measure", "Lines", "Share", "Unseen", "Words alone"), measured)
    typer.echo(f"Unseen leaves out {report.seen_lines} lines that are also among the reader's examples.")


def _print_recall(report: SuiteReport) -> None:
    if report.methods:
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
