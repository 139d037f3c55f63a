"""Promise 6: a save is exact."""

import gzip

import pytest
import trio

from support import history
from support.game import START, until


async def test_a_save_is_cut_by_input_and_not_by_time(game):
    await game.talk("bram", "The mill wheel is broken.", id="a")
    await game.put("/saves/one")
    saved = await game.state()
    await game.talk("bram", "The bridge toll has doubled.", id="b")
    assert await game.recall("bram", "bridge toll")
    await game.post("/saves/one/load")
    assert await game.state() == saved
    assert await game.recall("bram", "mill wheel")
    assert await game.recall("bram", "bridge toll") == []


async def test_ids_roll_back_but_the_generation_and_the_feed_do_not(game):
    await game.put("/saves/one")
    await game.event("rescue", "ann", "bram", id="e1")
    last = (await game.outputs())[-1]["seq"]
    loaded = await game.post("/saves/one/load")
    assert loaded["generation"] == (await game.get(""))["generation"] == 1
    assert (await game.event("steal", "ann", "bram", id="e1"))["results"][0]["status"] == "applied"
    later = (await game.get("/outputs", after=last))["items"]
    assert [(each["seq"] - last, each["type"]) for each in later] == [(1, "load"), (2, "bond")]
    assert (await game.get("/outputs", after=loaded["cursor"]))["items"] == later[1:]
    assert (await game.post("/saves/one/load"))["generation"] == 2


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/events", {"events": [{"id": "e", "kind": "greet", "actor": "ann", "target": "bram"}]}),
        ("POST", "/npcs/bram/talk", {"id": "t", "player": "ann", "text": "Hi"}),
        ("POST", "/clock/advance", {"by": "1h"}),
        ("PUT", "/npcs/new", {"name": "New"}),
        ("PUT", "/players/ann", {}),
        ("PUT", "/npcs/bram/bonds/ann", {"trust": 1}),
        ("PUT", "/saves/two", {}),
        ("PUT", "", {}),
    ],
)
async def test_a_write_from_before_a_load_is_refused(game, method, path, body):
    await game.put("/saves/one")
    await game.post("/saves/one/load")
    assert "save has been loaded" in (await game.refused(method, path, body | {"generation": 0}, 409))[""]
    await game.call(method, path, body | {"generation": 1})


async def test_speech_still_being_read_at_a_load_is_dropped(game):
    await game.put("/saves/one")
    game.embedder.running.clear()
    async with trio.open_nursery() as nursery:
        line = {"id": "t", "player": "ann", "text": "Words from the future."}
        nursery.start_soon(game.refused, "POST", "/npcs/bram/talk", line, 409)

        async def is_reading():
            return (await game.health())["embedder"]["status"] == "loading"

        await until(is_reading)
        await game.post("/saves/one/load")
        game.embedder.running.set()
    assert await game.memories("bram") == []


async def test_the_same_future_follows_a_load_and_a_file(game):
    script = list(history.events(5, 160))
    first, second = game.other_world("first"), game.other_world("second")
    await first.put("", seed=5, start=START, timezone="UTC")
    await first.post("/npcs", npcs=history.cast(5))
    await first.send(*script[:80])
    await first.put("/saves/one")
    file = await game.http.get(f"{first.base}/saves/one/file")
    await second.put("")
    assert (await game.http.put(f"{second.base}/saves/carried/file", content=file.content)).status_code == 200

    async def future(world):
        await world.send(*script[80:])
        await world.advance("5d")
        return await world.state()

    original = await future(first)
    await first.post("/saves/one/load")
    await second.post("/saves/carried/load")
    assert await future(first) == original
    assert await future(second) == original


async def test_todays_definitions_can_stay(game):
    await game.event("rescue", "ann", "bram", id="before")
    await game.put("/saves/one")
    await game.put("/npcs/bram", name="Old Bram", persona="Retired.")
    await game.put("/npcs/new", name="New", ties={"bram": {}})
    await game.put("", rules={"bonds": {"trust": 40}})
    await game.event("gift", "ann", "new", witnesses=["bram"])

    await game.post("/saves/one/load", keep_definitions=True)
    assert (await game.get("/npcs/bram"))["persona"] == "Retired."
    assert [memory["event"] for memory in await game.memories("bram")] == ["before"]
    assert (await game.memories("new"), await game.trust("new")) == ([], 40)
    assert "bram" in (await game.get("/npcs/new"))["ties"]

    await game.post("/saves/one/load")
    assert (await game.get("/npcs/bram"))["name"] == "Bram"
    await game.refused("GET", "/npcs/new", status=404)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file[:-20], "not a whole save file"),
        (lambda file: b"PNG", "not a whole save file"),
        (lambda file: b"", "not a Townsfolk save"),
        (lambda file: gzip.compress(gzip.decompress(file).replace(b'"version":1', b'"version":9')), "newer"),
        (lambda file: gzip.compress(gzip.decompress(file).replace(b'"seed":1', b'"seed":[]')), "damaged"),
        (lambda file: gzip.compress(gzip.decompress(file).replace(b'"UTC"', b'"Mars"')), "damaged"),
        (lambda file: gzip.compress(gzip.decompress(file).split(b"\n")[0]), "lacks"),
    ],
)
async def test_a_damaged_file_is_refused_and_the_slot_stays(game, damage, cause):
    await game.put("/saves/one")
    path = f"{game.base}/saves/one/file"
    file = (await game.http.get(path)).content
    response = await game.http.put(path, content=damage(file))
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)
    assert (await game.http.get(path)).content == file


async def test_an_unknown_slot_gets_a_near_match(game):
    await game.put("/saves/quicksave")
    assert "'quicksave'" in (await game.refused("POST", "/saves/quiksave/load", status=404))[""]
