"""A player's data: exported, and erased from every file."""

import gzip
import io
import json
from contextlib import nullcontext

import pytest

from support.embedders import WordsEmbedder
from support.game import Game, words
from support.plans import planner
from support.remains import remains_in
from townsfolk.memory.base.units import fingerprint
from townsfolk.tools.replay import replayed
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.store.sqlite_file import SqliteFile

THEM = "zq-7731"
SECRET = "I buried the zqgold under the chapel oak."
GRAVE = {"acts": ["confidence"], "gravity": 0.9}


async def a_full_life(game):
    """All that is theirs holds "zq", or 鼗."""
    close = {"closeness": 1}
    await game.put(f"/players/{THEM}", name="Zqelda")
    await game.put("/npcs/bram", name="Bram", traits={"discretion": 0}, place="inn", ties={"odo": close})
    liar = {"honesty": 0, "wants": ["ruin Mira"]}
    liar["turning_points"] = [{"want": "ruin Mira", "on": {"kind": "rescue"}, "then": "see Mira gone"}]
    busy = [{"start": "00:00", "end": "23:59", "busy": True}]
    await game.put(
        "/npcs/odo", name="Odo", intent=liar, schedule=busy, ties={THEM: {}, "mira": {"closeness": 0}}
    )
    await game.put("/npcs/pip", name="Pip")
    await game.put("/npcs/odo/ties/pip", closeness=1)
    await game.put("/saves/before")
    await game.talk("bram", "In a future that is undone I own a zqdragon.", player=THEM)
    await game.post("/saves/before/load")
    await game.talk("bram", SECRET, player=THEM, reading=GRAVE, id="secret")
    for line in (
        "My name is Zqorro.",
        "I love zqfruit.",
        "我最喜欢鼗鼓。",
        "I'll bring you zqcoal tomorrow.",
        "Where is the zqgold?",
    ):
        await game.talk("bram", line, player=THEM)
    await game.event("steal", THEM, "cy", object="a zqring", place="zqalley", witnesses=["bram", "odo"])
    await game.event("rescue", THEM, "bram", id="rescue", text="pulled {target} from the zqriver")
    await game.event("gift", "bram", THEM, object="a zqlantern")
    await game.event("promise", THEM, "mira", id="vow", object="zqbread", due="2026-09-01")
    await game.event("promise_kept", promise="vow", text="It was zqtasty.")
    await game.event("gift", "ann", "bram", id="seen", object="a kettle", witnesses=[THEM])
    await game.send(*[{"kind": "greet", "actor": THEM, "target": "mira"}] * 3)
    await game.put(f"/npcs/mira/facts/{THEM}/title", value="zqknight")
    await game.talk("bram", "I keep bees.", player="ann", id="bees")
    await game.advance("4d")
    assert "Zqelda" in words(await game.talk("bram", "Any news?", player="ann", id="news"))
    await game.put(f"/players/{THEM}", name="Zqueen")
    await game.put("/saves/after")
    await game.event("death", THEM, "pip", witnesses=["bram"], text="with a zqknife")
    await game.talk("odo", "A zqword that waits for an answer.", player=THEM)


def found_in(folder):
    """Random ids and vectors can hold two given letters, but hardly these."""
    marks = ["zq-7731", "Zqelda", "Zqueen", "Zqorro", "鼗"]
    things = "gold fruit coal ring alley river lantern bread tasty knight dragon knife word"
    marks += [f"zq{word}" for word in things.split()]
    content = remains_in(folder)
    return [mark for mark in marks if mark.lower().encode() in content]


async def test_after_an_erasure_no_file_holds_a_word_of_theirs(game):
    await a_full_life(game)
    assert len(found_in(game.folder)) == 18
    assert await game.call("DELETE", f"/players/{THEM}") == {"players": [THEM]}
    assert found_in(game.folder) == []
    file = gzip.decompress((await game.http.get(f"{game.base}/saves/after/file")).content).decode()
    shown = [
        await game.get("/graph"),
        await game.outputs(),
        await game.recall("bram", "gold river ring"),
        file,
    ]
    assert "zq" not in json.dumps(shown).lower()
    await game.refused("GET", "/events/rescue/trace", status=404)
    await game.refused("DELETE", f"/players/{THEM}", status=404)
    await game.advance("60d")
    assert found_in(game.folder) == [] and (await game.health())["status"] == "ok"


