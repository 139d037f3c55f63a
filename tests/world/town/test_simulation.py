"""The design's promises under faults. `make simulate` runs a thousand seeds."""

import os

import pytest

from support.simulation import MOVES, Simulation

pytestmark = pytest.mark.usefixtures("either_database")

SEEDS = int(os.environ.get("SIMULATION_SEEDS", "4"))


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_a_world_under_faults_stays_the_same_as_its_twin(tmp_path, seed):
    await Simulation(seed, tmp_path).run()


async def test_the_simulation_meets_every_fault(tmp_path):
    happened = set()
    wanted = {*MOVES, "loaded", "failed commit", "lost answer", "crash", "set aside", "broken step"}
    wanted |= {"settled", "deed", "suspicion", "quest", "aside", "exchange", "diary", "stage"}
    for seed in range(-1, -10, -1):
        happened |= {
            name for name, count in (await Simulation(seed, tmp_path / str(seed)).run()).items() if count
        }
        if wanted <= happened:
            break
    assert wanted <= happened
