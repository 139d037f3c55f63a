"""Many players at one NPC, many listeners on one feed, and many worlds with nothing to do."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from random import Random
from statistics import median

import httpx
import trio

from townsfolk.tools.benchmarks.targets import workload
from townsfolk.tools.benchmarks.targets.figures import Figure, seconds_for
from townsfolk.tools.benchmarks.targets.rig import BenchWorld, ServerProcess, scratch_folder, serving
from townsfolk.tools.benchmarks.targets.sizes import Sizes

GROWTH = 10
DEEDS_EACH = 4
SAMPLES = 15
RESTARTED = 5
"""NPCs in each world, each of whom gives one first reply."""
LINES = {
    "What is the news?": "The news",
    "Do you remember what I told you?": "A recollection",
    "Who stole the silver?": "A question after a culprit",
    "Nice weather today.": "Small talk",
}
WATCHED_SECONDS = 60
RATE = 60


def popular(sizes: Sizes) -> Iterator[Figure]:
    few, numbers = sizes.of(200), count()

    def talk(world: BenchWorld, text: str, player: int, npc: int = 0) -> None:
        world.post(f"/npcs/n{npc}/talk", id=f"talk-{next(numbers)}", player=f"p{player}", text=text)

    def figure(
        work: str, ask: Callable[[BenchWorld, int], object], samples: int = sizes.of(SAMPLES)
    ) -> Figure:
        # In turns, so that the machine's moods fall on both alike.
        pairs = [[seconds_for(partial(ask, world, sample)) for world in worlds] for sample in range(samples)]
        before, after = (1000 * median(each) for each in zip(*pairs, strict=True))
        title = f"{work}, with ten times the players"
        return Figure(work=title, unit="ms", measured=after, against=f"{few}", reference=before, most=1.3)

    with scratch_folder() as folder:
        with serving(folder, sizes.database) as server:
            worlds = [_frequented(server, players) for players in (few, GROWTH * few)]
            for text, name in LINES.items():
                yield figure(name, lambda world, player, text=text: talk(world, text, player))  # type: ignore[misc]
            yield figure(
                "memories?about=", lambda world, who: world.get("/npcs/n0/memories", about=f"p{who}")
            )
        with serving(folder, sizes.database) as server:
            worlds = [BenchWorld(server.http, each.id) for each in worlds]
            talk(server.world(1), "Hello, what is new?", 0)
            yield figure(
                "The first talk after a restart",
                lambda world, npc: talk(world, "Any news?", 0, npc),
                RESTARTED,
            )


def _frequented(server: ServerProcess, players: int) -> BenchWorld:
    """Each player has done a few things before every NPC, and said a line to the first."""
    world, everyone = server.world(RESTARTED), [f"n{npc}" for npc in range(1, RESTARTED)]
    deeds = workload.deeds(DEEDS_EACH * players, 1, seed=1)
    deeds = [
        deed | {"actor": f"p{number % players}", "witnesses": everyone} for number, deed in enumerate(deeds)
    ]
    world.send_all("events", deeds, "Events")
    lines = Random(1).choices(workload.distinct_lines(200, seed=1), k=players)
    said = [
        {"id": f"said-{n}", "kind": "say", "actor": f"p{n}", "target": "n0", "text": text}
        for n, text in enumerate(lines)
    ]
    world.send_all("events", said, "Speech", 200)
    world.post("/clock/advance", by="1h")
    for npc in range(RESTARTED):
        world.await_index(npc)
    return world


def clocks(sizes: Sizes) -> Iterator[Figure]:
    worlds, seconds = sizes.of(300), WATCHED_SECONDS * min(1, sizes.scale)
    with scratch_folder() as folder, serving(folder, sizes.database) as server:
        for _ in range(worlds):
            server.world(2).call("PUT", "/clock", {"rate": RATE})
        server.wait_for_embedder()
        before = server.processor_seconds
        time.sleep(seconds)
        used = server.processor_seconds - before
    work = f"{worlds} idle worlds with running clocks"
    yield Figure(
        work=work, unit="%", measured=100 * used / seconds, against="a core", reference=100, most=0.05
    )


def listeners(sizes: Sizes) -> Iterator[Figure]:
    waiting = sizes.of(900)
    with scratch_folder() as folder, serving(folder, sizes.database, max_listeners=waiting) as server:
        world = server.world(2)
        server.wait_for_embedder()
        seconds = trio.run(_wake, server, world, waiting)
    work = f"Waking {waiting} listeners"
    yield Figure(work=work, unit="ms", measured=1000 * seconds, against="a second", reference=1000)


async def _wake(server: ServerProcess, world: BenchWorld, waiting: int) -> float:
    """On bare sockets, since so many HTTP clients would take longer than the server."""
    url, after = httpx.URL(server.http.base_url), world.get("/outputs", limit=1000)["next"]
    request = f"GET /v1/worlds/{world.id}/outputs?after={after}&wait=30 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    streams = [await trio.open_tcp_stream(url.host, url.port or 0) for _ in range(waiting)]
    for stream in streams:
        await stream.send_all(request.encode())
    gauge = f'townsfolk_feed_listeners{{world="{world.id}"}} {waiting}.0'
    while gauge not in server.http.get("/metrics").text:
        await trio.lowlevel.checkpoint()
    start = trio.current_time()
    world.post("/events", events=[{"id": "gift", "kind": "gift", "actor": "ann", "target": "n0"}])
    for stream in streams:
        async with stream:
            await stream.receive_some()
    return trio.current_time() - start
