"""Looking back: events, transcripts, replies, bonds and curves."""

import pytest

from support.game import words

pytestmark = pytest.mark.usefixtures("either_database")


async def test_events_are_listed_either_way_round_and_by_their_worth(game):
    for number, kind in enumerate(["greet", "steal", "greet", "rescue", "gift"]):
        await game.event(kind, "ann", "bram", id=f"e{number}")
    assert [each["id"] for each in await game.everything("/events", kind="greet")] == ["e0", "e2"]
    first = await game.get("/events", order="newest", min_news=0.5, limit=1)
    second = await game.get("/events", order="newest", min_news=0.5, after=first["next"])
    assert [each["text"] for each in first["items"] + second["items"]] == [
        "Ann rescued Bram.",
        "Ann stole from Bram.",
    ]


async def test_a_transcript_leads_to_the_reasons_of_each_reply_even_a_late_one(game):
    busy = [{"start": "09:00", "end": "12:00", "busy": True}]
    await game.put("/npcs/bram", name="Bram", schedule=busy)
    at_once = await game.talk("bram", "Hello!")
    await game.talk("bram", "Good day!", player="cy")
    await game.advance("2h")
    await game.talk("bram", "Could you lend me a hammer?")
    await game.advance("6h")
    late = (await game.outputs("reply"))[-1]
    lines = await game.everything("/npcs/bram/transcript", player="ann")
    assert [line["text"] for line in lines] == [
        "Hello!",
        words(at_once),
        "Could you lend me a hammer?",
        words(late),
    ]
    explained = [await game.get(f"/npcs/bram/replies/{line['event']}") for line in lines if line["is_reply"]]
    assert [each["reasons"] for each in explained] == [at_once["reasons"], late["reasons"]]
    await game.refused("GET", f"/npcs/mira/replies/{lines[0]['event']}", status=404)


async def test_a_bond_shows_each_change_and_the_graph_its_players(game):
    await game.event("rescue", "ann", "odo")
    await game.event("steal", "ann", "odo")
    *_, rescued, robbed = await game.everything("/npcs/odo/bonds/ann/history")
    assert rescued["trust"] > robbed["trust"] == await game.trust("odo")
    assert "stole" in robbed["reason"]["text"]
    assert [(each["name"], each["type"]) for each in await game.everything("/npcs/odo/bonds")] == [
        ("Ann", "player")
    ]
    assert "ann" not in str(await game.get("/graph"))
    (edge,) = [each for each in (await game.get("/graph", players=True))["edges"] if each["source"] == "odo"]
    assert (edge["target"], edge["closeness"], edge["trust"]) == ("ann", 0, robbed["trust"])


async def test_a_curve_foretells_what_the_memory_comes_to(game):
    await game.event("attack", "ann", "mira", id="blow", witnesses=["odo"], intensity=1)
    memory = await game.memory("odo", "blow")
    points = (await game.get(f"/npcs/odo/memories/{memory['id']}/curve"))["points"]
    assert points[0]["weight"] == memory["weight"]
    await game.post("/clock/advance", to=points[-1]["at"])
    later = await game.memory("odo", "blow")
    assert (later["weight"], later["clarity"]) == (points[-1]["weight"], points[-1]["clarity"])
    assert points[-1]["weight"] < points[0]["weight"]
