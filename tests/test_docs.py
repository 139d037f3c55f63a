"""The examples in the manual run as they are written."""

import json
import re
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from support import tutorial
from support.game import words
from support.server import serving
from townsfolk.tools.cli import app
from townsfolk.tools.evaluation.suite import History
from townsfolk.world import Settings

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readme_gets_an_answer_by_curl(tmp_path):
    with serving(tmp_path, real_models=True) as (_, http):
        script = blocks("README.md", "sh")[1].replace("http://127.0.0.1:8750", str(http.base_url).rstrip("/"))
        printed = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, check=True).stdout
    reply = json.loads(printed[printed.index('{"id":"r-') :])
    assert "you pulled me out of the avalanche" in words(reply).lower()


def test_the_example_scenarios_hold(tmp_path):
    paths = [tmp_path / "example.yaml", tmp_path / "built-on-it.yaml"]
    for path, example in zip(paths, blocks("docs/scenarios.md", "yaml"), strict=True):
        path.write_text(example)
    assert CliRunner().invoke(app, ["run", *map(str, paths)]).exit_code == 0


def test_the_mystery_holds(tmp_path):
    (tmp_path / "mystery.yaml").write_text(blocks("docs/secrets.md", "yaml")[0])
    told = CliRunner().invoke(app, ["run", str(tmp_path / "mystery.yaml"), "--story"])
    assert told.exit_code == 0 and "The ending: Ned is blamed" in told.stdout


async def test_the_example_line_and_bark_are_accepted(game):
    line, npc = map(json.loads, blocks("docs/groups.md", "json"))
    await game.put("/npcs/odo", **npc, place=line["place"])
    assert (await game.post("/talk", **line))["reply"]["npc"] == "odo"
    (result,) = (await game.event("attack", "ann", "odo", reply=True))["results"]
    assert (words(result["reply"]), result["reply"]["action"]) == ("Guards! Guards!", "call_guard")


def test_the_tutorial_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exits = []
    for command, shown, result in tutorial.follow():
        assert [part for part in shown.split("...\n") if part not in result.stdout] == [], command
        exits.append(result.exit_code)
    assert exits == [1, 0, 0, 0, 0]


async def test_the_example_npc_event_and_kind_are_accepted(game):
    event, kinds = map(json.loads, blocks("docs/events.md", "json"))
    await game.put("", **kinds)
    await game.put("/npcs/bram", **json.loads(blocks("docs/behaviour.md", "json")[0]))
    assert (await game.send(event))["results"][0]["status"] == "applied"


async def test_the_example_help_is_accepted(game):
    await game.put("", **json.loads(blocks("docs/care.md", "json")[0]))
    assert "116 123" in words(await game.talk("odo", "I want to die."))


def test_every_setting_is_listed():
    page = (ROOT / "docs/running.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []


async def test_the_examples_of_wants_actions_lines_and_a_suite_are_accepted(game):
    for page in ("behaviour", "conversation", "voice", "society", "companions", "plans"):
        for example in blocks(f"docs/{page}.md", "json"):
            await game.put("/npcs/bram", **json.loads(example))
    assert History.model_validate_json(blocks("docs/recall.md", "json")[0]).unknown_evidence == set()


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target, anchor in re.findall(r"\]\(([\w/.]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            linked = (page.parent / (target or page.name)).read_text("utf-8", errors="ignore")
            headings = re.findall(r"^#+ (.*)", linked, re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in ("", *anchors), f"{page.name}: {target}#{anchor}"


def test_the_light_clients_example_gets_its_answer(tmp_path):
    with serving(tmp_path) as (_, http):
        script = blocks("docs/python.md", "python")[0].replace("http://127.0.0.1:8750", str(http.base_url))
        script = script.replace("townsfolk_client", "townsfolk.tools.addons.python")
        printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "hammer" in printed.stdout
