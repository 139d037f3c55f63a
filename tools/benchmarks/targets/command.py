"""`townsfolk bench`: every speed target, or some of them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import trio
import typer

from townsfolk.tools.benchmarks.targets import crowds, events, large_worlds, neighbours, retention, speech
from townsfolk.tools.benchmarks.targets.figures import Figure, middle_of
from townsfolk.tools.benchmarks.targets.rig import check_is_scratch
from townsfolk.tools.benchmarks.targets.sizes import Sizes
from townsfolk.tools.evaluation.suite import read_suite
from townsfolk.tools.terminal import JsonOption, print_json, print_table, refusing_bad_input
from townsfolk.world.api.errors import Invalid

MEASURES = {
    each.__name__: each
    for each in (
        *(events.events, events.growth, speech.speech, speech.talk, speech.recall),
        *(large_worlds.idle, large_worlds.resident, large_worlds.footprint),
        *(neighbours.neighbours, neighbours.cores),
        *(crowds.popular, crowds.clocks, crowds.listeners, retention.retention),
    )
}
Part = StrEnum("Part", list(MEASURES))  # type: ignore[misc]


def targets(
    context: typer.Context,
    only: Annotated[list[Part] | None, typer.Option(help="Measure just this. It may be repeated.")] = None,
    scale: Annotated[
        float, typer.Option(min=0.0001, max=10, help="Times the sizes that the targets name.")
    ] = 1,
    conversation: Annotated[
        Path | None,
        typer.Option(help="A recall suite, whose first history replaces made-up talk in `recall`."),
    ] = None,
    database: Annotated[
        str | None, typer.Option(help="A scratch PostgreSQL database. The worlds that are made stay in it.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, max=9, help="Give the median of so many.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Measure the speed targets on a real server, beside their floors. The commands measure other things."""
    if context.invoked_subcommand:
        return
    figures: list[Figure] = []
    with refusing_bad_input():
        histories = read_suite(conversation).histories if conversation else []
        if conversation and not histories:
            raise Invalid(f"{conversation} holds labelled lines. Give a suite of histories.")
        if database:
            trio.run(check_is_scratch, database)
        sizes = Sizes(scale, database, next(iter(histories), None))
        for part in only or Part:
            figures += map(middle_of, zip(*(_measured(part, sizes) for _ in range(runs)), strict=True))
    if as_json:
        print_json([each.model_dump() | {"ratio": each.ratio} for each in figures])
    else:
        print_table(("Work", "Measured", "Against", "Ratio", "Target"), map(_row, figures))


def _measured(part: str, sizes: Sizes) -> list[Figure]:
    typer.echo(f"Measuring {part}", err=True)
    figures = []
    for figure in MEASURES[part](sizes):
        typer.echo(
            f"  {figure.work}: {figure.measured:,.1f} {figure.unit}, ratio {figure.ratio:.3g}", err=True
        )
        figures.append(figure)
    return figures


def _row(figure: Figure) -> tuple[str, ...]:
    measured, reference = (
        f"{value:,.{int(value < 100)}f} {figure.unit}" for value in (figure.measured, figure.reference)
    )
    return figure.work, measured, f"{figure.against}: {reference}", f"{figure.ratio:.3g}", figure.verdict
