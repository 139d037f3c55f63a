"""A real engine that runs an add-on. It takes its orders from files, and adds a line to `notes` for each."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

ADDONS = Path(__file__).parents[2] / "tools/addons"
GAMES = Path(__file__).parents[1] / "tools/addons/games"
KEY = "a-key-for-the-engines"
WORLD = "村 one"
PATIENCE = 120


def program(*names):
    found = (shutil.which(name, path=f"{os.environ['PATH']}:/usr/games") for name in names)
    return next(filter(None, found), None) or f"{names[0]}, which `make addons-test` installs"


def luanti(folder, url):
    game = folder / "game"
    shutil.copytree(ADDONS / "luanti/townsfolk", game / "mods/townsfolk")
    shutil.copytree(GAMES / "luanti", game / "mods/puppet")
    (game / "game.conf").write_text("title = Puppet\n")
    (folder / "world.mt").write_text("gameid = game\nbackend = sqlite3\nmod_storage_backend = sqlite3\n")
    settings = {"secure.http_mods": "townsfolk", "mg_name": "singlenode", "dedicated_server_step": 0.03}
    settings |= {"bind_address": "127.0.0.1", "ipv6_server": "false", "port": url.port}
    settings |= {"townsfolk.url": url, "townsfolk.key": KEY, "townsfolk.world": WORLD}
    (folder / "minetest.conf").write_text("".join(f"{name} = {value}\n" for name, value in settings.items()))
    return [
        program("luantiserver", "minetestserver"),
        "--world",
        folder,
        "--config",
        folder / "minetest.conf",
    ]


def godot(folder, _):
    shutil.copytree(GAMES / "godot", folder / "game")
    shutil.copytree(ADDONS / "godot/addons", folder / "game/addons")
    return [program("godot3-server"), "--path", folder / "game"]


def csharp(folder, _):
    shutil.copytree(ADDONS / "csharp", folder / "client")
    shutil.copytree(GAMES / "csharp", folder / "game")
    # An empty folder as the source of packages shows that it needs none.
    (nothing := folder / "packages").mkdir()
    build = [program("dotnet"), "build", folder / "game", "--output", folder / "built", "--source", nothing]
    built = subprocess.run([*build, "--disable-build-servers"], capture_output=True, text=True, check=False)
    assert built.returncode == 0, built.stdout
    return [program("dotnet"), folder / "built/Puppet.dll"]


class Engine:
    def __init__(self, install, folder, url):
        folder.mkdir()
        self.folder, self.command = folder, install(folder, url)
        # Godot reads only ASCII from its environment.
        named = {"FOLDER": folder, "URL": url, "WORLD": quote(WORLD), "KEY": KEY}
        self.environment = os.environ | {f"PUPPET_{name}": str(value) for name, value in named.items()}
        self.environment |= {"HOME": str(folder), "XDG_DATA_HOME": str(folder)}

    @contextmanager
    def running(self):
        for order in self.folder.glob("order-*"):
            order.unlink()
        (self.folder / "notes").write_text("")
        self.orders = 0
        with (
            (self.folder / "log").open("a") as log,
            subprocess.Popen(self.command, env=self.environment, stdout=log, stderr=log) as self.process,
        ):
            try:
                yield
                self.order("quit")
                assert self.process.wait(PATIENCE) == 0, self.log
            finally:
                self.process.kill()

    @property
    def log(self):
        return (self.folder / "log").read_text()[-3000:]

    def notes(self, name):
        whole_lines = (self.folder / "notes").read_text().split("\n")[:-1]
        return [note for note in map(json.loads, whole_lines) if name in note]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while True:
            has_ended = self.process.poll() is not None
            if found := condition():
                return found
            assert not has_ended and time.monotonic() < deadline, self.log
            time.sleep(0.05)

    def order(self, name, **fields):
        (draft := self.folder / "draft").write_text(json.dumps({"name": name} | fields, ensure_ascii=False))
        draft.rename(self.folder / f"order-{self.orders}")
        self.orders += 1
        return self.until(lambda: self.notes("done")[self.orders - 1 :])[0]

    def settle(self):
        self.until(lambda: not self.order("status")["pending"])

    def hears(self, words):
        return self.until(lambda: [note["said"] for note in self.notes("said") if words in note["said"]])
