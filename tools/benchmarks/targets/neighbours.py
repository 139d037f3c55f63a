"""What worlds on one server do to each other, and what they make of its cores."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

from townsfolk.tools.benchmarks.targets import workload
from townsfolk.tools.benchmarks.targets.figures import Figure, percentile, seconds_for, waits_beside
from townsfolk.tools.benchmarks.targets.rig import POLL_SECONDS, BenchWorld, scratch_folder, serving
from townsfolk.tools.benchmarks.targets.sizes import Sizes
from townsfolk.world.events.admission import MOST_PERCEPTIONS

PAUSE_SECONDS = 0.02
QUIET_SAMPLES = 100
LARGEST_CROWD = 1000
LOADS = 5
PARAGRAPHS = 200
LINES_IN_A_PARAGRAPH = 12
CORES = 2


def neighbours(sizes: Sizes) -> Iterator[Figure]:
    npcs = sizes.of(2000)
    with scratch_folder() as folder, serving(folder, sizes.database) as server:
        busy, small, numbers = server.world(npcs), server.world(npcs=10), count()
        server.wait_for_embedder()
        busy.send_all("events", workload.deeds(5 * npcs, npcs, seed=1, witnesses=2), "Events")
        busy.call("PUT", "/saves/early", {})
        lines = iter(workload.distinct_lines(20_000, seed=5))

        def greet() -> None:
            small.post(
                "/events",
                events=[{"id": str(next(numbers)), "kind": "greet", "actor": "ann", "target": "n0"}],
            )

        def talk() -> None:
            small.post("/npcs/n1/talk", id=str(next(numbers)), player="ann", text=next(lines))

        works: dict[str, Callable[[], object]] = {
            "long advance": partial(busy.post, "/clock/advance", by="30d"),
            "loads": lambda: [busy.post("/saves/early/load") for _ in range(LOADS)],
            "erasure": partial(busy.post, "/erasures", players=["p1"]),
            "largest request": partial(busy.post, "/events", events=_largest(sizes, npcs)),
        }
        server.wait_until_idle()
        quiet = _waits(greet, sizes)
        for name, work in works.items():
            yield from _figures(f"An event beside another world's {name}", greet, work, quiet)
        server.wait_until_idle()
        pasted = partial(busy.post, "/events", events=_paragraphs(sizes))
        yield from _figures(
            "talk beside another world's pasted paragraphs", talk, pasted, _waits(talk, sizes)
        )


def _waits(probe: Callable[[], None], sizes: Sizes) -> list[float]:
    waits = []
    for _ in range(sizes.of(QUIET_SAMPLES)):
        time.sleep(PAUSE_SECONDS)
        waits.append(seconds_for(probe))
    return waits


def _figures(
    title: str, probe: Callable[[], None], work: Callable[[], object], quiet: list[float]
) -> Iterator[Figure]:
    """A stall delays only one probe, so the slowest is given too."""
    beside = waits_beside(work, probe, PAUSE_SECONDS)
    figure = partial(Figure, unit="ms", against="p95 without it", reference=1000 * percentile(quiet, 95))
    yield figure(work=f"{title}, p95", measured=1000 * percentile(beside, 95), most=3)
    yield figure(work=f"{title}, slowest", measured=1000 * max(beside))


def _largest(sizes: Sizes, npcs: int) -> list[workload.Json]:
    crowd = [f"n{npc}" for npc in range(min(npcs, LARGEST_CROWD))]
    texts = workload.distinct_lines(min(sizes.of(MOST_PERCEPTIONS // LARGEST_CROWD), LARGEST_CROWD), seed=6)
    seen: Iterator[workload.Json] = (
        {"id": f"seen-{n}", "kind": "observe", "witnesses": crowd, "text": text}
        for n, text in enumerate(texts)
    )
    return list(seen)[: MOST_PERCEPTIONS // len(crowd)]


def _paragraphs(sizes: Sizes) -> list[workload.Json]:
    lines = iter(workload.distinct_lines(sizes.of(PARAGRAPHS) * LINES_IN_A_PARAGRAPH, seed=7))
    texts = (" ".join(next(lines) for _ in range(LINES_IN_A_PARAGRAPH)) for _ in range(sizes.of(PARAGRAPHS)))
    said = {"kind": "say", "actor": "p2", "target": "n0"}
    return [said | {"id": f"pasted-{number}", "text": text} for number, text in enumerate(texts)]


def cores(sizes: Sizes) -> Iterator[Figure]:
    npcs, events = sizes.of(5000), sizes.of(20_000)
    with scratch_folder() as folder, serving(folder, sizes.database, processes=CORES) as server:
        worlds = [server.world(npcs) for _ in range(CORES + 1)]
        while (
            len(addresses := {server.placement.get(each.id): each for each in worlds}) < CORES
            or None in addresses
        ):
            time.sleep(POLL_SECONDS)
        for address in addresses:
            server.wait_for_embedder(address or "")
        together = list(addresses.values())
        (alone,) = (each for each in worlds if each not in together)

        def rate_of(busy: list[BenchWorld]) -> float:
            deeds = workload.deeds(events, npcs, seed=1)
            # By way of another process, the first request finds the world open.
            for world in busy:
                world.post("/clock/advance", by="1s")
            server.wait_until_idle()
            with ThreadPoolExecutor() as pool:
                sending = pool.map(
                    lambda world: world.send_all("events", deeds, "Events", quietly=True), busy
                )
                return len(busy) * events / seconds_for(lambda: list(sending))

        one, both = rate_of([alone]), rate_of(together)
    work = f"Events to {CORES} busy worlds, with {CORES} processes"
    yield Figure(work=work, unit="/s", measured=both, against="to one", reference=one, least=1.5)
