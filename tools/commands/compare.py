"""`townsfolk compare`: one scenario under several voices, with the replies side by side."""

import os
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.markup import escape
from rich.table import Table
from rich.text import Text

from townsfolk.scenarios.loader import load_scenario
from townsfolk.scenarios.reports.outcome import Spoken
from townsfolk.scenarios.runner import run_scenario
from townsfolk.tools.commands.scenarios import Seed
from townsfolk.tools.scratch import configured_embedder, scratch_town
from townsfolk.tools.terminal import JsonOption, print_json, progress_bar, run_command
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.settings import settings_with

BUILT_IN = "built-in"


def compare(
    file: Annotated[Path, typer.Argument(help="A scenario file.")],
    voice: Annotated[
        list[str],
        typer.Option(help=f"MODEL@URL, MODEL at TOWNSFOLK_VOICE_URL, or {BUILT_IN}. Give two or more."),
    ],
    seed: Seed = None,
    as_json: JsonOption = False,
) -> None:
    """Run a scenario under several voices, and show the replies side by side. The decisions are the same."""

    async def work() -> dict[str, tuple[Spoken, ...]]:
        scenario, voices, spoken = load_scenario(file), {each: _flags_for(each) for each in voice}, {}
        if len(voices) < 2:
            raise Invalid(f"Give two different voices, such as --voice {BUILT_IN} --voice MODEL@URL.")
        with closing(configured_embedder()) as embedder:
            for name, flags in voices.items():
                async with scratch_town(embedder, **flags) as town:
                    with progress_bar(name, scenario.scenario.size, log=True) as advance:
                        spoken[name] = (
                            await run_scenario(town, scenario, seed=seed, on_steps=advance)
                        ).replies
                    if health := (await town.health()).voice:
                        typer.echo(
                            f"{name}: {health.answered} answered, {health.refused} refused, "
                            f"{health.failed} failed. {health.error or ''}".rstrip(),
                            err=True,
                        )
        return spoken

    spoken = run_command(work)
    if as_json:
        print_json({name: [each.model_dump() for each in replies] for name, replies in spoken.items()})
        return
    table = Table("Said", *map(escape, spoken), show_lines=True)
    for row in zip(*spoken.values(), strict=True):
        cells = (_cell(each, is_model=name != BUILT_IN) for name, each in zip(spoken, row, strict=True))
        table.add_row(Text(f"{row[0].to}\n[{row[0].npc}: {row[0].stance}]"), *cells)
    Console().print(table)


def _flags_for(voice: str) -> dict[str, object]:
    """The key goes only to the endpoint that it was set for."""
    model, at, rest = voice.partition("@http")
    flags: dict[str, object] = {"voice_model": model, "voice_reads": False}
    if voice == BUILT_IN:
        flags |= {"voice_model": "", "voice_url": ""}
    elif at:
        flags["voice_url"] = "http" + rest
        if flags["voice_url"] != os.environ.get("TOWNSFOLK_VOICE_URL"):
            flags["voice_key"] = ""
    settings_with(**flags).check_voice()
    return flags


def _cell(spoken: Spoken, *, is_model: bool) -> Text:
    note = f"\n[{spoken.voice}]" if is_model and spoken.voice != "model" else ""
    return Text("\n".join(spoken.lines) + note)
