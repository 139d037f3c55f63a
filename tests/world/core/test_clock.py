import pytest
import trio
import trio.testing

from support.embedders import WordsEmbedder
from support.game import Game

BUSY = [{"start": "07:00", "end": "11:00", "busy": True}]


async def test_a_stopped_clock_moves_only_when_told(game):
    assert await game.get("/clock") == {"now": "2026-03-02T08:00:00+00:00", "rate": 0}
    assert (await game.advance("1d2h"))["now"] == "2026-03-03T10:00:00+00:00"
    assert (await game.post("/clock/advance", to="2026-03-04T00:00:00+01:00"))[
        "now"
    ] == "2026-03-03T23:00:00+00:00"


async def test_an_advance_with_an_id_happens_once(game):
    first = await game.post("/clock/advance", by="6h", id="a1")
    assert await game.post("/clock/advance", by="6h", id="a1") == first
    assert "new id" in (await game.refused("POST", "/clock/advance", {"by": "7h", "id": "a1"}, 409))["id"]


async def test_a_long_advance_commits_in_slices_and_a_retry_finishes_it(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder(), slice_size=1) as game:
        await game.found_village()
        await game.event("promise", "ann", "odo", id="p", due="2026-03-20")
        game.sql("CREATE TRIGGER cut BEFORE INSERT ON outputs BEGIN SELECT RAISE(ABORT, 'power cut'); END")
        await game.refused("POST", "/clock/advance", {"by": "30d", "id": "a1"}, 503)
        assert "2026-03-02T08:00" < (await game.get("/clock"))["now"][:16] < "2026-03-20"
        game.sql("DROP TRIGGER cut")
        assert (await game.post("/clock/advance", by="30d", id="a1"))["now"] == "2026-04-01T08:00:00+00:00"


async def test_a_moment_that_was_cut_short_is_finished_before_the_next_input(tmp_path):
    async def promises():
        return [(await game.get(f"/npcs/{npc}/promises"))["items"][0]["status"] for npc in ("bram", "odo")]

    async with Game.open(tmp_path, WordsEmbedder(), slice_size=1) as game:
        await game.found_village()
        for npc in ("bram", "odo"):
            await game.event("promise", "ann", npc, due="2026-03-20")
        game.sql("""CREATE TRIGGER cut BEFORE INSERT ON records
                    WHEN NEW.owner = 'odo' AND NEW.shelf = 'promise'
                    BEGIN SELECT RAISE(ABORT, 'power cut'); END""")
        await game.refused("POST", "/clock/advance", {"by": "30d"}, 503)
        assert await promises() == ["broken", "open"]
        game.sql("DROP TRIGGER cut")
        await game.event("greet", "ann", "mira")
        assert await promises() == ["broken", "broken"]


@pytest.mark.parametrize(
    ("body", "field", "cure"),
    [
        ({"by": "soon"}, "by", "like 90s"),
        ({"by": 90}, "by", "like 90s"),
        ({"by": "-1d"}, "by", "like 90s"),
        ({"by": "4000d"}, "by", "10 years"),
        ({"to": "2020-01-01"}, "to", "never goes back"),
        ({"to": "3 March"}, "to", "ISO 8601"),
        ({}, "body", "either"),
    ],
)
async def test_a_bad_advance_is_explained(game, body, field, cure):
    assert cure in (await game.refused("POST", "/clock/advance", body))[field]


async def test_times_without_an_offset_are_in_the_worlds_zone(game):
    world = game.other_world("east")
    await world.found_village(timezone="Asia/Shanghai")
    await world.event("gift", "ann", "bram", id="e1", at="2026-03-02T20:30:00Z")
    assert (await world.memory("bram", "e1"))["at"] == "2026-03-03T04:30:00+08:00"
    assert (await world.get(""))["start"] == "2026-03-02T08:00:00+08:00"


async def test_a_future_at_moves_a_stopped_clock_and_a_past_one_keeps_its_date(game):
    answer = await game.send(
        {"kind": "rescue", "actor": "ann", "target": "bram", "id": "first"},
        {"kind": "greet", "actor": "ann", "target": "odo", "at": "2026-03-05T09:00:00"},
        {"kind": "steal", "actor": "cy", "target": "odo", "id": "late", "at": "2026-02-01T12:00:00"},
    )
    assert answer["now"] == "2026-03-05T09:00:00+00:00"
    assert (await game.memory("odo", "late"))["at"] == "2026-02-01T12:00:00+00:00"
    assert await game.memory("mira", "first"), "timers ran within the batch"


async def test_a_running_clock_fires_timers_and_stands_still_while_the_server_is_down(tmp_path, mock_clock):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.put("/npcs/odo", name="Odo", schedule=BUSY)
        await game.put("/clock", rate=3600)
        mock_clock.jump(1)
        assert (await game.talk("odo", "Hello!", reading={}))["status"] == "later"
        await game.event("gift", "ann", "bram", id="e1", at="2030-01-01")
        assert (await game.memory("bram", "e1"))["at"] == "2026-03-02T09:00:00+00:00"
        mock_clock.jump(0.5)
        stopped_at = await game.get("/clock")

    mock_clock.jump(1000)
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        assert await game.get("/clock") == stopped_at == {"now": "2026-03-02T09:30:00+00:00", "rate": 3600}
        cursor = (await game.get("/outputs"))["next"]
        mock_clock.jump(2)
        (reply,) = (await game.get("/outputs", after=cursor, wait=30))["items"]
        assert (reply["type"], reply["at"]) == ("reply", "2026-03-02T11:00:00+00:00")


async def test_a_long_poll_ends_with_news_or_at_its_deadline(tmp_path, mock_clock):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        pages = []

        async def poll(after):
            pages.append(await game.get("/outputs", after=after, wait=20))

        async with trio.open_nursery() as nursery:
            nursery.start_soon(poll, 0)
            await trio.testing.wait_all_tasks_blocked(0.1)
            await game.event("gift", "ann", "odo")
            while not pages:
                await trio.testing.wait_all_tasks_blocked(0.1)
            assert [(len(page["items"]), page["next"]) for page in pages] == [(1, "1")]
            nursery.start_soon(poll, 1)
            await trio.testing.wait_all_tasks_blocked(0.1)
            assert len(pages) == 1
            mock_clock.jump(20)
        assert pages[1] == {"items": [], "next": "1"}
