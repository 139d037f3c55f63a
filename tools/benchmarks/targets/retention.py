"""Whether a store stops growing under steady play, once its world sets limits."""

import time
from collections.abc import Iterator

from townsfolk.tools.benchmarks.targets import workload
from townsfolk.tools.benchmarks.targets.figures import Figure
from townsfolk.tools.benchmarks.targets.rig import scratch_folder, serving
from townsfolk.tools.benchmarks.targets.sizes import Sizes
from townsfolk.tools.terminal import progress_bar

NPCS = 10
REGULARS = 10
DEEDS_A_DAY = 100
LINES_A_DAY = 10
WEIGHTY_SHARE = 0.002
"""A fight, a rescue or the like every five days. These leave long-term memory, which is never pruned."""
LIMITS = {"journal": "30d", "feed": "7d", "transcript": "60d", "bond_changes": 50}
SETTLING_SECONDS = 3


def retention(sizes: Sizes) -> Iterator[Figure]:
    days, stored = sizes.of(300), []
    lines = iter(workload.distinct_lines(2 * days * LINES_A_DAY, seed=1))
    # All these days pass within the usual grace.
    with scratch_folder() as folder, serving(folder, sizes.database, prune_after_seconds=0) as server:
        world = server.world(NPCS, rules={"retention": LIMITS})
        with progress_bar("Days", 2 * days, log=True) as advance:
            for day in range(1, 2 * days + 1):
                deeds = workload.deeds(DEEDS_A_DAY, NPCS, seed=day, weighty=WEIGHTY_SHARE, players=REGULARS)
                said = [
                    deed | {"id": f"said-{deed['id']}", "kind": "say", "text": next(lines)}
                    for deed in deeds[:LINES_A_DAY]
                ]
                world.post("/events", events=deeds + said)
                world.post("/clock/advance", by="1d")
                advance(1)
                if day % days == 0:
                    time.sleep(SETTLING_SECONDS * min(1, sizes.scale))
                    stored.append(server.stored_bytes / 2**20)
    work = f"A store after {2 * days} days of steady play, with retention"
    yield Figure(
        work=work, unit="MiB", measured=stored[1], against=f"{days} days", reference=stored[0], most=1.3
    )
