"""What is particular to PostgreSQL. The store's other tests run on it through `either_database`."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from support import history, postgresql
from support.embedders import WordsEmbedder
from support.game import START, Game
from townsfolk.tools.cli import app
from townsfolk.world import TownsfolkError
from townsfolk.world.town import town

ODD_IDS = ["Zed", "abe", "a-b", "a b", "Émile", "阿安", "100%", "o'hara"]


async def lived(game):
    """With ids that a language's own order would sort otherwise."""
    await game.put("", seed=3, start=START)
    close = {"closeness": 1}
    odd = [{"id": npc, "name": npc, "ties": {to: close for to in ODD_IDS if to != npc}} for npc in ODD_IDS]
    await game.post("/npcs", npcs=history.cast(3) + odd)
    await game.event("rescue", "ann", "Zed", id="odd", audience="everyone")
    for number, event in enumerate(history.events(3, 60)):
        await game.send(event)
        if number == 30:
            await game.put("/saves/middle")
    await game.advance("40d")
    audit = await game.post("/audits", month="2026-03")
    await game.post(f"/audits/{audit['id']}/marks", marks=[{"row": audit["rows"][0]["row"], "right": True}])


async def exported(game):
    """Without the one line that holds the real time."""
    lines = (await game.http.get(f"{game.base}/export")).content.splitlines()
    return [line for line in lines if not line.startswith((b'{"type":"save"', b'{"type":"live"'))]


async def test_one_history_gives_one_world_and_moves_either_way(tmp_path, postgres):
    async with (
        Game.open(tmp_path, WordsEmbedder()) as small,
        Game.open(tmp_path, WordsEmbedder(), database=postgres.url_for(tmp_path)) as shared,
    ):
        for game in (small, shared):
            await lived(game)
        assert await exported(small) == await exported(shared)
        for source, target in ((small, shared), (shared, small)):
            moved = target.other_world("moved")
            file = (await source.http.get(f"{source.base}/export")).content
            (await moved.http.post(f"{moved.base}/restore", content=file)).raise_for_status()
            assert (await exported(moved))[1:] == (await exported(source))[1:]
            assert await moved.state() == await source.state()


async def test_a_command_needs_the_database_to_itself(tmp_path, postgres):
    url = postgres.url_for(tmp_path)
    async with Game.open(tmp_path, WordsEmbedder(), database=url):
        with pytest.raises(TownsfolkError, match="in use by another"):
            async with Game.open(tmp_path, WordsEmbedder(), database=url):
                pass


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("CREATE TABLE recipes (name text)", "other program"),
        ("CREATE TABLE alembic_version AS SELECT '99' AS version_num", "newer"),
        (
            "ALTER DATABASE {name} SET synchronous_commit = off",
            "lose",
        ),
    ],
)
async def test_a_database_that_does_not_fit_is_refused_and_untouched(tmp_path, postgres, statement, cause):
    url = postgres.url_for(tmp_path)
    postgresql.sql(url, statement.format(name=postgresql.sql(url, "SELECT current_database()")[0][0]))
    with pytest.raises(TownsfolkError, match=cause):
        async with Game.open(tmp_path, WordsEmbedder(), database=url):
            pass
    assert postgresql.sql(url, "SELECT to_regclass('worlds')") == [(None,)]


async def test_a_password_stays_out_of_messages(tmp_path, postgres):
    url = postgres.url_of("missing").replace("townsfolk@", "townsfolk:hunter2@") + "&password=hunter2"
    with pytest.raises(TownsfolkError, match='"missing" does not exist') as refusal:
        async with Game.open(tmp_path, WordsEmbedder(), database=url):
            pass
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("path", ["npcs/%00", "events/%00/trace", "npcs/bram/bonds/%00/history"])
async def test_a_nul_in_a_path_is_the_callers_fault(either_database, game, path):
    assert "NUL" in str(await game.refused("GET", f"/{path}", None))


def test_the_commands_move_a_world_in_and_out_and_the_benchmark_keeps_away(tmp_path, postgres, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(app, [str(each) for each in arguments])

    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())
    database, file = ("--database", postgres.url_for(tmp_path)), tmp_path / "w.jsonl"
    assert run("restore", Path(__file__).parents[2] / "fixtures/export-1.jsonl.gz", *database).exit_code == 0
    assert run("export", file, "--world", "w", *database).exit_code == 0
    assert "Restored w" in run("restore", file, "--data", tmp_path / "data").stdout
    assert "only one of" in run("restore", file, "--data", tmp_path, *database).stderr
    assert "worlds of its own" in run("bench", "--only", "idle", *database).stderr
