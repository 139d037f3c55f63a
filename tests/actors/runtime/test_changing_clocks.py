"""Every rule that goes by local time, on the days when clocks change and in zones off the hour."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from support.embedders import WordsEmbedder
from support.game import Game

# The evening before, at 20:00. Lord Howe changes by half an hour, and Santiago at midnight.
EVES = [
    ("America/New_York", "2026-03-07"),
    ("America/New_York", "2026-10-31"),
    ("Australia/Lord_Howe", "2026-04-04"),
    ("Australia/Lord_Howe", "2026-10-03"),
    ("America/Santiago", "2026-04-04"),
    ("America/Santiago", "2026-09-05"),
    ("Asia/Kolkata", "2026-03-07"),
]
on_each_eve = pytest.mark.parametrize(("zone", "eve"), EVES)


@pytest.fixture
async def village(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:

        async def at(zone, start, **world):
            await game.found_village(timezone=zone, start=start, **world)
            return game

        yield at


def day_after(eve, days):
    return (datetime.fromisoformat(eve) + timedelta(days=days)).date().isoformat()


def is_first_moment_of(day, moment, zone):
    start = datetime.fromisoformat(moment)
    before = (start - timedelta(milliseconds=1)).astimezone(ZoneInfo(zone))
    return start.date().isoformat() == day and before.date() < start.date()


@pytest.mark.parametrize(
    ("zone", "now", "end", "free"),
    [
        ("America/New_York", "2026-11-01T01:10:00-04:00", "01:30", "2026-11-01T01:30:00-04:00"),
        ("America/New_York", "2026-11-01T01:10:00-05:00", "01:30", "2026-11-01T01:30:00-05:00"),
        ("America/New_York", "2026-11-01T01:10:00-04:00", "03:00", "2026-11-01T03:00:00-05:00"),
        ("America/New_York", "2026-03-08T01:10:00-05:00", "02:45", "2026-03-08T03:00:00-04:00"),
        ("Australia/Lord_Howe", "2026-04-05T01:35:00+10:30", "01:45", "2026-04-05T01:45:00+10:30"),
        ("Asia/Kolkata", "2026-03-08T01:10:00+05:30", "01:30", "2026-03-08T01:30:00+05:30"),
    ],
)
async def test_a_held_reply_comes_when_the_clocks_next_reach_the_end_of_the_slot(
    village, zone, now, end, free
):
    game = await village(zone, now)
    await game.put("/npcs/odo", name="Odo", schedule=[{"start": "22:00", "end": end, "busy": True}])
    reply = await game.talk("odo", "Where is the mill?")
    late = datetime.fromisoformat(reply["due"]) - datetime.fromisoformat(free)
    assert timedelta() <= late < timedelta(minutes=30)


@on_each_eve
@pytest.mark.parametrize("days", [0, 1])
async def test_a_minors_allowance_renews_at_midnight(village, zone, eve, days):
    game = await village(zone, f"{day_after(eve, days)}T20:00:00")
    await game.put("/players/ann", minor=True)
    await game.talk("odo", "Hello")
    renews_at = (await game.get("/npcs/odo/allowances/ann"))["renews_at"]
    assert is_first_moment_of(day_after(eve, days + 7), renews_at, zone)
    await game.post("/clock/advance", to=renews_at)
    allowance = await game.get("/npcs/odo/allowances/ann")
    assert allowance["left"] == allowance["limit"]


@on_each_eve
async def test_a_promise_lasts_to_the_last_moment_of_its_day(village, zone, eve):
    game = await village(zone, f"{eve}T20:00:00")
    await game.talk("odo", "I'll be back tomorrow.")
    for days in (0, 1):
        await game.event("promise", "cy", "odo", due=day_after(eve, days))
    dues = sorted(datetime.fromisoformat(each["due"]) for each in await game.everything("/npcs/odo/promises"))
    for days, due in zip((1, 2, 2), dues, strict=True):
        after = (due + timedelta(milliseconds=1)).astimezone(ZoneInfo(zone))
        assert due.date() < after.date() and after.date().isoformat() == day_after(eve, days)


@on_each_eve
async def test_a_diary_has_one_page_for_each_day_and_an_audit_each_event_once(village, zone, eve):
    game = await village(zone, f"{eve}T20:00:00")
    await game.put("/npcs/odo", name="Odo", companion={"diary": True})
    by_day = {}
    for hour in range(32):
        now = (await game.talk("odo", f"I counted {hour} sheep.") and await game.get("/clock"))["now"]
        by_day[now[:10]] = by_day.get(now[:10], 0) + 1
        await game.advance("1h")
    await game.advance("1d")
    pages = await game.everything("/npcs/odo/diary", player="ann")
    assert sorted(each["date"] for each in pages) == sorted(by_day)
    for day, lines in by_day.items():
        report = await game.post("/audits", npcs=["odo"], **{"from": day, "to": day})
        assert sum(each["size"] for each in report["strata"].values()) == lines


@pytest.mark.parametrize("seed", range(3))
async def test_npcs_meet_only_within_a_slot_that_starts_in_the_hour_that_is_skipped(village, seed):
    game = await village(
        "America/New_York", "2026-03-07T20:00:00", seed=seed, rules={"meetings": {"chance": 1}}
    )
    for npc in ("bram", "mira"):
        schedule = [{"start": "02:30", "end": "03:15", "place": "well"}]
        await game.put(f"/npcs/{npc}", name=npc, schedule=schedule)
    await game.advance("12h")
    times = [each["at"] for each in await game.memories("bram")]
    assert times and all("2026-03-08T03:00" <= each <= "2026-03-08T03:16" for each in times)


async def test_an_advance_within_the_repeated_hour_is_told_to_give_the_offset(village):
    game = await village("America/New_York", "2026-11-01T01:10:00-05:00")
    assert "offset" in (await game.refused("POST", "/clock/advance", {"to": "2026-11-01T01:30"}))["to"]
    assert "offset" not in (await game.refused("POST", "/clock/advance", {"to": "2026-11-01T00:30"}))["to"]
