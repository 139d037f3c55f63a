"""A save is exact."""

import gzip

import pytest
import trio

from support import history
from support.embedders import WordsEmbedder
from support.game import START, Game, until
from townsfolk.world.store import spaces
from townsfolk.world.town import world

pytestmark = pytest.mark.usefixtures("either_database")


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


async def test_saves_are_listed_and_deleted(game):
    for slot in ("b", '存档 "1"', "a"):
        await game.advance("1h")
        await game.put(f"/saves/{slot}")
    first = await game.get("/saves", limit=2)
    assert [(each["slot"], each["now"][11:16]) for each in first["items"]] == [("a", "11:00"), ("b", "09:00")]
    assert len((await game.get("/saves", after=first["next"]))["items"]) == 1
    assert (await game.http.delete(f"{game.base}/saves/b")).status_code == 204
    await game.refused("POST", "/saves/b/load", status=404)
    await game.refused("DELETE", "/saves/b", status=404)

    async def is_cleared():
        return game.sql("SELECT count(DISTINCT space) FROM records") == [(3,)]

    await until(is_cleared)


async def test_a_fork_goes_its_own_way(game):
    await game.talk("bram", "The mill wheel is broken.")
    await game.put("/saves/one")
    saved = await game.state()
    await game.event("steal", "ann", "bram")
    assert (await game.post("/saves/one/fork", world="branch"))["generation"] == 0
    branch = game.other_world("branch")
    assert await branch.state() == saved != await game.state()
    assert (await branch.post("/npcs/bram/recall", query="mill wheel", all=True))["pending"] == 0
    await branch.event("rescue", "ann", "bram")
    assert await game.trust("bram") < 30 < await branch.trust("bram")
    assert "already" in (await game.refused("POST", "/saves/one/fork", {"world": "branch"}, 409))[""]


async def test_a_save_that_is_still_being_copied_is_exact_through_changes_and_a_restart(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(world, "finish_saves", lambda *_: trio.Event().wait())
    script = list(history.events(4, 80))
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.put("", seed=4, start=START)
        await game.post("/npcs", npcs=history.cast(4))
        await game.send(*script[:40])
        await game.put("/saves/one")
        saved, file = await game.state(), (await game.http.get(f"{game.base}/saves/one/file")).content
        await game.send(*script[40:])
        await game.advance("40d")
        assert game.sql("SELECT copying FROM spaces WHERE slot = 'one'") == [(True,)]
        assert (await game.http.get(f"{game.base}/saves/one/file")).content == file
    monkeypatch.undo()
    monkeypatch.setattr(spaces, "ROWS_IN_A_STRIDE", 7)
    async with Game.open(tmp_path, WordsEmbedder()) as game:

        async def is_copied():
            await game.advance("1d")
            return game.sql("SELECT copying FROM spaces WHERE slot = 'one'") == [(False,)]

        await until(is_copied)
        assert (await game.http.get(f"{game.base}/saves/one/file")).content == file
        await game.post("/saves/one/load")
        assert await game.state() == saved


async def test_no_summary_of_a_future_survives_its_load(game):
    await game.put("/saves/one")
    await game.send(*[{"kind": "greet", "actor": "ann", "target": "bram"}] * 5)
    await game.advance("2d")
    await game.post("/saves/one/load")
    await game.advance("40d")
    assert await game.memories("bram") == []


@pytest.mark.parametrize("way", ["one slot", "many slots", "files"])
async def test_saves_that_outrun_the_background_leave_only_a_few_copies(game, monkeypatch, way):
    await game.send(*({"kind": "gift", "actor": f"p{number}", "target": "odo"} for number in range(40)))
    await game.put("/saves/s0")
    file = (await game.http.get(f"{game.base}/saves/s0/file")).content
    ((live,),) = game.sql("select count(*) from records join spaces on space = spaces.id where slot = ''")
    monkeypatch.setattr(spaces, "ROWS_IN_A_STRIDE", 20)
    slots = 6 if way == "many slots" else 1
    for number in range(60):
        if way == "files":
            (await game.http.put(f"{game.base}/saves/s0/file", content=file)).raise_for_status()
        else:
            await game.put(f"/saves/s{number % slots}")
        assert game.sql("select count(*) from records")[0][0] <= (slots + 4) * live
