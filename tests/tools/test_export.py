import gzip
import json
import shutil

import pytest
import trio
from typer.testing import CliRunner

from support import history
from support.embedders import WordsEmbedder
from support.game import START, Game
from townsfolk.tools.cli import app
from townsfolk.world.town import town


async def live(game):
    """Every kind of input that the journal holds."""
    script = list(history.events(7, 60))
    await game.put("", seed=7, start="2020-01-01")
    await game.post("/npcs", npcs=history.cast(7))
    await game.put("", start=START, language="zh", rules={"bonds": {"trust": 35}})
    await game.put("/players/ann", name="Ann", memory_mode="verbatim")
    await game.put("/entities/wolf", name="a wolf")
    await game.put("/templates/guard", name="Guard")
    await game.post("/templates/guard/spawn", npcs=[{"id": "g1"}])
    await game.http.delete(f"{game.base}/templates/guard")
    await game.put("/npcs/g1/ties/n0", closeness=1)
    await game.put("/lore/mill", text="The mill burned.")
    await game.send(*script[:30])
    await game.put("/saves/middle")
    await game.send(*script[30:40])
    await game.post("/saves/middle/load")
    await game.send(*script[30:])
    first, second, *_ = [each["id"] for each in await game.memories("n0") if each["event"]]
    await game.call("PATCH", f"/npcs/n0/memories/{first}", {"text": "It was otherwise.", "locked": True})
    await game.http.delete(f"{game.base}/npcs/n0/memories/{second}")
    await game.http.delete(f"{game.base}/lore/mill")
    await game.put("/npcs/n1/bonds/ann", trust=80)
    await game.put("/npcs/n1/facts/ann/title", value="knight")
    await game.post("/npcs/n1/rederive", token=(await game.post("/npcs/n1/rederive"))["token"])
    await game.call("PATCH", "/npcs/n2", {"name": "Renamed"})
    await game.post("/npcs/n3/retire")
    await game.put("/clock", rate=50_000)
    await game.event("gift", "ann", "n0", at="2030-01-01")
    await game.put("/clock", rate=0)
    await game.post("/npcs/n3/revive")
    await game.post("/clock/advance", by="3d", id="last")
    report = await game.post("/audits", month="2026-03")
    await game.post(f"/audits/{report['id']}/marks", marks=[{"row": report["rows"][0]["row"], "right": True}])


async def shown(game):
    parts = (game.state, game.outputs, lambda: game.get("/saves"), lambda: game.get("/audits"))
    return [await part() for part in parts] + [(await game.get(""))["generation"]]


def in_world(folder, work, world="w"):
    async def opened():
        async with Game.open(folder, WordsEmbedder()) as game:
            return await work(game.other_world(world))

    return trio.run(opened)


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    in_world(folder := tmp_path_factory.mktemp("lived"), live)
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch, lived):
    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())
    monkeypatch.chdir(tmp_path)
    shutil.copytree(lived, "data")

    def command(line):
        return CliRunner().invoke(app, line.split())

    assert command("export w.jsonl --world w --data data").exit_code == 0
    return command


def test_a_restored_world_is_the_same_with_its_saves_feed_and_marks(run, tmp_path):
    assert run("export w.jsonl.gz --world w --data data").exit_code == 0
    assert gzip.decompress((tmp_path / "w.jsonl.gz").read_bytes()) == (tmp_path / "w.jsonl").read_bytes()
    assert run("restore w.jsonl.gz --data elsewhere").exit_code == 0
    assert in_world(tmp_path / "elsewhere", shown) == in_world(tmp_path / "data", shown)
    run("export again.jsonl --world w --data elsewhere")
    assert (tmp_path / "again.jsonl").read_bytes() == (tmp_path / "w.jsonl").read_bytes()
    assert "already" in run("restore w.jsonl --data data").stderr


def test_a_replay_gives_the_same_world_or_stops_where_it_is_told(run, tmp_path):
    assert "The result is the same" in run("replay w.jsonl").stdout
    assert "Replayed 11 inputs" in run("replay w.jsonl --until 12 --world early --data data").stdout
    early = in_world(tmp_path / "data", lambda game: game.get(""), "early")
    assert early["now"] < "2026-03-05" and early["language"] == "zh"


def test_a_replay_that_differs_says_where(run, tmp_path):
    file = tmp_path / "w.jsonl"
    file.write_text(file.read_text().replace('"request":{"trust":80.0}', '"request":{"trust":8.0}'))
    result = run("replay w.jsonl")
    assert (result.exit_code, "n1: bond ann" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "not whole"),
        (lambda lines: lines[:9] + lines[10:], "not whole"),
        (lambda lines: [*lines[:9], lines[9][:40], *lines[10:]], "Line 10"),
        (lambda lines: [json.dumps(json.loads(lines[0]) | {"version": 2}), *lines[1:]], "newer"),
        (lambda lines: [lines[0], lines[2], lines[1], *lines[3:]], "out of order"),
        (lambda lines: [], "not a Townsfolk export"),
    ],
)
def test_a_damaged_export_creates_nothing(run, tmp_path, damage, cause):
    file = tmp_path / "w.jsonl"
    file.write_text("\n".join(damage(file.read_text().splitlines())))
    result = run("restore w.jsonl --world copy --data data")
    assert (result.exit_code, cause in result.stderr) == (2, True)
    in_world(tmp_path / "data", lambda game: game.refused("GET", "", status=404), "copy")
