"""The `townsfolk` command."""

import typer

from townsfolk.server import serve
from townsfolk.tools import import_commands
from townsfolk.tools.audit_command import audit
from townsfolk.tools.lifetime import lifetime
from townsfolk.tools.rules_listing import rules
from townsfolk.tools.scenario_commands import demo, run

app = typer.Typer(
    help="Townsfolk gives a game's NPCs a life.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve, run, demo, audit, lifetime, rules):
    app.command()(command)
app.add_typer(import_commands.app, name="import")
