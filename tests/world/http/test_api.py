"""Worlds and casts over HTTP, and what bad input gets."""

from urllib.parse import quote

import pytest

GREET = {"id": "e", "kind": "greet", "actor": "ann", "target": "bram"}
JSON = {"content-type": "application/json"}


@pytest.mark.parametrize(
    ("event", "field", "cure"),
    [
        ({"kind": "greeet"}, "kind", "'greet'"),
        ({"target": "brm"}, "target", "'bram'"),
        ({"target": "Bram"}, "target", "'bram'"),
        ({"target": None}, "target", "needs its target"),
        ({"target": "ann"}, "target", "the same"),
        ({"witnesses": ["odo", "mirra"]}, "witnesses[1]", "'mira'"),
        ({"witness": ["odo"]}, "witness", "'witnesses'"),
        ({"id": "a/b"}, "id", "'/'"),
        ({"id": "a\nb"}, "id", "control character"),
        ({"id": "x" * 129}, "id", "128"),
        ({"id": 41}, "id", "quotes"),
        ({"intensity": 2}, "intensity", "1"),
        ({"intensity": True}, "intensity", "number"),
        ({"privacy": "secret"}, "privacy", "'sealed'"),
        ({"at": "yesterday"}, "at", "ISO 8601"),
        ({"at": "2062-03-02"}, "at", "10 years"),
        ({"at": "0001-01-01"}, "at", "out of range"),
        ({"audience": "evryone"}, "audience", "'everyone'"),
        ({"actor": {"id": "wolf"}}, "actor.type", "required"),
        ({"actor": {"id": "mira", "type": "entity"}}, "actor", "taken by the npc"),
        ({"kind": "say"}, "text", "words spoken"),
        ({"kind": "say", "text": "x" * 8001}, "text", "8000"),
        ({"kind": "say", "text": "Hi", "actor": "mira", "reply": True}, "actor", "Only a player"),
        ({"kind": "say", "text": "Hi", "reading": {"acts": ["thank"]}}, "reading.acts[0]", "'thanks'"),
        ({"reading": {"acts": ["thanks"]}}, "reading", "only in a say"),
        ({"due": "2026-04-01"}, "due", "only in a promise"),
        ({"kind": "promise", "due": "2026-01-01"}, "due", "later time"),
        ({"kind": "promise_kept", "promise": "good"}, "promise", "earlier `promise` event"),
    ],
)
async def test_a_bad_event_is_named_with_its_cure_and_nothing_changes(game, event, field, cure):
    before = await game.state()
    good = GREET | {"id": "good", "actor": "newcomer", "at": "2026-03-09"}
    faults = await game.refused("POST", "/events", {"events": [good, GREET | event]})
    assert cure in faults[f"events[1].{field}"]
    assert await game.state() == before
    await game.refused("GET", "/players/newcomer", status=404)


