import csv
import io

import pytest

from support import history
from support.game import START
from townsfolk.world.store.packing import packer, unpacked

MARCH = {"month": "2026-03"}


@pytest.fixture
async def lived(game):
    await game.send(
        *({"kind": "greet", "actor": f"p{n % 9}", "target": "odo"} for n in range(300)),
        *({"kind": "insult", "actor": f"p{n}", "target": "odo"} for n in range(12)),
        {"id": "rescue", "kind": "rescue", "actor": "ann", "target": "odo"},
        {"id": "theft", "kind": "steal", "actor": "cy", "target": "odo"},
        {"id": "vow", "kind": "promise", "actor": "ann", "target": "odo", "due": "2026-06-01"},
        {"id": "grief", "kind": "say", "actor": "ann", "target": "odo", "text": "My mother died."},
    )
    await game.advance("35d")
    return game


def flagged(report):
    return {(flag["code"], flag["event"]) for flag in report["flags"]}


def plant(game, event, path, value, shelf="memory"):
    key = "$.id" if shelf == "promise" else "$.event"
    game.sql(
        "UPDATE records SET body = packed(shelf, json_set(json_of(shelf, body), ?, json(?))) "
        "WHERE shelf = ? AND json_extract(json_of(shelf, body), ?) = ?",
        path,
        value,
        shelf,
        key,
        event,
    )


async def test_it_samples_each_stratum_by_seed_and_changes_nothing(lived):
    before = lived.sql("SELECT * FROM records")
    report = await lived.post("/audits", **MARCH, sample=12)
    assert report["strata"] == {
        "kept": {"size": 4, "sampled": 4},
        "nearly": {"size": 12, "sampled": 4},
        "rest": {"size": 300, "sampled": 4},
    }
    assert (report["npcs"], report["flags"]) == (["odo"], [])
    rescue = next(row for row in report["rows"] if row["event"] == "rescue")
    assert (rescue["happened"], rescue["kept_as"], rescue["why"][:13]) == (
        "Ann rescued Odo.",
        "Ann rescued me.",
        "Kept for good",
    )
    assert report["rows"][-1]["stands_for"] == 75
    assert await lived.post("/audits", **MARCH, sample=12) == report
    assert (await lived.post("/audits", **MARCH, sample=12, seed=1))["rows"] != report["rows"]
    assert lived.sql("SELECT * FROM records") == before


async def test_the_seed_chooses_the_npcs_and_the_month_and_a_sound_world_has_no_flags(game):
    world = game.other_world("random")
    await world.put("", seed=1, start=START)
    await world.post("/npcs", npcs=history.cast(1))
    await world.send(*history.events(1, 300))
    reports = [await world.post("/audits", seed=seed, npc_count=2) for seed in range(8)]
    assert (
        len({report["period"] for report in reports}) > 1 < len({tuple(report["npcs"]) for report in reports})
    )
    assert (await world.post("/audits", **{"from": "2026-03-01", "to": "2026-12-31"}))["flags"] == []


@pytest.mark.parametrize(
    ("event", "path", "value", "shelf", "code"),
    [
        ("theft", "$.account.actor", "null", "memory", "no_roles"),
        ("theft", "$.source.how", '"heard"', "memory", "no_source"),
        ("theft", "$.account.actor.id", '"ann"', "memory", "contradiction"),
        ("theft", "$.at", "4000000000000", "memory", "contradiction"),
        ("vow", "$.status", '"kept"', "memory", "contradiction"),
        ("vow", "$.due", "1773000000000", "promise", "overdue_promise"),
        ("vow", "$.due", "null", "promise", "overdue_promise"),
        ("grief", "$.account.text", '"Hello, nice weather!"', "memory", "trivia_kept"),
    ],
)
async def test_a_planted_fault_is_found(lived, event, path, value, shelf, code):
    plant(lived, event, path, value, shelf)
    assert flagged(await lived.post("/audits", **MARCH)) == {(code, event)}


async def test_a_request_that_drew_a_promise_does_not_contradict_it(real_game):
    await real_game.talk("bram", "Don't tell anyone, but I am a deserter.", id="confidence")
    await real_game.advance("6d")
    assert [each["status"] for each in await real_game.everything("/npcs/bram/promises")] == ["open"]
    assert await real_game.memories("bram", tier="long_term", summaries="no")
    assert flagged(await real_game.post("/audits", **MARCH)) == set()


