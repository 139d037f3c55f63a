import json

import pytest
from typer.testing import CliRunner

from support.scenarios import HEAD, SHIPPED, run
from townsfolk.scenarios.loader import load_scenario
from townsfolk.scenarios.runner import run_scenario
from townsfolk.tools.cli import app
from townsfolk.world import Settings, open_town


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
async def test_shipped_scenarios_hold(tmp_path, real_embedder, path):
    async with open_town(Settings(data=tmp_path), real_embedder) as town:
        outcome = await run_scenario(town, load_scenario(path))
    assert outcome.expectations
    assert [each for each in outcome.expectations if not each.held] == []


def test_the_demo_tells_its_story():
    story = CliRunner().invoke(app, ["demo"]).stdout
    for part in (
        "140 × greet",
        "Mira heard of it",
        "Odo knows nothing",
        "answers at last",
        "away for 7 days",
        "greeted me 14 times",
    ):
        assert part in story


def test_a_scenario_that_holds_exits_0(tmp_path):
    steps = """\
  - save: before
  - event: {kind: betray, actor: ann, target: bram}
  - load: before
  - advance: {to: 2026-01-06}
  - expect: {bond: {npc: bram, toward: ann, trust: {min: 60}}}
"""
    result = run(tmp_path, HEAD + steps, "--json", "--seed", "9")
    (report,) = json.loads(result.stdout)["scenarios"]
    assert (result.exit_code, report["seed"], report["expectations"][0]["line"]) == (0, 9, 10)


@pytest.mark.parametrize(
    ("expectation", "happened"),
    [
        ("bond: {npc: bram, toward: ann, trust: 30}", "Ann rescued me".lower()),
        ("memory: {npc: bram, event: e1, tier: recent}", "kept for good"),
        ("memory: {npc: bram, kind: rescue, count: 0}", "1 of 1"),
        ("reply: {stance: lie}", "nobody has been asked"),
        ("promise: {npc: bram, id: e1, status: open}", "no party"),
    ],
)
def test_a_failed_expectation_exits_1_and_says_why(tmp_path, expectation, happened):
    result = run(tmp_path, f"{HEAD}  - expect: {{{expectation}}}\n")
    assert result.exit_code == 1
    assert "s.yaml:6" in result.stdout
    assert happened in result.stdout.lower()


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("- advanse: 1d", "'advance'"),
        ("- advance: 3", "like 90s"),
        ("- event: {kind: greet, actor: ann, target: brm}", "'bram'"),
        ("- event: {id: e1, kind: rescue, actor: ann, target: bram}", "twice"),
        ("- event: {kind: greet, actor: ann, target: bram, at: 2026-02-30}", "ISO 8601"),
        ("- load: nothing", "no save"),
        ("- expect: {memory: {npc: bram, event: e11, count: 0}}", "'e1'"),
        ("- expect: {bond: {npc: bram, toward: anne, trust: 30}}", "'ann'"),
        ("- expect: {bond: {npc: bram, toward: ann}}", "expects nothing"),
        ("- {note: a, advance: 1d}", "step of its own"),
        ("- event: {text: {target} fell}", "quotes"),
    ],
)
def test_bad_input_exits_2_with_its_line(tmp_path, step, message):
    result = run(tmp_path, f"{HEAD}  {step}\n")
    assert result.exit_code == 2
    assert "s.yaml:6:" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_runs(tmp_path, encoding):
    text = HEAD.replace("ann", "阿安") + "  - expect: {memory: {npc: bram, contains: 阿安}}\n"
    assert run(tmp_path, text.replace("\n", "\r\n").encode(encoding)).exit_code == 0


def test_a_scenario_past_the_limits_is_refused(tmp_path):
    nested = "  - repeat: {times: 1000, steps: [{repeat: {times: 1000, steps: [{advance: 1s}]}}]}\n"
    assert "limit is 100,000" in run(tmp_path, HEAD + nested).stderr
    assert "aliases" in run(tmp_path, "steps: &loop [*loop, *loop]").stderr
