"""Follows docs/tutorial.md as its reader would."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from townsfolk.tools.cli import app

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"


def follow():
    """In the current folder. Yields each command, the output that the page shows, and the real result."""
    for language, first, rest in re.findall(r"```(\w+)\n(.*?)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        if language == "yaml":
            write(Path(first.removeprefix("# ")), first, rest)
        else:
            yield first, rest, CliRunner().invoke(app, shlex.split(first)[2:])


def write(path, comment, text):
    """A later block replaces the entry that begins as it does, or else goes at the end."""
    held = path.read_text("utf-8") if path.exists() else f"{comment}\n"
    opening = text.splitlines(keepends=True)[0]
    indent = len(opening) - len(opening.lstrip())
    entry = re.search(rf"^{re.escape(opening)}( {{{indent + 1},}}.*\n)*", held, re.MULTILINE)
    path.write_text(held.replace(entry[0], text) if entry else held + text, "utf-8")
