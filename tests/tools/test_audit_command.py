import csv
import io
import json

import pytest
import trio
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game
from townsfolk.tools.cli import app
from townsfolk.world.town import town


@pytest.fixture
def audit(tmp_path, monkeypatch):
    async def live():
        async with Game.open(tmp_path / "data", WordsEmbedder()) as game:
            await game.found_village()
            await game.event("rescue", "ann", "odo", text="把{target}从雪崩里救了出来")
            await game.event("promise", "cy", "odo")
            await game.send(*[{"kind": "say", "actor": "cy", "target": "odo", "text": "[bold]Hi\x1b[2J"}] * 2)
            await game.advance("40d")

    trio.run(live)
    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())
    monkeypatch.chdir(tmp_path)
    return lambda *flags, **options: CliRunner().invoke(
        app, ["audit", "--world", "w", "--data", "data", *flags], **options
    )


def marked(tmp_path, marks, delimiter=",", encoding="utf-8-sig", above=""):
    rows = list(csv.reader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
    for row, mark in zip(rows[1:], marks, strict=True):
        row[0] = mark
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    (tmp_path / "a.csv").write_bytes((above + text.getvalue()).encode(encoding, errors="replace"))


def test_it_reports_to_the_terminal_and_to_files(audit, tmp_path):
    result = audit("--month", "2026-03", "--csv", "a.csv", "--html", "a.html")
    assert result.exit_code == 0
    assert all(part in result.stdout for part in ("Ann把Odo从雪崩里救了出来", "Overdue promise", "[bold]Hi"))
    assert "\x1b" not in result.stdout
    assert "雪崩" in (tmp_path / "a.csv").read_text("utf-8-sig")
    assert "雪崩" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("marks", "saved_as"),
    [
        (["right", "wrong", "right", ""], {}),
        (["对", "错", " Right ", " "], {"delimiter": ";", "above": "March;;\r\n\r\n"}),
        (["TRUE", "0", "y", ""], {"delimiter": "\t", "encoding": "gbk"}),
    ],
)
def test_marks_are_read_back_however_the_csv_was_saved(audit, tmp_path, marks, saved_as):
    audit("--month", "2026-03", "--csv", "a.csv")
    marked(tmp_path, marks, **saved_as)
    quality = json.loads(audit("--marks", "a.csv", "--json").stdout)["quality"]
    assert (quality["precision"]["value"], quality["recall"]["value"], quality["recall"]["marks"]) == (
        0.5,
        1.0,
        3,
    )


@pytest.mark.parametrize(
    ("marks", "saved_as", "message"),
    [
        (["right", "x", "", ""], {}, "row 3: the mark 'x' is unclear"),
        (["对", "", "", ""], {"encoding": "gbk"}, "CSV UTF-8"),
        (["", "", "", ""], {}, "has no marks"),
    ],
)
def test_unclear_marks_store_nothing(audit, tmp_path, marks, saved_as, message):
    audit("--csv", "a.csv")
    marked(tmp_path, marks, **saved_as)
    result = audit("--marks", "a.csv")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert json.loads(audit("--json").stdout)["history"] == []


def test_a_marked_csv_is_not_overwritten(audit, tmp_path):
    audit("--csv", "a.csv")
    marked(tmp_path, ["right"] * 4)
    assert "would be lost" in audit("--csv", "a.csv").stderr
    assert audit("--csv", "a.csv", "--marks", "a.csv").exit_code == 0


def test_thresholds_set_the_exit_status(audit):
    assert [audit("--max-flags", limit).exit_code for limit in ("1", "0")] == [0, 1]
    assert "precision is unknown" in audit("--min-precision", "0.5").stderr
    audit("--review", input="r\n?\nw\nr\nq\n")
    assert [audit("--min-precision", least).exit_code for least in ("0.5", "0.51")] == [0, 1]
    assert audit("--min-recall", "1").exit_code == 0


def test_bad_input_exits_2_and_creates_no_store(audit, tmp_path):
    assert [
        audit(*flags).exit_code
        for flags in (["--month", "03/2026"], ["--from", "2026-03-01"], ["--npc", "x"])
    ] == [2, 2, 2]
    assert "no store" in audit("--data", "typo").stderr
    assert not (tmp_path / "typo").exists()
