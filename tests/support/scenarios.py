"""Running a scenario from its text."""

from importlib.resources import files
from pathlib import Path

from typer.testing import CliRunner

from townsfolk.tools.cli import app

SHIPPED = sorted(Path(str(files("townsfolk.scenarios") / "shipped")).glob("*.yaml"))
HEAD = """\
cast:
  npcs:
    bram: {name: Bram}
steps:
  - event: {id: e1, kind: rescue, actor: ann, target: bram}
"""


def run(tmp_path, text, *flags):
    path = tmp_path / "s.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return CliRunner().invoke(app, ["run", str(path), *flags])
