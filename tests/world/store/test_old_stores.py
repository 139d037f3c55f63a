"""What an earlier version stored opens whole. The fixtures are never made again: fixtures/README.md."""

import io
import json
from contextlib import nullcontext

import pytest

from support.companions import arc, diary, keepsake, told
from support.embedders import WordsEmbedder
from support.fixtures import FIXTURES, lasting, unpacked
from support.game import Game, words
from townsfolk.tools.replay import replayed


@pytest.mark.parametrize("version", [1, 3, 4])
async def test_a_store_opens_whole_and_goes_on(tmp_path, version):
    (tmp_path / "townsfolk.db").write_bytes(unpacked(f"schema-{version}.db.gz"))
    then = json.loads(unpacked(f"schema-{version}.json.gz"))
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        assert lasting(await game.state()) == lasting(then["live"])
        assert len(await game.outputs()) == then["outputs"]
        assert (await game.post("/npcs/n0/recall", query="the harvest", all=True))["items"]
        await game.advance("60d")
        await game.post("/saves/middle/load")
        assert lasting(await game.state()) == lasting(then["saved"])
        await game.call("DELETE", "/players/cy")
        assert (await game.health())["status"] == "ok"


async def test_a_store_of_version_1_names_its_embedder(tmp_path):
    (tmp_path / "townsfolk.db").write_bytes(unpacked("schema-1.db.gz"))
    async with Game.open(tmp_path, None) as game:
        assert (await game.get("/index"))["model"] == "words"


async def test_an_export_and_a_save_file_of_version_1_open_whole(game):
    then, world = json.loads(unpacked("schema-3.json.gz")), game.other_world("old")
    (await game.http.post(f"{world.base}/restore", content=unpacked("export-1.jsonl.gz"))).raise_for_status()
    assert lasting(await world.state()) == lasting(then["live"])
    (
        await game.http.put(f"{game.base}/saves/old/file", content=(FIXTURES / "save-1.gz").read_bytes())
    ).raise_for_status()
    await game.post("/saves/old/load")
    assert lasting(await game.state()) == lasting(then["saved"])


async def test_an_export_with_companions_opens_whole_and_goes_on(game):
    world = game.other_world("old")
    restored = await game.http.post(f"{world.base}/restore", content=unpacked("companions-1.jsonl.gz"))
    restored.raise_for_status()
    assert "river" in (await diary(world))["2026-03-02"]
    assert (await world.get("/npcs/mira/beliefs/ann"))["items"][0]["value"] == 75
    assert (await arc(world))["stage"] == "sworn"
    assert (await world.get("/npcs/mira/allowances/kit"))["left"] == 199
    assert "river" in told(await world.get("/npcs/mira/stories/for-ann"))
    assert "hits me" not in await keepsake(world, "html", player="kit")
    assert "river" in str((await world.get("/npcs/mira/keepsakes/ann"))["firsts"])
    assert "blue pot" in words(await world.talk("gran", "Where is the key?"))
    await world.advance("1d")
    assert "kettle" in (await diary(world))["2026-03-03"]


def but_for_wording(row):
    """Without the NPC's own words, whether they ended in a question, and what only this version keeps."""
    record = json.loads(row)
    if reply := record.get("reply"):
        record["reply"] = [reply[name] for name in ("status", "stance", "manner", "action")]
    if record.get("voiced") or record.get("gist") == "":
        record["account"]["text"] = record["quotes"] = None
    for part, new in (
        ("thread", ("request", "reply", "asked", "turn")),
        ("digest", ("met", "rift", "topics")),
    ):
        record[part] = {name: value for name, value in (record.get(part) or {}).items() if name not in new}
    return record | {"used": None, "began_in_passing": None}


async def test_talk_that_an_earlier_version_read_replays_to_the_same_world_but_for_its_wording():
    export = io.BytesIO((FIXTURES / "talk-1.jsonl.gz").read_bytes())
    outcome = await replayed(
        export, io.BytesIO(), None, lambda _: nullcontext(lambda _: None), WordsEmbedder()
    )
    assert outcome.inputs > 60
    for each in outcome.differences:
        assert but_for_wording(each.replayed) == but_for_wording(each.exported), each.where