async def test_every_bad_field_is_named(game):
    events = [GREET | {"kind": "hug", "target": "nobody"}, GREET | {"id": "f", "witnesses": ["ghost"]}]
    faults = await game.refused("POST", "/events", {"events": events})
    assert faults.keys() == {"", "events[0].kind", "events[0].target", "events[1].witnesses[0]"}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field", "cure"),
    [
        ("PUT", "", {"timezone": "Asia/Shanghi"}, 422, "timezone", "'Asia/Shanghai'"),
        ("PUT", "", {"rules": {"bonds": {"trusst": 1}}}, 422, "rules.bonds.trusst", "'trust'"),
        ("PUT", "", {"rules": {"player_day": "0s"}}, 422, "rules.player_day", "1s or more"),
        ("PUT", "", {"rules": {"bonds": {"trust": 10**30}}}, 422, "rules", "plain numbers"),
        ("PUT", "", {"rules": {"kinds": {"hug": {}}}}, 422, "rules.kinds.hug.wording", "required"),
        (
            "PUT",
            "",
            {"rules": {"kinds": {"hug": {"wording": {"en": "hugs"}}}}},
            422,
            "rules.kinds.hug",
            "who did what",
        ),
        ("PUT", "/npcs/x", {}, 422, "name", "required"),
        ("PUT", "/npcs/x", {"name": "X", "intent": {"fear": []}}, 422, "intent.fear", "'fears'"),
        ("PUT", "/npcs/x", {"name": "X", "ties": {"x": {}}}, 422, "ties.x", "itself"),
        ("PUT", "/npcs/x", {"name": "X", "rules": {"absence": 3}}, 422, "rules.absence", "object"),
        ("PUT", "/npcs/ann", {"name": "X"}, 409, "id", "taken by the player"),
        ("PUT", "/players/bram", {}, 409, "id", "taken by the npc"),
        ("PUT", "/players/" + "x" * 129, {}, 422, "id", "128"),
        ("POST", "/npcs", {"npcs": [{"id": "x", "name": "X"}] * 2}, 422, "npcs[1].id", "twice"),
        ("POST", "/events", {"events": [GREET] * 1001}, 422, "events", "1000"),
        ("POST", "/events", None, 422, "body", "needs a body"),
        ("POST", "/npcs/brm/talk", {"id": "t", "player": "ann", "text": "Hi"}, 404, "", "'bram'"),
        (
            "POST",
            "/npcs/bram/talk",
            {"id": "t", "player": "mira", "text": "Hi"},
            422,
            "player",
            "Only a player",
        ),
        ("POST", "/npcs/bram/recall", {"query": "x"}, 422, "body", "either `player`"),
        ("PUT", "/npcs/bram/bonds/ann", {"trust": 101}, 422, "trust", "100"),
        ("GET", "/nothing", None, 404, "", "no such route"),
    ],
)
async def test_other_bad_requests(game, method, path, body, status, field, cure):
    assert cure in (await game.refused(method, path, body, status))[field]


@pytest.mark.parametrize(
    ("path", "query", "cure"),
    [
        ("/npcs/bram/memories", {"tier": "long"}, "long_term"),
        ("/npcs/bram/memories", {"teir": "recent"}, "'tier'"),
        ("/npcs/bram/memories", {"limit": 1001}, "1000"),
        ("/npcs/bram/memories", {"after": "???"}, "`next`"),
        ("/npcs/bram/memories", {"[x": 1}, "no such field"),
        ("/clock", {"generation": 1}, "no query"),
    ],
)
async def test_a_bad_query(game, path, query, cure):
    assert cure in (await game.refused("GET", path, **query))[next(iter(query))]


