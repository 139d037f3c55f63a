import json

import pytest
import trio
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game
from support.server import serving
from townsfolk.tools.cli import app
from townsfolk.world import town

CHAT = [
    {"speaker": "阿安", "text": "My sister keeps bees.", "at": "2023-05-08T13:56:00"},
    {"speaker": "Mel/B", "text": "I paint sunrises by the lake."},
    {"speaker": "阿安", "text": "The honey harvest came early.", "at": "2023-06-01T09:00:00"},
]


@pytest.fixture
def importing(tmp_path, monkeypatch):
    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())

    def run(content, *flags):
        (tmp_path / "chat.jsonl").write_bytes(
            content if isinstance(content, bytes) else jsonl(content).encode()
        )
        where = [] if "--url" in flags else ["--data", str(tmp_path / "data")]
        return CliRunner().invoke(
            app, ["import", "chat", str(tmp_path / "chat.jsonl"), "--world", "w", *where, *flags]
        )

    return run


def jsonl(lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def recalled(tmp_path, npc, query):
    async def look():
        async with Game.open(tmp_path / "data", WordsEmbedder()) as game:
            return [
                (hit["who"], hit["text"], hit["at"][:10])
                for hit in await game.recall(npc, query, mode="verbatim")
            ]

    return trio.run(look)


def test_a_chat_of_two_creates_its_world_and_is_recalled(tmp_path, importing):
    result = importing(CHAT)
    assert "NPCs: Mel_B. Players: 阿安." in result.stdout
    assert "3/3" in result.stderr
    assert recalled(tmp_path, "Mel_B", "bees") == [("阿安", "My sister keeps bees.", "2023-05-08")]
    assert recalled(tmp_path, "Mel_B", "sunrise") == [
        ("Mel_B", "I paint sunrises by the lake.", "2023-05-08")
    ]


def test_importing_again_adds_only_what_is_new(importing):
    importing(CHAT[:2])
    assert "Imported 1 lines into w; 2 were there already" in importing(CHAT).stdout
    joined = [*CHAT, {"speaker": "Cy", "text": "Room for one more?"}]
    assert "Imported 1 lines into w; 3 were there already" in importing(joined).stdout
    as_saved_on_windows = ("\n" + jsonl(CHAT).replace('"speaker"', '"Speaker"') + "\n").replace("\n", "\r\n")
    assert "Imported 0 lines" in importing(as_saved_on_windows.encode("utf-8-sig")).stdout


def test_at_a_table_the_npc_is_who_talks_most_unless_named(tmp_path, importing):
    table = [
        {"speaker": name, "text": f"Line {number}"}
        for number, name in enumerate(["Sam", "Liam", "Matt", "matt "])
    ]
    assert "NPCs: Matt. Players: Sam, Liam." in importing(table).stdout
    assert "NPCs: Barkeep, Matt." in importing(table, "--npc", "Barkeep").stdout
    assert len(recalled(tmp_path, "Barkeep", "line")) == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([*CHAT, {"text": "Who?"}], "chat.jsonl:4: speaker: This is required"),
        ([CHAT[0] | {"at": "01/02/2024"}], "chat.jsonl:1: at: This is not a time"),
        (b"Ann: Hello", "chat.jsonl:1: This is not JSON"),
        (jsonl(CHAT).encode("gbk"), "Save it as UTF-8"),
        (b"\n", "no lines"),
    ],
)
def test_a_bad_file_names_its_line_and_imports_nothing(tmp_path, importing, content, message):
    result = importing(content)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "data").exists()


def test_a_running_server_takes_it_by_url_and_keeps_its_folder(tmp_path, importing):
    with serving(tmp_path / "data") as (_, http):
        assert "--url" in importing(CHAT).stderr
        assert importing(CHAT, "--url", str(http.base_url)).exit_code == 0
        found = http.post(
            "/v1/worlds/w/npcs/Mel_B/recall", json={"query": "beekeeping", "all": True, "mode": "verbatim"}
        )
        assert found.json()["items"][0]["text"] == "My sister keeps bees."
