"""That `townsfolk bench` runs and reports. How fast anything is, is not for a test to say."""

import json

from typer.testing import CliRunner

from townsfolk.tools.benchmarks.targets.figures import Figure, middle_of
from townsfolk.tools.cli import app


def test_it_measures_a_real_server_against_the_targets():
    result = CliRunner().invoke(app, ["bench", "--only", "idle", "--scale", "0.001", "--json"])
    assert result.exit_code == 0, result.output
    advancing, starting = json.loads(result.stdout)
    assert "100 idle NPCs" in advancing["work"]
    assert starting["ratio"] == starting["measured"] / 5000 > 0


def test_it_weighs_a_store_that_is_in_use():
    result = CliRunner().invoke(app, ["bench", "--only", "retention", "--scale", "0.001", "--json"])
    assert result.exit_code == 0, result.output
    (store,) = json.loads(result.stdout)
    assert "20 days" in store["work"]
    assert store["measured"] > store["reference"] > 0, "no limit is reached so soon"


def test_of_several_runs_it_gives_the_one_with_the_middle_ratio():
    runs = [
        Figure(work="Events", unit="/s", measured=measured, against="the floor", reference=floor, least=0.3)
        for measured, floor in ((30, 200), (20, 40), (10, 50))
    ]
    assert (middle_of(runs).measured, middle_of(runs).verdict) == (10, "≥ 0.3: missed")


def test_a_missing_conversation_is_named():
    result = CliRunner().invoke(app, ["bench", "--conversation", "gone.jsonl"])
    assert result.exit_code == 2
    assert "gone.jsonl" in result.stderr