@pytest.mark.parametrize(
    ("content", "headers", "status", "cause"),
    [
        (b'{"events": [', JSON, 422, "not JSON"),
        (b'{"events": []}', {}, 415, "Content-Type"),
        (b'{"events": [{"id": "e", "kind": "observe", "intensity": NaN}]}', JSON, 422, "intensity"),
        (b'{"events": [{"id": "e", "kind": "observe", "text": "\\ud800"}]}', JSON, 422, "text"),
        (b'{"events": [], "\\ud800": 1}', JSON, 422, "unicode"),
        (b"\xff\xfe\xfd", JSON, 400, "UTF-8"),
        (b"[" * 100_000, JSON, 422, "nested too deeply"),
        pytest.param(b" " * (33 * 2**20), JSON, 413, "32 MiB", id="huge"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_body_that_cannot_be_read(game, content, headers, status, cause):
    response = await game.http.post(f"{game.base}/events", content=content, headers=headers)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert cause in response.json()["detail"]


async def test_worlds_are_apart(game):
    other = game.other_world("世界")
    await other.found_village()
    await game.event("rescue", "ann", "bram", id="e1")
    await game.advance("1d")
    assert await other.memories("bram") == await other.outputs() == []
    assert (await other.event("gift", "ann", "bram", id="e1"))["now"] == "2026-03-02T08:00:00+00:00"
    assert "'世界'" in (await game.other_world("世界2").refused("GET", "", status=404))[""]


async def test_seed_start_and_zone_are_fixed_by_the_first_event(game):
    assert (await game.put("", start="2027-01-01"))["now"] == "2027-01-01T00:00:00+00:00"
    await game.send(GREET)
    faults = await game.refused("PUT", "", {"seed": 2, "timezone": "Asia/Tokyo"}, 409)
    assert {"seed", "timezone"} <= faults.keys()
    assert (await game.put("", seed=1, start="2027-01-01", language="zh"))["language"] == "zh"


async def test_names_only_display(game):
    ids = ["guard 1", "卫兵\"'%?#"]
    await game.post("/npcs", npcs=[{"id": each, "name": "Guard"} for each in ids])
    await game.event("rescue", "ann", ids[1], id="e1")
    path = quote(ids[1], safe="")
    await game.put(f"/npcs/{path}", name="Captain")
    assert await game.recall(path, "Ann")
    await game.put("/players/ann", name="{target} Annika")
    assert await game.memories(ids[0]) == []
    assert (await game.memory(path, "e1"))["text"] == "{target} Annika rescued me."
    assert await game.recall(path, "Annika rescued")


async def test_redefining_keeps_the_life_and_adds_only_missing_ties(game):
    await game.event("attack", "mira", "bram")
    cooled = (await game.get("/npcs/bram"))["ties"]["mira"]["closeness"]
    npc = await game.put(
        "/npcs/bram", name="Bram", ties={"mira": {"closeness": 1}, "later": {"closeness": 0.3}}
    )
    assert {who: tie["closeness"] for who, tie in npc["ties"].items()} == {"mira": cooled, "later": 0.3}
    assert cooled < 0.9
    assert len(await game.memories("bram")) == 1


async def test_a_player_keeps_what_an_update_leaves_out(game):
    await game.put("/players/ann", minor=True, memory_mode="verbatim")
    assert await game.put("/players/ann", memory_mode=None) == {
        "id": "ann",
        "name": "Ann",
        "faction": None,
        "minor": True,
        "place": None,
        "memory_mode": None,
    }


async def test_lists_are_paged_and_filtered(game):
    await game.send(*(GREET | {"id": f"e{n}", "actor": ("ann", "cy")[n % 2]} for n in range(7)))
    first = await game.get("/npcs/bram/memories", limit=3, about="ann")
    second = await game.get("/npcs/bram/memories", limit=3, about="ann", after=first["next"])
    assert [memory["event"] for memory in first["items"] + second["items"]] == ["e0", "e2", "e4", "e6"]
    assert second["next"] is None


async def test_the_openapi_document_is_whole(game):
    response = await game.http.get("/openapi.json")
    document = response.json()
    referenced = {part.split('"')[0] for part in response.text.split("#/components/schemas/")[1:]}
    assert referenced <= document["components"]["schemas"].keys()
    assert "/v1/worlds/{world}/npcs/{npc}/talk" in document["paths"]


async def test_every_write_takes_a_generation_and_every_list_a_limit(game):
    await game.put("/saves/s")
    await game.post("/saves/s/load")
    for path, body in [
        ("/saves/s/fork", {"world": "twin"}),
        ("/audits/none/marks", {"marks": []}),
        ("/index/reindex", {"model": "other"}),
    ]:
        assert "generation" in (await game.refused("POST", path, body | {"generation": 0}, 409))[""]
    await game.refused("DELETE", "/index/reindex", status=409, generation=0)

    arc = {"stages": [{"id": "first"}, {"id": "second"}]}
    await game.put("/npcs/odo", name="Odo", companion={"arcs": dict.fromkeys("abc", arc)})
    first = await game.get("/npcs/odo/arcs/ann", limit=2)
    rest = await game.get("/npcs/odo/arcs/ann", after=first["next"])
    assert ([each["id"] for each in first["items"] + rest["items"]], rest["next"]) == (["a", "b", "c"], None)
    assert await game.everything("/audits") == await game.everything("/npcs/odo/beliefs/ann") == []
