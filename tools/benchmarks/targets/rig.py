"""A real server in a process of its own, on a scratch store."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import httpx
import orjson
import psutil

from townsfolk.tools.benchmarks.targets import workload
from townsfolk.tools.benchmarks.targets.floors import size_of_store
from townsfolk.tools.terminal import progress_bar
from townsfolk.tools.wire import accepted
from townsfolk.world.api.errors import Conflict, Unavailable
from townsfolk.world.api.requests import LARGEST_BATCH
from townsfolk.world.api.settings import settings_with
from townsfolk.world.store.leases import live_servers
from townsfolk.world.store.location import open_database
from townsfolk.world.store.world_store import world_ids

POLL_SECONDS = 0.02
IDLE_SECONDS, IDLE_SHARE = 0.5, 0.2
WORLD_PREFIX = "bench-"
_NOT_INHERITED = (
    "DATA",
    "DATABASE",
    "API_KEY",
    "KEYS_FILE",
    "ADDRESS",
    "HOST",
    "VOICE_URL",
    "VOICE_MODEL",
    "LOG_LEVEL",
    "PROCESSES",
)


@dataclass(frozen=True, slots=True)
class BenchWorld:
    http: httpx.Client
    id: str

    def call(self, method: str, path: str, body: object) -> Any:
        content = orjson.dumps(body)
        return orjson.loads(
            accepted(self.http.request(method, f"/v1/worlds/{self.id}{path}", content=content)).content
        )

    def post(self, path: str, **body: object) -> Any:
        return self.call("POST", path, body)

    def get(self, path: str, **query: str | int) -> Any:
        return accepted(self.http.get(f"/v1/worlds/{self.id}{path}", params=query)).json()

    def await_index(self, npc: int) -> None:
        while self.post(f"/npcs/n{npc}/recall", query="anything", all=True)["pending"]:
            pass

    def send_all(
        self,
        what: str,
        items: Sequence[object],
        title: str,
        size: int = LARGEST_BATCH,
        *,
        quietly: bool = False,
    ) -> None:
        """`what` is `npcs` or `events`."""
        with (
            nullcontext(int)
            if quietly
            else progress_bar(title, len(items), log=len(items) > 20 * size) as advance
        ):
            for start in range(0, len(items), size):
                self.call("POST", f"/{what}", {what: items[start : start + size]})
                advance(len(items[start : start + size]))


@dataclass(frozen=True, slots=True)
class ServerProcess:
    http: httpx.Client
    process: psutil.Process
    folder: Path
    database: str | None

    def world(self, npcs: int = 0, **spec: object) -> BenchWorld:
        world = BenchWorld(self.http, f"{WORLD_PREFIX}{uuid4().hex[:8]}")
        world.call("PUT", "", {"seed": 1, "start": workload.START} | spec)
        world.send_all("npcs", workload.cast(npcs), "Casting")
        return world

    def wait_for_embedder(self, address: str = "") -> None:
        accepted(self.http.post(f"{address}/v1/read", json={"texts": ["Hello."]}))

    def wait_until_idle(self) -> None:
        """Vectors that earlier work left to be made would take a core from the next."""

        def seconds() -> float:
            return sum(sum(each.cpu_times()[:2]) for each in (self.process, *self.process.children(True)))

        while True:
            before = seconds()
            time.sleep(IDLE_SECONDS)
            if seconds() - before < IDLE_SHARE * IDLE_SECONDS:
                return

    @property
    def placement(self) -> dict[str, str]:
        return dict(accepted(self.http.get("/healthz")).json()["placement"])

    @property
    def processor_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    @property
    def stored_bytes(self) -> int:
        """With indexes and half-empty pages, and without the write-ahead log."""
        return size_of_store(self.database, self.folder)

    @property
    def mebibytes(self) -> float:
        """Without the model, which has a process of its own."""
        return self.process.memory_info().rss / 2**20


async def check_is_scratch(url: str) -> None:
    """A benchmark's server has no keys, and would be handed a share of any real worlds."""
    with open_database(settings_with(database=url)) as database:
        servers = await database.read(live_servers)
        if servers or not all(world.startswith(WORLD_PREFIX) for world in await world_ids(database)):
            raise Conflict("That database has servers or worlds of its own. Give the benchmark an empty one.")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="townsfolk-") as folder:
        yield Path(folder)


@contextmanager
def serving(folder: Path, database: str | None = None, **settings: object) -> Iterator[ServerProcess]:
    """It is healthy when this yields."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name.removeprefix("TOWNSFOLK_") not in _NOT_INHERITED
    }
    given = {"data": folder, "database": database or "", "port": 0} | settings
    environment |= {f"TOWNSFOLK_{name.upper()}": str(value) for name, value in given.items()}
    log = folder / "server.log"
    with (
        log.open("w") as file,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "townsfolk.server"], env=environment, stderr=file
        ) as process,
    ):
        try:
            url = _await_address(log.read_text, process)
            with httpx.Client(
                base_url=url, timeout=None, headers={"Content-Type": "application/json"}, trust_env=False
            ) as http:
                accepted(http.get("/healthz"))
                yield ServerProcess(http, psutil.Process(process.pid), folder, database)
        finally:
            process.terminate()


def _await_address(log: Callable[[], str], process: subprocess.Popen[bytes]) -> str:
    while not (found := re.search(r"http://127[\d.:]+", log())):
        if process.poll() is not None:
            raise Unavailable(f"The server did not start: {log()}")
        time.sleep(POLL_SECONDS)
    return found[0]
