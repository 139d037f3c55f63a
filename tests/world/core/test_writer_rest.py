"""When background work may take a world for idle."""

import pytest
import trio
import trio.testing

from support.embedders import WordsEmbedder
from townsfolk.world import Settings, open_town
from townsfolk.world.api.requests import WorldSpec
from townsfolk.world.search.backlog import LULL_SECONDS


@pytest.mark.parametrize(("turn", "gap", "is_a_lull"), [(0.01, 0.05, True), (1, 0.05, False), (1, 0.5, True)])
async def test_the_gap_between_two_large_requests_is_no_lull(tmp_path, mock_clock, turn, gap, is_a_lull):
    async def work(step):
        mock_clock.jump(turn)

    async with open_town(Settings(data=tmp_path), WordsEmbedder()) as town:
        await town.put_world("w", WorldSpec())
        writer = town.world("w")._writer
        await writer.submit(work, None)
        await trio.testing.wait_all_tasks_blocked()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(writer.rested, LULL_SECONDS)
            await trio.testing.wait_all_tasks_blocked()
            mock_clock.jump(gap)
            await trio.testing.wait_all_tasks_blocked()
            has_rested = not nursery.child_tasks
            nursery.cancel_scope.cancel()
    assert has_rested == is_a_lull
