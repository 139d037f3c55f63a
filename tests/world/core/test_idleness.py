"""The idle cost nothing."""

import pytest
import trio
import trio.testing

from support.embedders import WordsEmbedder
from support.game import Game
from townsfolk.actors.runtime import mailbox


@pytest.fixture
def handled(monkeypatch):
    """The NPC of every message that is handled."""
    npcs, decide = [], mailbox.decide

    def counting(turn, message):
        npcs.append(turn.id)
        decide(turn, message)

    monkeypatch.setattr(mailbox, "decide", counting)
    return npcs


def npc_tasks():
    def below(task):
        return [task.name] + [
            name for nursery in task.child_nurseries for child in nursery.child_tasks for name in below(child)
        ]

    return sorted(name for name in below(trio.lowlevel.current_root_task()) if name.startswith("npc "))


async def test_time_passes_without_visiting_those_with_nothing_due(game, handled):
    await game.post("/npcs", npcs=[{"id": f"idle{number}", "name": "Guard"} for number in range(500)])
    handled.clear()
    await game.event("gift", "ann", "odo")
    await game.advance("3000d")
    assert set(handled) == {"odo"}
    assert len(handled) < 12
    assert game.sql("SELECT count(*) FROM records WHERE shelf = 'timer'") == [(0,)]


async def test_absence_and_decay_need_no_message(game, handled):
    await game.event("help", "ann", "odo", id="e1")
    await game.advance("1h")
    fresh, trust = await game.memory("odo", "e1"), await game.trust("odo")
    handled.clear()
    await game.advance("10d")
    assert await game.trust("odo") == trust - 14
    assert (await game.memory("odo", "e1"))["weight"] < fresh["weight"]
    assert handled == []


async def test_an_npc_is_a_task_while_awake_and_is_put_away_when_idle(tmp_path, mock_clock):
    async with Game.open(tmp_path, WordsEmbedder(), idle_seconds=60) as game:
        await game.found_village()
        mock_clock.jump(40)
        await game.event("steal", "ann", "odo")
        assert npc_tasks() == ["npc bram", "npc mira", "npc odo"]
        mock_clock.jump(30)
        await game.put("/players/cy", name="Cy")
        await trio.testing.wait_all_tasks_blocked()
        assert npc_tasks() == ["npc odo"]
        mock_clock.jump(31)
        await trio.testing.wait_all_tasks_blocked()
        assert npc_tasks() == []
        await game.event("greet", "ann", "odo")
        assert (npc_tasks(), await game.trust("odo")) == (["npc odo"], 12)


async def test_no_more_are_awake_than_the_setting_allows(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder(), max_awake=5) as game:
        await game.put("")
        await game.post("/npcs", npcs=[{"id": f"n{number}", "name": "Guard"} for number in range(40)])
        await game.event("observe", text="Rain.", audience="everyone")
        assert len(npc_tasks()) == 5
        assert len(await game.memories("n39")) == len(await game.memories("n0")) == 1


async def test_waking_reads_neither_the_transcript_nor_other_bonds(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.event("say", "cy", "odo", text="The harvest was good this year.")
        await game.event("farewell", "cy", "odo")
        game.sql("UPDATE records SET body = 'unreadable' WHERE shelf IN ('line', 'bond', 'memory')")
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.event("gift", "ann", "odo")
        assert await game.trust("odo") == 32
        assert (await game.health())["status"] == "ok"


async def test_a_running_clock_that_nobody_reads_is_seldom_stored_and_is_current_when_read(game, mock_clock):
    await game.put("/clock", rate=60)
    ((before,),) = game.sql("SELECT commits FROM worlds")
    for _ in range(25):
        mock_clock.jump(1)
        await trio.testing.wait_all_tasks_blocked(0.002)
    assert game.sql("SELECT commits FROM worlds") == [(before,)]
    assert (await game.get("/npcs/odo")) and game.sql("SELECT commits FROM worlds") == [(before + 1,)]
    assert (await game.get("/clock"))["now"] == "2026-03-02T08:25:00+00:00"
