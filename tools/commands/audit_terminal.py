"""The audit in a terminal: its report, and marking its rows by keyboard."""

from functools import partial

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from townsfolk.actors.model.fields import CONTROL_CHARACTER
from townsfolk.world.api.audit_models import AuditReport, Mark, Marks
from townsfolk.world.audit.wording import estimate_text, say

FLAGS_SHOWN = 20
LONGEST_CELL = 200
WIDTH_OF_A_PIPE = 160


def _plain(value: object, longest: int | None = LONGEST_CELL) -> Text:
    """Players' words are neither markup nor terminal commands."""
    text = Text(CONTROL_CHARACTER.sub(" ", str(value)))
    if longest:
        text.truncate(longest, overflow="ellipsis")
    return text


def _table(title: str, headings: list[str], rows: list[list[object]]) -> Table:
    table = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    return table


def print_report(report: AuditReport) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = WIDTH_OF_A_PIPE
    words, estimate = partial(say, report.language), partial(estimate_text, report.language)
    console.print(_plain(words("title", world=report.world, period=report.period), None), style="bold")
    console.print(
        _plain(
            words("subtitle", audit=report.id, seed=report.seed, npcs=", ".join(report.names.values())), None
        ),
        "\n",
    )

    marks = {True: words("right"), False: words("wrong"), None: ""}
    sample: list[list[object]] = [
        [
            report.names[row.npc],
            row.at[5:16].replace("T", " "),
            row.happened,
            words(f"stratum.{row.stratum}"),
            row.why,
            marks[row.right],
        ]
        for row in report.rows
    ]
    console.print(
        _table(
            words("rows"),
            [words(each) for each in ("npc", "at", "happened", "verdict", "why", "mark")],
            sample,
        )
    )
    strata: list[list[object]] = [
        [words(f"stratum.{name}"), each.size, each.sampled] for name, each in report.strata.items()
    ]
    console.print(_table("", [words("verdict"), words("perceived"), words("sampled")], strata))

    flags: list[list[object]] = [
        [words(f"flag.{each.code}"), report.names[each.npc], each.text, each.why]
        for each in report.flags[:FLAGS_SHOWN]
    ]
    console.print(
        _table(words("flags"), ["", words("npc"), words("happened"), words("why")], flags)
        if flags
        else words("no_flags")
    )
    if more := sum(report.flag_counts.values()) - len(flags):
        console.print(words("more_flags", count=more))

    history: list[list[object]] = [
        [each.period, estimate(each.precision), estimate(each.recall)] for each in report.history
    ]
    headings = [words("period"), words("precision"), words("recall")]
    console.print(_table(words("by_period"), headings, history) if history else words("no_marks"))
    for note in report.notes:
        console.print(note, style="yellow")


def ask_for_marks(report: AuditReport) -> Marks:
    """Goes through the rows without a mark. Stopping early keeps what was answered."""
    console, words = Console(stderr=True, highlight=False), partial(say, report.language)
    unmarked = [row for row in report.rows if row.right is None]
    marks = []
    for number, row in enumerate(unmarked, 1):
        console.print(
            _plain(f"[{number}/{len(unmarked)}] {report.names[row.npc]}: {row.happened}", None), style="bold"
        )
        console.print(_plain(f"{words('stratum.kept' if row.kept else 'not_kept')}. {row.why}", None))
        answer = ""
        try:
            while answer not in ("r", "w", "s", "q"):
                answer = typer.prompt(words("ask"), err=True).strip().lower()[:1]
        except typer.Abort:
            break
        if answer == "q":
            break
        if answer != "s":
            marks.append(Mark(row=row.row, right=answer == "r"))
    return Marks(marks=tuple(marks))
