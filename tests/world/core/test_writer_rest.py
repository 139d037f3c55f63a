"""When background work may take a world for idle."""

import pytest
import trio
import trio.testing

from support.embedders import WordsEmbedder
from townsfolk.world import Settings, open_town
from townsfolk.world.api.requests import WorldSpec


@pytest.mark.parametrize(
    ("is_a_line", "turn", "gap", "is_a_lull"),
    [
        (False, 0.01, 0.05, True),
        (False, 1, 0.05, False),
        (False, 1, 0.5, True),
        (True, 0.01, 0.05, False),
        (True, 0.01, 0.5, True),
    ],
)
async def test_a_short_gap_after_a_large_request_or_amid_talk_is_no_lull(
    tmp_path, mock_clock, is_a_line, turn, gap, is_a_lull
):
    async def work(step):
        mock_clock.jump(turn)

    async with open_town(Settings(data=tmp_path), WordsEmbedder()) as town:
        await town.put_world("w", WorldSpec())
        writer = town.world("w")._writer
        await writer.submit(work, None, urgent=is_a_line)
        await trio.testing.wait_all_tasks_blocked()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(writer.rested)
            await trio.testing.wait_all_tasks_blocked()
            mock_clock.jump(gap)
            await trio.testing.wait_all_tasks_blocked()
            has_rested = not nursery.child_tasks
            nursery.cancel_scope.cancel()
    assert has_rested == is_a_lull
