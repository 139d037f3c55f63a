"""What all commands share: progress on standard error, and how bad input ends a command."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import orjson
import trio
import typer
from rich import box
from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from townsfolk.scenarios.yaml_file import ScenarioError
from townsfolk.world import TownsfolkError

FAILED = 1
BAD_INPUT = 2
REPORTS_IN_A_LOG = 10

T = TypeVar("T")

WorldOption = Annotated[str, typer.Option(help="The world's id.")]
UrlOption = Annotated[str | None, typer.Option(help="A running server, such as http://127.0.0.1:8750.")]
DataOption = Annotated[
    Path | None, typer.Option(show_default="townsfolk-data", help="A folder that no server is using.")
]
DatabaseOption = Annotated[
    str | None, typer.Option(help="The URL of a PostgreSQL database that no server is using.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


def run_command(work: Callable[[], Awaitable[T]]) -> T:
    with refusing_bad_input():
        return trio.run(work)


@contextmanager
def refusing_bad_input() -> Iterator[None]:
    try:
        yield
    except (TownsfolkError, ScenarioError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(BAD_INPUT) from None


def print_json(content: object) -> None:
    typer.echo(orjson.dumps(content, option=orjson.OPT_INDENT_2).decode())


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A label, and then figures."""
    table = Table(box=box.SIMPLE_HEAD)
    for number, heading in enumerate(headings):
        table.add_column(escape(heading), justify="right" if number else "left")
    for row in rows:
        table.add_row(*map(escape, row))
    Console().print(table)


@contextmanager
def progress_bar(
    title: str, total: int, *, log: bool = False, hidden: bool = False
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done. With `log`, a pipe gets a line now and then instead."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = hidden or not console.is_terminal
    with Progress(*columns, console=console, transient=not log, disable=hidden, redirect_stdout=False) as bar:
        task, done = bar.add_task(escape(title), total=total), 0

        def advance(amount: int) -> None:
            nonlocal done
            reported = done * REPORTS_IN_A_LOG // total
            done += amount
            bar.advance(task, amount)
            if log and hidden and done * REPORTS_IN_A_LOG // total > reported:
                typer.echo(f"{title}: {done}/{total} ({done / total:.0%})", err=True)

        yield advance
