"""Every command that opens a folder's store also opens PostgreSQL."""

from typer.main import get_command
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from townsfolk.tools.cli import app
from townsfolk.world.town import town


def commands(group):
    for name, command in group.commands.items():
        yield from commands(command) if hasattr(command, "commands") else [(name, command)]


def test_where_there_is_url_there_is_database():
    flags = {name: {each.name for each in command.params} for name, command in commands(get_command(app))}
    assert {"audit", "ties"} <= flags.keys()
    assert [name for name, some in flags.items() if {"url", "data"} <= some and "database" not in some] == []


def test_a_world_in_postgresql_is_imported_talked_to_audited_and_replayed(tmp_path, postgres, monkeypatch):
    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chat.txt").write_text("2026-03-02 09:00 Ann: Bees!\n2026-03-02 09:01 Bram: Aye.\n")

    def run(command, **options):
        result = CliRunner().invoke(
            app, [*command.split(), "--database", postgres.url_for(tmp_path)], **options
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    assert "Imported 2" in run("import chat chat.txt --world w")
    assert "Bram" in run("chat Bram --world w", input="What is your name?\n")
    assert "2026-03" in run("audit --world w")
    assert "no reindex is running" in run("reindex --stop")
    run("export w.gz --world w")
    assert "Kept as again" in run("replay w.gz --world again")
    assert not (tmp_path / "townsfolk-data/townsfolk.db").exists()