async def test_a_row_with_a_byte_that_is_no_text_is_found(lived):
    where = 'shelf = \'memory\' AND json_of(shelf, body) LIKE \'%"event":"grief","source"%\''
    [(body,)] = lived.sql(f"SELECT body FROM records WHERE {where}")
    damaged = packer("memory")(unpacked("memory", body).replace(b'"importance"', b'"imp\xffrtance"'))
    lived.sql(f"UPDATE records SET body = ? WHERE {where}", damaged)
    assert ("unreadable", None) in flagged(await lived.post("/audits", **MARCH))


async def test_a_lost_an_invented_and_a_damaged_memory_are_found(lived):
    lived.sql(
        "DELETE FROM records WHERE shelf = 'memory' AND json_of(shelf, body) LIKE ?",
        '%"event":"rescue","source"%',
    )
    plant(lived, "theft", "$.event", '"never-sent"')
    plant(lived, "grief", "$.source", "null")
    found = flagged(await lived.post("/audits", **MARCH))
    assert found == {
        ("weighty_missed", "rescue"),
        ("no_source", "never-sent"),
        ("unreadable", None),
        ("weighty_missed", "grief"),
    }


@pytest.mark.parametrize(
    ("threshold", "expected"),
    [
        (0.0, {("trivia_kept", "hello"), ("trivia_kept", "weather")}),
        (1.0, {("weighty_missed", "theft"), ("weighty_missed", "grief")}),
    ],
)
async def test_the_flags_catch_out_a_bad_admission_rule(game, threshold, expected):
    await game.put("", rules={"tiers": {"long_term_importance": threshold}})
    await game.event("greet", "ann", "odo", id="hello")
    await game.event("say", "ann", "odo", id="weather", text="今天天气不错")
    await game.event("steal", "cy", "odo", id="theft")
    await game.event("say", "ann", "odo", id="grief", text="我妈妈去世了")
    assert flagged(await game.post("/audits", **MARCH)) == expected


async def test_a_designers_own_edits_are_no_faults(lived):
    path = "/npcs/odo/memories/"
    await lived.call("PATCH", path + (await lived.memory("odo", "theft"))["id"], {"who": "ann"})
    await lived.http.delete(lived.base + path + (await lived.memory("odo", "rescue"))["id"])
    assert (await lived.post("/audits", **MARCH))["flags"] == []


async def test_verdicts_are_kept_for_100_player_days(game):
    await game.event("greet", "ann", "odo")
    await game.event("rescue", "ann", "odo")
    await game.advance("100d")
    assert len((await game.post("/audits", **MARCH))["rows"]) == 2
    await game.advance("1d")
    report = await game.post("/audits", **MARCH)
    assert [row["kind"] for row in report["rows"]] == ["rescue"]
    assert "expired" in report["notes"][0]


async def test_marks_give_weighted_estimates_month_over_month_and_outlast_a_load(lived):
    await lived.put("/saves/before")
    march = await lived.post("/audits", **MARCH, sample=12)
    wrong = {march["rows"][0]["row"], march["rows"][4]["row"]}
    await lived.post(
        f"/audits/{march['id']}/marks",
        marks=[{"row": row["row"], "right": row["row"] not in wrong} for row in march["rows"]],
    )
    await lived.event("betray", "cy", "odo")
    april = await lived.post("/audits", month="2026-04")
    await lived.post(f"/audits/{april['id']}/marks", marks=[{"row": april["rows"][0]["row"], "right": True}])
    await lived.post("/saves/before/load")

    history = (await lived.get("/audits"))["items"]
    figures = [
        (each["period"], *((each[name]["value"], each[name]["marks"]) for name in ("precision", "recall")))
        for each in history
    ]
    assert figures == [("2026-03", (0.75, 4), (0.5, 12)), ("2026-04", (1.0, 1), (1.0, 1))]
    assert [row["right"] for row in (await lived.get(f"/audits/{march['id']}"))["rows"]].count(False) == 2


async def test_a_mark_on_no_row_stores_none(lived):
    report = await lived.post("/audits", **MARCH)
    marks = [{"row": report["rows"][0]["row"], "right": True}, {"row": "row-x", "right": True}]
    assert "marks[1].row" in await lived.refused("POST", f"/audits/{report['id']}/marks", {"marks": marks})
    assert (await lived.get("/audits"))["items"] == []


