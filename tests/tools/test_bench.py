"""That `townsfolk bench` runs and reports. How fast anything is, is not for a test to say."""

import json

from typer.testing import CliRunner

from townsfolk.tools.cli import app


def test_it_measures_a_real_server_against_the_targets():
    result = CliRunner().invoke(app, ["bench", "--only", "idle", "--scale", "0.001", "--json"])
    assert result.exit_code == 0, result.output
    advancing, starting = json.loads(result.stdout)
    assert "100 idle NPCs" in advancing["work"]
    assert starting["ratio"] == starting["measured"] / 5000 > 0


def test_a_missing_conversation_is_named():
    result = CliRunner().invoke(app, ["bench", "--conversation", "gone.jsonl"])
    assert result.exit_code == 2
    assert "gone.jsonl" in result.stderr