async def test_their_vectors_and_backlog_go_and_those_of_others_stay(either_database, game):
    await a_full_life(game)
    game.embedder.broken = True
    await game.event("say", THEM, "mira", text="A zqgold line that never got its vector.", reading={})
    held = "SELECT count(*) FROM vectors WHERE fingerprint = ?"
    assert game.sql(held, fingerprint(SECRET)) == game.sql(
        held, fingerprint("In a future that is undone I own a zqdragon.")
    )
    await game.call("DELETE", f"/players/{THEM}")
    assert game.sql(held, fingerprint("In a future that is undone I own a zqdragon.")) == [(0,)]
    assert (game.sql(held, fingerprint("I keep bees.")), found_in(game.folder)) == ([(1,)], [])


async def test_the_rest_of_the_world_stays_as_it_was(either_database, game):
    await a_full_life(game)

    async def rest():
        mind = await game.get("/npcs/odo/mind")
        bonds = [
            await game.trust(npc, who)
            for npc in ("bram", "mira", "odo")
            for who in ("ann", "cy", "mira", "odo")
        ]
        return (
            mind["wants"],
            mind["spirits"],
            bonds,
            await game.memory("bram", "seen"),
            len(await game.outputs()),
        )

    before = await rest()
    await game.call("DELETE", f"/players/{THEM}")
    assert await rest() == before
    assert await game.recall("bram", "bees", player="ann")
    assert [
        each["value"]
        for each in await game.everything("/npcs/bram/facts", about="pip")
        if each["key"] == "alive"
    ] == [False]
    assert await game.trust("bram", THEM) == 30


async def test_neither_a_late_retry_nor_a_load_brings_them_back(game):
    await a_full_life(game)
    await game.call("DELETE", f"/players/{THEM}")
    await game.post("/saves/after/load")
    retried = await game.event("rescue", THEM, "bram", id="rescue", text="pulled {target} from the zqriver")
    assert retried["results"][0]["status"] == "duplicate"
    await game.refused("POST", "/npcs/bram/talk", {"id": "secret", "player": THEM, "text": SECRET}, 409)
    assert found_in(game.folder) == []


async def test_replay_starts_afresh_from_an_erasure(game):
    await a_full_life(game)
    await game.post("/erasures", players=[THEM, "nobody"])
    await game.talk("bram", "Do you remember my bees?", player="ann")
    await game.advance("3d")
    export = io.BytesIO((await game.http.get(f"{game.base}/export")).content)
    outcome = await replayed(
        export, io.BytesIO(), None, lambda _: nullcontext(lambda _: None), WordsEmbedder()
    )
    assert (outcome.is_afresh, outcome.inputs, outcome.differences) == (True, 2, [])


async def test_only_a_player_can_be_erased(game):
    assert "not a player" in (await game.refused("DELETE", "/players/bram", status=409))[""]


