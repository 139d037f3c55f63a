"""The `townsfolk` command."""

from importlib.metadata import version
from typing import Annotated

import typer

from townsfolk.server import serve
from townsfolk.tools.benchmarks.lifetime import lifetime
from townsfolk.tools.benchmarks.recall import recall
from townsfolk.tools.benchmarks.replies import replies
from townsfolk.tools.benchmarks.rumours import rumours
from townsfolk.tools.benchmarks.saves import saves
from townsfolk.tools.benchmarks.society import society
from townsfolk.tools.benchmarks.targets.command import targets
from townsfolk.tools.chat.command import chat
from townsfolk.tools.commands import imports, keys
from townsfolk.tools.commands.audit import audit
from townsfolk.tools.commands.compare import compare
from townsfolk.tools.commands.exports import export, replay, restore
from townsfolk.tools.commands.reindex import reindex
from townsfolk.tools.commands.rules import rules
from townsfolk.tools.commands.scenarios import demo, run, schema
from townsfolk.tools.evaluation.command import evaluate_suites
from townsfolk.tools.training.command import train

app = typer.Typer(
    help="Townsfolk gives a game's NPCs a life.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"townsfolk {version('townsfolk')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


for command in (
    *(serve, run, demo, schema, chat, compare, audit),
    *(export, restore, replay, reindex, train, lifetime, rules),
):
    app.command()(command)
app.command("eval")(evaluate_suites)
app.add_typer(imports.app, name="import")
app.add_typer(keys.app, name="keys")

bench = typer.Typer(callback=targets, invoke_without_command=True)
for benchmark in (recall, replies, rumours, saves, society):
    bench.command()(benchmark)
app.add_typer(bench, name="bench")
