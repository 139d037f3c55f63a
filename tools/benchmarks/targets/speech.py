"""Speech: reading it in bulk, answering under load, and recalling it."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from statistics import median

from townsfolk.tools.benchmarks.talk import Talker
from townsfolk.tools.benchmarks.targets import workload
from townsfolk.tools.benchmarks.targets.figures import Figure, percentile, seconds_for, waits_beside
from townsfolk.tools.benchmarks.targets.floors import bare_embedder
from townsfolk.tools.benchmarks.targets.peer import HITS, mem0_times
from townsfolk.tools.benchmarks.targets.rig import BenchWorld, scratch_folder, serving
from townsfolk.tools.benchmarks.targets.sizes import Sizes
from townsfolk.world.api.requests import LARGEST_BATCH

LISTENERS = 20
LINES_IN_A_REQUEST = 200
EVENTS_A_SECOND = 500
EVENTS_IN_A_TICK = 25
PAUSE_SECONDS = 0.07
ALLOWANCE_MS = 50


def _said(number: int, text: str, npc: int = 0) -> workload.Json:
    return {"id": f"line-{number}", "kind": "say", "actor": f"p{npc}", "target": f"n{npc}", "text": text}


def speech(sizes: Sizes) -> Iterator[Figure]:
    lines = workload.distinct_lines(sizes.of(2000), seed=1)
    said = [_said(number, text, number % LISTENERS) for number, text in enumerate(lines)]

    def read_and_index() -> None:
        world.send_all("events", said, "Speech", LINES_IN_A_REQUEST)
        for npc in range(LISTENERS):
            world.await_index(npc)

    with scratch_folder() as folder, serving(folder, sizes.database) as server:
        world = server.world(LISTENERS)
        server.wait_for_embedder()
        figure = partial(
            Figure,
            work="Lines read and indexed",
            unit="/s",
            measured=len(lines) / seconds_for(read_and_index),
        )
    yield figure(against="bare embedder", reference=bare_embedder(lines).lines_a_second, least=0.7)
    if peer := mem0_times(lines):
        yield figure(against="mem0's adds", reference=peer.adds_a_second, least=2)


def talk(sizes: Sizes) -> Iterator[Figure]:
    npcs, samples = sizes.of(10_000), sizes.of(200)
    lines, stop = workload.distinct_lines(20_000, seed=2), threading.Event()
    numbers, waits = count(), dict[str, list[float]]()

    def say() -> None:
        number = next(numbers)
        line = {"id": f"talk-{number}", "player": f"p{number % LISTENERS}", "text": lines[number]}
        world.post(f"/npcs/n{number % min(npcs, LISTENERS)}/talk", **line)

    def paced() -> float:
        time.sleep(PAUSE_SECONDS)
        return seconds_for(say)

    with scratch_folder() as folder, serving(folder, sizes.database) as server, ThreadPoolExecutor() as pool:
        world = server.world(npcs)
        server.wait_for_embedder()
        waits["alone"] = [paced() for _ in range(samples // 2)]
        announcement = {"id": "news", "kind": "observe", "audience": "everyone", "text": "The bridge is out."}
        announce = partial(world.post, "/events", events=[announcement])
        waits[f"beside an announcement to {npcs:,} NPCs"] = waits_beside(announce, say, PAUSE_SECONDS)
        waits["beside their night"] = waits_beside(
            partial(world.post, "/clock/advance", by="3d"), say, PAUSE_SECONDS
        )
        # Far more than the talk outlasts.
        deeds = workload.deeds(samples * EVENTS_A_SECOND // 2, npcs, seed=3)
        load = pool.submit(_send_steadily, world, deeds, stop)
        try:
            beside = [paced() for _ in range(samples)]
        finally:
            stop.set()
    waits[f"beside {load.result():.0f} events a second"] = beside
    allowed = 1000 * bare_embedder(lines[:samples]).seconds_for_one + ALLOWANCE_MS
    for name, seconds in waits.items():
        yield Figure(
            work=f"talk, p95, {name}",
            unit="ms",
            measured=1000 * percentile(seconds, 95),
            against=f"embedding a line, plus {ALLOWANCE_MS} ms",
            reference=allowed,
            most=1.5,
        )


def _send_steadily(world: BenchWorld, deeds: list[workload.Json], stop: threading.Event) -> float:
    """Returns the rate that it kept. After a slow answer it sends all that is due, as a game would."""
    start, sent = time.perf_counter(), 0
    for tick in count(1):
        due = min(len(deeds), max(sent + 1, int((time.perf_counter() - start) * EVENTS_A_SECOND)))
        world.post("/events", events=deeds[sent:due][:LARGEST_BATCH])
        sent = min(due, sent + LARGEST_BATCH)
        if stop.wait(start + tick * EVENTS_IN_A_TICK / EVENTS_A_SECOND - time.perf_counter()):
            break
    return sent / (time.perf_counter() - start)


def recall(sizes: Sizes) -> Iterator[Figure]:
    if history := sizes.conversation:
        lines = [line.text for line in history.lines]
        queries = list(dict.fromkeys(question.text for question in history.questions))
    else:
        lines, talker = workload.distinct_lines(sizes.of(400), seed=4), Talker(4)
        queries = list(dict.fromkeys(talker.query() for _ in range(sizes.of(150))))
    with scratch_folder() as folder, serving(folder, sizes.database) as server:
        world = server.world(1)
        world.send_all("events", [_said(*each) for each in enumerate(lines)], "Speech", LINES_IN_A_REQUEST)
        world.await_index(0)
        asked = (
            partial(world.post, "/npcs/n0/recall", query=query, k=HITS, all=True, mode="verbatim")
            for query in queries
        )
        figure = partial(
            Figure,
            work=f"Recall among {len(lines):,} lines, median",
            unit="ms",
            measured=1000 * median(map(seconds_for, asked)),
        )
    yield figure(against="embedding the query", reference=1000 * bare_embedder(queries).seconds_for_one)
    if (peer := mem0_times(lines, queries)) and peer.seconds_for_a_search:
        yield figure(against="mem0's search", reference=1000 * peer.seconds_for_a_search, most=0.5)
