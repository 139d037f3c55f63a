"""Large worlds: idling, starting, and the memory that they take."""

import time
from collections.abc import Iterator
from functools import partial

from townsfolk.tools.benchmarks.targets import workload
from townsfolk.tools.benchmarks.targets.figures import Figure, seconds_for
from townsfolk.tools.benchmarks.targets.rig import scratch_folder, serving
from townsfolk.tools.benchmarks.targets.sizes import Sizes
from townsfolk.tools.wire import accepted

LINES_READ, LINES_AT_ONCE = 1000, 100
MEMORIES_EACH = 100
EVENTS_SEEN_BY = 100
NPCS_ASKED = 2500
"""With 100 memories each, they fill what `max_indexed` allows by default."""


def idle(sizes: Sizes) -> Iterator[Figure]:
    npcs = sizes.of(100_000)
    with scratch_folder() as folder:
        with serving(folder, sizes.database) as server:
            world = server.world(npcs)
            advancing = seconds_for(lambda: world.post("/clock/advance", by="30d"))
        start = time.perf_counter()
        with serving(folder, sizes.database):
            starting = time.perf_counter() - start
    limited = partial(Figure, unit="ms", against="the limit", most=1)
    yield limited(work=f"30 days over {npcs:,} idle NPCs", measured=1000 * advancing, reference=1000)
    yield limited(work=f"Start to healthy with {npcs:,} NPCs", measured=1000 * starting, reference=5000)


def resident(sizes: Sizes) -> Iterator[Figure]:
    """The embedder takes memory for each new word that it meets, so it is given some to read."""
    with scratch_folder() as folder, serving(folder, sizes.database) as server:
        lines = list(workload.distinct_lines(sizes.of(LINES_READ), seed=1))
        for start in range(0, len(lines), LINES_AT_ONCE):
            accepted(server.http.post("/v1/read", json={"texts": lines[start : start + LINES_AT_ONCE]}))
        server.wait_until_idle()
        held = sum(each.memory_info().rss for each in (server.process, *server.process.children(True)))
    work = "An idle server with its embedder"
    yield Figure(work=work, unit="MB", measured=held / 1e6, against="the limit", reference=900, most=1)


def footprint(sizes: Sizes) -> Iterator[Figure]:
    npcs = sizes.of(10_000)
    crowds = [
        [f"n{npc}" for npc in range(start, min(npcs, start + EVENTS_SEEN_BY))]
        for start in range(0, npcs, EVENTS_SEEN_BY)
    ]
    lines = iter(workload.distinct_lines(MEMORIES_EACH * len(crowds), seed=1))
    seen = [
        {"id": f"{number}-{crowd[0]}", "kind": "observe", "witnesses": crowd, "text": next(lines)}
        for number in range(MEMORIES_EACH)
        for crowd in crowds
    ]
    with scratch_folder() as folder, serving(folder, sizes.database) as server:
        world = server.world(npcs)
        world.send_all("events", seen, "Memories", size=len(crowds))
        most = server.mebibytes
        for npc in range(min(npcs, NPCS_ASKED)):
            world.post(f"/npcs/n{npc}/recall", query="anything", all=True)
            most = max(most, server.mebibytes)
        stored = server.stored_bytes
    work = f"{npcs:,} NPCs with {MEMORIES_EACH} memories each"
    yield Figure(work=work, unit="MiB", measured=most, against="the limit", reference=1e9 / 2**20, most=1)
    if not sizes.database:
        yield Figure(
            work="Their store",
            unit="MiB",
            measured=stored / 2**20,
            against="the server's memory",
            reference=most,
        )