async def test_a_namesake_loses_nothing(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.put("/players/an", name="Ann")
        for player in ("an", "ann"):
            await game.event("rescue", player, "bram")
            await game.talk("bram", "Hello!", player=player)
        before = await game.bond("bram"), await game.get("/players/ann/export")
        await game.call("DELETE", "/players/an")
        assert (await game.bond("bram"), await game.get("/players/ann/export")) == before


async def test_an_export_holds_what_is_theirs_and_no_other_players_words(game):
    await a_full_life(game)
    dossier = await game.get(f"/players/{THEM}/export")
    held = {each["npc"]: each for each in dossier["npcs"]}
    assert SECRET in [line["text"] for line in held["bram"]["transcript"]]
    assert any(memory["source"]["how"] == "heard" for memory in held["mira"]["memories"])
    assert held["mira"]["promises"][0]["status"] == "kept"
    assert held["bram"]["bond"] == await game.get(f"/npcs/bram/bonds/{THEM}")
    assert "zqtasty" in str(dossier["events"]) and dossier["outputs"] and "bees" not in str(dossier)


async def test_an_export_leaves_out_what_another_player_said_to_them(game):
    await game.event("say", "cy", "ann", text="My zqsecret is yours.", witnesses=["bram"])
    await game.event("gift", "cy", "ann", object="a rose", witnesses=["bram"])
    dossier = str(await game.get("/players/ann/export"))
    assert "a rose" in dossier and "zqsecret" not in dossier
    assert "zqsecret" in str(await game.get("/players/cy/export"))


@pytest.mark.parametrize(("language", "name"), [("en", "You"), ("en", "2"), ("zh", "你")])
async def test_a_name_that_is_an_everyday_word_costs_others_nothing(game, language, name):
    await game.put("", language=language)
    await game.put("/players/plain", name=name)
    await game.event("gift", "plain", "bram")
    await game.event("rescue", "ann", "bram", text="saved {target} 2 times")
    for line in ("Hello!", "Do you remember how you were saved?", "Thank you.", "你好！", "Goodbye."):
        await game.talk("bram", line)
    before = await game.get("/players/ann/export")
    assert name in str([each["lines"] for each in before["outputs"]] + [before["npcs"]])
    await game.call("DELETE", "/players/plain")
    assert await game.get("/players/ann/export") == before


async def test_an_event_that_they_saw_or_caused_can_still_be_retried(game):
    await game.event("insult", THEM, "bram", id="zqgold")
    seen = {"id": "seen", "kind": "gift", "actor": "ann", "target": "bram", "witnesses": [THEM]}
    caused = {"id": "caused", "kind": "help", "actor": "ann", "target": "mira", "cause": "zqgold"}
    await game.send(seen, caused)
    await game.call("DELETE", f"/players/{THEM}")
    assert [each["status"] for each in (await game.send(seen, caused))["results"]] == ["duplicate"] * 2
    assert found_in(game.folder) == []


async def test_a_player_at_the_root_of_a_long_chain_of_causes_is_erased(either_database, game):
    deeds = [
        {
            "id": f"link{number}",
            "kind": "greet",
            "actor": "ann",
            "target": "odo",
            "cause": f"link{number - 1}",
        }
        for number in range(1200)
    ]
    await game.send(*deeds[:600])
    await game.send(*deeds[600:], {"kind": "rescue", "actor": "cy", "target": "bram", "cause": "link1199"})
    (await game.http.delete(f"{game.base}/players/ann")).raise_for_status()
    assert game.stored_with('"link', '"ann"') == []
    assert len(await game.memories("bram")) == 1


async def test_an_erasure_that_cannot_clean_the_files_says_that_it_must_be_sent_again(tmp_path, monkeypatch):
    purge, failures = SqliteFile.purge, [Unavailable("The disk is full.")]

    async def failing_once(database):
        if failures:
            raise failures.pop()
        await purge(database)

    monkeypatch.setattr(SqliteFile, "purge", failing_once)
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.put("/players/zed", name="Quillonxx")
        answer = await game.http.delete(f"{game.base}/players/zed")
        assert answer.status_code == 503 and "files hold their words" in answer.json()["detail"]
        await game.http.delete(f"{game.base}/players/zed")
        assert b"quillonxx" not in remains_in(tmp_path)


@pytest.mark.parametrize("erased_after", ["1m", "30d"])
async def test_nothing_is_left_of_them_in_plans_quests_suspicions_or_silences(game, erased_after):
    await game.put("", rules={"meetings": {"chance": 1}})
    await game.put(f"/players/{THEM}", name="Zqelda", place="inn")
    evenings = {"place": "inn", "schedule": [{"start": "09:00", "end": "10:00"}]}
    await game.put("/npcs/nell", name="Nell", ties={"odo": {"closeness": 0.3}}, **evenings)
    known_thief = {"remembers": {"kind": "steal"}}
    await planner(
        game,
        {"id": "named", "do": {"kind": "gift", "target": THEM}},
        {"id": "follows", "do": {"kind": "gift", "target": "mira"}, "after": "named"},
        {"id": "scold", "do": {"kind": "insult", "target": "{who}"}, "when": known_thief},
        {"id": "arrest", "do": {"kind": "attack", "target": "{who}"}, "when": known_thief, "confirm": True},
        {"id": "seen", "do": {"kind": "gift", "target": "bram"}},
        {"id": "fetch", "do": {"kind": "gift"}, "quest": {"trust": 0}, "times": 2},
        **evenings,
    )
    await game.talk("odo", "Hello!", player=THEM)
    await game.talk("odo", "Yes, for zqgold.", player=THEM, reading={"acts": ["agreement"]})
    await game.event("gift", THEM, "odo", object="zqfruit")
    await game.event("steal", THEM, "mira", object="a zqring", unnoticed=True, witnesses=["odo", "nell"])
    await game.event("steal", "cy", "odo", id="other", unnoticed=True, witnesses=["bram"])
    await game.talk("bram", "Say nothing, zqknight.", player=THEM, reading={"acts": ["hush"]})
    await game.event("attack", "cy", THEM, witnesses=["nell"], reply=True)
    await game.post("/talk", id="all", player=THEM, text="Odo, Nell is a zqdragon.", place="inn")
    await game.advance(erased_after)
    await game.post("/erasures", players=[THEM])
    assert found_in(game.folder) == []
    await game.advance("30d")
    assert found_in(game.folder) == [] and (await game.health())["status"] == "ok"
    steps = await game.everything("/npcs/odo/steps")
    assert [each["id"] for each in steps] == ["scold", "arrest", "seen", "fetch"]
