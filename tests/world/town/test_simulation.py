"""The design's promises under faults. `make simulate` runs a thousand seeds."""

import os

import pytest

from support.simulation import MOVES, Simulation

pytestmark = pytest.mark.usefixtures("either_database")

SEEDS = int(os.environ.get("SIMULATION_SEEDS", "4"))
TOUR_SEED = -2
ONCE_FAILED = (772,)
"""A question to a group, in one request with the line that answers it."""


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), *ONCE_FAILED}))
async def test_a_world_under_faults_stays_the_same_as_its_twin(tmp_path, seed):
    await Simulation(seed, tmp_path).run()


async def test_a_tour_of_every_move_meets_every_fault_and_every_sort_of_doing(tmp_path):
    wanted = {"loaded", "failed commit", "lost answer", "crash", "set aside", "broken step", "settled"}
    wanted |= {"deed", "suspicion", "quest", "aside", "exchange", "diary", "stage"}
    happened = await Simulation(TOUR_SEED, tmp_path).run(["rare_events", "events", "advance", *MOVES])
    assert {name for name in wanted if not happened[name]} == set()
