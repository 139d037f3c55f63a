"""Structured events: their rate, and how it holds up as the cast and the history grow."""

from collections.abc import Iterator, Sequence
from statistics import median

from townsfolk.tools.benchmarks.targets import workload
from townsfolk.tools.benchmarks.targets.figures import Figure, seconds_for
from townsfolk.tools.benchmarks.targets.floors import bare_event_rate
from townsfolk.tools.benchmarks.targets.rig import BenchWorld, scratch_folder, serving
from townsfolk.tools.benchmarks.targets.sizes import Sizes

GOSSIP_LASTS = "14d"
GROWTH = 10
BYTES_ALONE, BYTES_SEEN = 5676, 28540
"""What each event added to an SQLite store of schema 4, by the same measure."""


def rate_of(world: BenchWorld, events: Sequence[workload.Json], then_wait: str | None = None) -> float:
    seconds = seconds_for(lambda: world.send_all("events", events, "Events"))
    if then_wait:
        seconds += seconds_for(lambda: world.post("/clock/advance", by=then_wait))
    return len(events) / seconds


def events(sizes: Sizes) -> Iterator[Figure]:
    npcs, count = sizes.of(10_000), sizes.of(20_000)
    alone, seen = workload.deeds(count, npcs, seed=1), workload.deeds(count, npcs, seed=2, witnesses=2)
    runs = (
        ("Events with a target alone", alone, None, 0.11, BYTES_ALONE),
        ("With two witnesses, and the gossip drained", seen, GOSSIP_LASTS, 0.016, BYTES_SEEN),
    )
    for work, deeds, wait, least, uncompressed in runs:
        floors = [_floor(alone, npcs)]
        with scratch_folder() as folder, serving(folder, sizes.database) as server:
            world = server.world(npcs)
            server.wait_for_embedder()
            before, rate = server.stored_bytes, rate_of(world, deeds, wait)
            stored = (server.stored_bytes - before) / count
        floor = median([*floors, _floor(alone, npcs), _floor(alone, npcs)])
        yield Figure(
            work=work,
            unit="/s",
            measured=rate,
            against="bare mailbox and commit",
            reference=floor,
            least=least,
        )
        yield Figure(
            work=f"{work}: stored for each",
            unit="B",
            measured=stored,
            against="schema 4 on SQLite",
            reference=uncompressed,
            most=0.333,
        )


def _floor(events: Sequence[workload.Json], npcs: int) -> float:
    with scratch_folder() as folder:
        return bare_event_rate(events, npcs, folder)


def growth(sizes: Sizes) -> Iterator[Figure]:
    npcs, count = sizes.of(1000), sizes.of(10_000)

    def microseconds(cast: int, history: int) -> float:
        with scratch_folder() as folder, serving(folder, sizes.database) as server:
            world = server.world(cast)
            server.wait_for_embedder()
            world.send_all("events", workload.deeds(history, cast, seed=1), "History")
            return 1e6 / rate_of(world, workload.deeds(count, cast, seed=2))

    base = microseconds(npcs, count)
    for work, cost in (
        ("An event, with ten times the NPCs", microseconds(GROWTH * npcs, count)),
        ("An event, with ten times the history", microseconds(npcs, GROWTH * count)),
    ):
        yield Figure(
            work=work,
            unit="µs",
            measured=cost,
            against=f"{npcs:,} NPCs, {count:,} events",
            reference=base,
            most=1.3,
        )
