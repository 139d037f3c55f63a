"""Includes, templates, noise, waits, branches, many seeds, reports and the schema."""

import json
from xml.etree import ElementTree

import jsonschema_rs
import pytest
from ruamel.yaml import YAML
from typer.testing import CliRunner

from support.scenarios import HEAD, SHIPPED, run
from support.server import serving
from townsfolk.tools.cli import app

PAIR = """\
cast:
  npcs:
    bram: {name: Bram, ties: {mira: {closeness: CLOSENESS}}}
    mira: {name: Mira}
steps:
  - event: {id: e1, kind: help, actor: ann, target: bram}
"""


def test_a_shared_cast_with_templates_rules_and_a_kind_of_its_own(tmp_path):
    (tmp_path / "cast.yaml").write_text("""\
world:
  rules:
    bonds: {trust: 40}
    kinds:
      bribe: {emotion: 0.3, consequence: 0.3, wording: {en: "{actor} bribed {target}"}}
cast:
  templates:
    guard: {faction: watch, ties: {hal: {closeness: 0.8}}, intent: {wants: [sleep], honesty: 0.9}}
  npcs:
    hal: {template: guard, name: Hal}
    wat: {template: guard, name: Wat, intent: {wants: [gold]}}
  players: {ann: {}, cy: {}}
steps:
  - event: {kind: betray, actor: cy, target: hal}
""")
    result = run(
        tmp_path,
        """\
include: cast.yaml
steps:
  - event: {kind: bribe, actor: ann, target: wat, facts: [{about: ann, key: rich, value: true}]}
  - expect: {memory: {npc: wat, contains: bribed me}}
  - expect: {fact: {npc: wat, about: ann, key: rich, value: true}}
  - expect: {bond: {npc: hal, toward: cy, trust: 40}}
  - expect: {mind: {npc: hal, wants: sleep}}
  - expect: {mind: {npc: wat, wants: gold}}
  - expect: {tie: {npc: wat, to: hal, closeness: 0.8}}
  - tie: {npc: hal, to: wat, closeness: 0.3}
  - expect: {tie: {npc: hal, to: wat, closeness: 0.3}}
  - rules: {bonds: {trust: 10}}
  - expect: {bond: {npc: hal, toward: cy, trust: 10}}
""",
    )
    assert "8 of 8" in result.stdout, result.output


@pytest.mark.parametrize(
    ("shared", "place", "cure"),
    [
        ("cast:\n  npcs:\n    hal: {name: Hal, persna: x}\n", "cast.yaml:3:", "'persona'"),
        ("cast:\n  templates: {guard: {}}\n  npcs:\n    hal: {template: gaurd}\n", "cast.yaml:4:", "'guard'"),
        ("include: s.yaml\n", "cast.yaml:1:", "leads back"),
        ("include: cats.yaml\n", "cast.yaml:1:", "'cast.yaml'"),
    ],
)
def test_a_fault_in_an_included_file_is_told_there(tmp_path, shared, place, cure):
    (tmp_path / "cast.yaml").write_text(shared)
    result = run(tmp_path, "include: cast.yaml\n")
    assert (result.exit_code, place in result.stderr, cure in result.stderr) == (2, True, True), result.stderr


def test_branches_start_alike_and_leave_nothing_behind(tmp_path):
    steps = """\
  - branches:
      cruel:
        - event: {id: e2, kind: betray, actor: ann, target: bram}
        - expect: {bond: {npc: bram, toward: ann, trust: {max: 40}}}
      kind:
        - event: {id: e2, kind: gift, actor: ann, target: bram}
        - expect: {bond: {npc: bram, toward: ann, trust: {max: 40}}}
  - expect: {memory: {npc: bram, count: 1}}
"""
    result = run(tmp_path, HEAD + steps)
    assert "s.yaml:12: an expectation failed in the branch 'kind'" in result.stdout
    assert "2 of 3" in result.stdout


@pytest.mark.parametrize(("closeness", "code"), [("1", 0), ("0", 1)])
def test_a_wait_ends_when_it_holds_or_fails_in_the_end(tmp_path, closeness, code):
    wait = "  - wait: {within: 3d, until: {who_knows: {event: e1, only: [bram, mira]}}}\n"
    script = PAIR.replace("CLOSENESS", closeness).replace("help", "rescue") + wait
    assert run(tmp_path, script).exit_code == code


def test_noise_follows_the_seed_and_ends_when_told(tmp_path):
    steps = """\
  - noise: {per_day: 10, kinds: [greet, trade], actors: [ann]}
  - advance: 2d
  - noise: {per_day: 0}
  - advance: 2d
  - show: {memories: {npc: bram}}
"""
    one, again, other = (run(tmp_path, HEAD + steps, "--story", "--seed", seed).stdout for seed in "112")
    assert one == again and one.splitlines()[:-1] != other.splitlines()[:-1]
    assert "greet" in one and "trade" in one


def test_many_seeds_count_how_often_each_held(tmp_path):
    script = PAIR.replace("CLOSENESS", "0.5") + "  - advance: 5d\n"
    script += "  - expect: {rumour: {event: e1, npc: mira, knows: true}}\n"
    strict = run(tmp_path, script, "--seeds", "12", "--json")
    (count,) = json.loads(strict.stdout)["tallies"][0]["expectations"]
    assert strict.exit_code == 1 and 0 < count["held"] < 12
    assert run(tmp_path, script, "--seed", str(count["failed_seeds"][0])).exit_code == 1
    lenient = run(tmp_path, script, "--seeds", "12", "--at-least", "0.05")
    assert lenient.exit_code == 0 and f"{count['held']}/12" in lenient.stdout


def test_the_reports_hold_the_failure_and_keep_text_as_text(tmp_path):
    script = "name: <b>Bold</b> & co\n" + HEAD.replace("Bram}", "'<i>Bram</i>'}")
    script += "  - expect: {memory: {npc: bram, event: e1}}\n  - expect: {memory: {npc: bram, count: 9}}\n"
    run(tmp_path, script, "--junit", str(tmp_path / "r.xml"), "--html", str(tmp_path / "r.html"))
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert (suite.get("name"), suite.get("tests"), suite.get("failures")) == ("<b>Bold</b> & co", "2", "1")
    assert "s.yaml:8" in suite.find("testcase/failure").text
    page = (tmp_path / "r.html").read_text()
    assert "&lt;i&gt;Bram" in page and "<i>" not in page and "<b>Bold" not in page


def test_a_played_world_can_be_kept_on_a_server(tmp_path):
    with serving(tmp_path / "data") as (_, http):
        keep = ("--keep", "played", "--url", str(http.base_url))
        assert run(tmp_path, HEAD, *keep).exit_code == 0
        assert run(tmp_path, HEAD.replace("rescue", "gift"), *keep).exit_code == 2
        assert http.get("/v1/worlds/played/events").json()["items"][0]["kind"] == "rescue"
        assert run(tmp_path, HEAD.replace("rescue", "gift"), *keep, "--replace").exit_code == 0
        assert http.get("/v1/worlds/played/events").json()["items"][0]["kind"] == "gift"


def test_the_schema_takes_the_shipped_scenarios_and_refuses_a_typo():
    schema = jsonschema_rs.validator_for(json.loads(CliRunner().invoke(app, ["schema"]).stdout))

    def faults(text):
        content = json.loads(json.dumps(YAML(typ="safe").load(text), default=str))
        return [each.message for each in schema.iter_errors(content)]

    assert [fault for path in SHIPPED for fault in faults(path.read_text("utf-8"))] == []
    assert faults(HEAD + "  - advanse: 1d\n")