async def test_a_month_is_the_worlds_own(game):
    world = game.other_world("east")
    await world.found_village(timezone="Asia/Shanghai")
    await world.event("greet", "ann", "odo", id="march", at="2026-03-31T15:59:59Z")
    await world.event("greet", "ann", "odo", id="april", at="2026-03-31T16:00:00Z")
    for period in (MARCH, {"from": "2026-03-31", "to": "2026-03-31"}):
        assert [row["event"] for row in (await world.post("/audits", **period))["rows"]] == ["march"]
    assert "2026-03, 2026-04" in (await world.refused("POST", "/audits", {"month": "2025-01"}, 404))[""]
    assert "like 2026-03" in (await world.refused("POST", "/audits", {"month": "March"}))["month"]


async def test_players_words_stay_text_in_the_csv_and_the_page(game):
    await game.put("/players/ann", name='=HYPERLINK("x")')
    await game.event("say", "ann", "odo", id="-1+1", text='<script>alert(1)</script>,\n"雪崩"')
    sheet, page = [
        await game.http.post(f"{game.base}/audits", params={"format": each}) for each in ("csv", "html")
    ]
    assert sheet.content.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(sheet.content.decode("utf-8-sig")))
    assert (row["happened"][:11], row["event"], "雪崩" in row["happened"]) == ("'=HYPERLINK", "'-1+1", True)
    assert "<script" not in page.text
    assert "&lt;script&gt;" in page.text


async def test_speech_that_the_reader_missed_is_flagged_and_a_fix_shows_in_recall(game):
    await game.event("rescue", "ann", "odo")
    await game.event("say", "ann", "odo", id="grief", text="They hanged my brother at dawn.", reading={})
    await game.event("say", "ann", "odo", id="weak", text="We parted for ever.", reading={"gravity": 0.5})

    async def recall_with(wrong):
        report = await game.post("/audits", **MARCH)
        marks = [{"row": row["row"], "right": row["event"] != wrong} for row in report["rows"]]
        assert flagged(report) == {("weighty_missed", "grief")}
        recall = (await game.post(f"/audits/{report['id']}/marks", marks=marks))["items"][0]["recall"]
        return recall["value"], recall["marks"]

    assert await recall_with(wrong="weak") == (0.5, 3)
    await game.put("", rules={"tiers": {"long_term_importance": 0.4}})
    await game.post("/npcs/odo/rederive", token=(await game.post("/npcs/odo/rederive"))["token"])
    assert await recall_with(wrong=None) == (1.0, 3)


async def test_a_period_that_a_load_undid_still_reports_its_marks(game):
    await game.put("/saves/empty")
    await game.event("rescue", "ann", "odo")
    report = await game.post("/audits", **MARCH)
    await game.post("/saves/empty/load")
    await game.post(f"/audits/{report['id']}/marks", marks=[{"row": report["rows"][0]["row"], "right": True}])
    again = await game.get(f"/audits/{report['id']}")
    assert (again["rows"], again["quality"]["precision"]["value"]) == ([], 1.0)


async def test_a_deed_by_the_dead_is_a_contradiction_and_one_by_the_presumed_dead_is_not(game):
    await game.event(
        "observe", audience="everyone", facts=[{"about": "mira", "key": "alive", "value": False}]
    )
    await game.event("rescue", "mira", "odo", id="e1", at="2026-03-10")
    assert (await game.post("/audits", **MARCH))["flags"] == []
    await game.event("death", None, "mira", at="2026-03-05")
    assert flagged(await game.post("/audits", **MARCH)) == {("contradiction", "e1")}


async def test_once_verdicts_have_expired_a_month_shows_what_was_kept_or_says_why_not(game):
    await game.event("rescue", "ann", "odo", id="rescue")
    await game.advance("31d")
    await game.event("greet", "ann", "odo")
    await game.advance("200d")
    for period in (MARCH, {}):
        report = await game.post("/audits", **period)
        assert [row["event"] for row in report["rows"]] == ["rescue"] and "expired" in report["notes"][0]
    detail = (await game.refused("POST", "/audits", {"month": "2026-04"}, 404))[""]
    assert "expired" in detail and "2026-03" in detail
