"""Each add-on in its real engine, against a real server. `make addons-test` runs these."""

import signal
import time
from collections import Counter
from contextlib import contextmanager
from urllib.parse import quote

import pytest

from support import engines
from support.engines import Engine
from support.server import serving

pytestmark = pytest.mark.engines

OUTAGE_SECONDS = 10
QUESTION = "Have you heard anything about me?"


@contextmanager
def townsfolk(folder, port=0):
    with serving(folder / "data", real_models=True, port=port, TOWNSFOLK_API_KEY=engines.KEY) as (
        process,
        http,
    ):
        http.headers["Authorization"] = f"Bearer {engines.KEY}"
        yield process, http


def listed(http, path):
    items, query = [], {"limit": 1000}
    while True:
        page = http.get(f"/v1/worlds/{quote(engines.WORLD)}{path}", params=query).raise_for_status().json()
        items += page["items"]
        if not page["next"]:
            return items
        query["after"] = page["next"]


def attacks_known_to(http, npc):
    return [
        each["source"]["how"] for each in listed(http, f"/npcs/{npc}/memories") if each["kind"] == "attack"
    ]


@pytest.mark.parametrize("install", [engines.luanti, engines.godot, engines.csharp])
def test_a_punch_outlasts_an_outage_reaches_a_neighbour_and_changes_a_reply(tmp_path, install):
    with townsfolk(tmp_path) as (server, http):
        game, port = Engine(install, tmp_path / "engine", http.base_url), http.base_url.port
        with game.running():
            game.order("found")
            game.order("say", npc="mira", text=QUESTION)
            assert not [line for line in game.hears("<Mira>") if "Bram" in line]
            # Whether news is told is drawn by the event's id, which the add-on makes at random.
            eager = {"rules": {"society": {"eagerness": 100}}}
            http.put(f"/v1/worlds/{quote(engines.WORLD)}", json=eager).raise_for_status()
            game.order("trade", on=True)
            game.until(lambda: listed(http, "/npcs/odo/memories"))
            # A server that hangs would hold up a game that waited for it, and leaves a request in doubt.
            server.send_signal(signal.SIGSTOP)
            frame = game.order("punch", npc="bram")["trades"]
            game.until(lambda: game.order("status")["trades"] > frame + 30)
            server.kill()
            time.sleep(OUTAGE_SECONDS)
            assert game.order("status")["pending"] > 30
            with townsfolk(tmp_path, port) as (_, http):
                game.until(lambda: attacks_known_to(http, "bram"))
            game.order("slip")
            game.order("say", npc="bram", text="My name is A\uffffnn.\x0b\\v")
            game.order("status")
            trades = game.order("trade", on=False)["trades"]
            game.order("say", npc="odo", text="我叫\x1b[31m安。“你好”/\\")

    # The game has ended while the server was down, and what it had not sent is still there.
    with townsfolk(tmp_path, port) as (_, http), game.running():
        game.settle()
        kinds = Counter(each["kind"] for each in listed(http, "/events"))
        assert (kinds["trade"], kinds["attack"], kinds["gift"]) == (trades, 1, 0)
        assert "Did you mean 'bram'" in game.until(lambda: game.notes("rejected"))[0]["rejected"]
        assert any(each["text"].startswith("My name is A") for each in listed(http, "/npcs/bram/transcript"))
        assert listed(http, "/npcs/odo/transcript")[0]["text"] == "我叫安。“你好”/\\"
        assert attacks_known_to(http, "bram") == ["lived"]
        for day in (1, 2, 3):
            game.order("next_day", day=day)
        game.until(lambda: attacks_known_to(http, "mira") == ["heard"])
        game.order("say", npc="mira", text=QUESTION)
        assert game.hears("attacked Bram")[0].startswith("<Mira>")

        game.order("save", slot="存档 1")
        game.order("punch", npc="odo")
        game.until(lambda: attacks_known_to(http, "odo"))
        game.order("load", slot="存档 1")
        game.order("say", npc="odo", text="Are you well?")
        game.settle()
        assert attacks_known_to(http, "odo") == [] and attacks_known_to(http, "bram") == ["lived"]
        game.hears(listed(http, "/npcs/odo/transcript")[-1]["text"][-12:])
        assert len(game.notes("rejected")) == 1


def test_luanti_villagers_see_gifts_and_digging_and_outlive_their_server(tmp_path):
    with townsfolk(tmp_path) as (_, http):
        http.put(world := f"/v1/worlds/{quote(engines.WORLD)}", json={"start": "2027-05-01T08:00:00"})
        game = Engine(engines.luanti, tmp_path / "engine", http.base_url)
        with game.running():
            game.order("found")
            game.until(lambda: http.get(world).json()["now"].startswith("2027-05-02"))
            assert game.order("give", npc="bram")["held"] == 4
            game.order("dig", npc="bram")
            game.order("dig", npc="bram")
            game.order("remove", npc="odo")
            game.order("blunder")
            game.settle()
            texts = [
                each["text"] for each in listed(http, "/npcs/bram/memories") if each["who"] == "player:Ann"
            ]
            assert texts == ["Ann gave me the apple.", "Ann dug up the stone."] and game.hears("<Bram>")
            assert {each["id"]: list(each["ties"]) for each in listed(http, "/npcs")} == {
                "bram": ["mira"],
                "mira": ["bram"],
            }
            http.delete(world).raise_for_status()
            earlier = len(game.notes("rejected"))
            game.order("say", npc="mira", text="Hello!")
            assert game.hears("<Mira>") and len(game.notes("rejected")) == earlier > 1
