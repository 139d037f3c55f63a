import json
from contextlib import nullcontext

import pytest
import trio
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game
from support.server import serving
from townsfolk.tools.cli import app
from townsfolk.tools.importers.chats.log_file import read_chat_log
from townsfolk.world.api.errors import Invalid
from townsfolk.world.town import town

CHAT = [
    {"speaker": "阿安", "text": "My sister keeps bees.", "at": "2023-05-08T13:56:00"},
    {"speaker": "Mel/B", "text": "I paint sunrises by the lake."},
    {"speaker": "阿安", "text": "The honey harvest came early.", "at": "2023-06-01T09:00:00"},
]


@pytest.fixture
def importing(tmp_path, monkeypatch):
    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())

    def run(content, *flags, name="chat.jsonl"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else jsonl(content).encode())
        where = [] if "--url" in flags else ["--data", str(tmp_path / "data")]
        return CliRunner().invoke(
            app, ["import", "chat", str(tmp_path / name), "--world", "w", *where, *flags]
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
        ([*CHAT, {"text": "Who?"}], "chat.jsonl: line 4: speaker: This is required"),
        ([CHAT[0] | {"at": "01/02/2024"}], "line 1: '01/02/2024' could be more than one day"),
        (b"Ann: Hello", "chat.jsonl: line 1: This is not JSON"),
        (jsonl(CHAT).encode("gbk"), "Save it as UTF-8"),
        (b"\n", "no lines"),
    ],
)
def test_a_bad_file_names_its_line_and_imports_nothing(tmp_path, importing, content, message):
    result = importing(content)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "data").exists()


def test_a_running_server_takes_it_by_url_and_keeps_its_folder(tmp_path, importing):
    with serving(tmp_path / "data", real_models=True) as (_, http):
        assert "--url" in importing(CHAT).stderr
        assert importing(CHAT, "--url", str(http.base_url)).exit_code == 0
        found = http.post(
            "/v1/worlds/w/npcs/Mel_B/recall", json={"query": "beekeeping", "all": True, "mode": "verbatim"}
        )
        assert found.json()["items"][0]["text"] == "My sister keeps bees."


def transcript(tmp_path, npc):
    async def look():
        async with Game.open(tmp_path / "data", WordsEmbedder()) as game:
            hits = await game.recall(npc, "line 话", mode="verbatim", k=50)
            return sorted((hit["at"][:16], hit["who"], hit["text"]) for hit in hits)

    return trio.run(look)


def test_a_sillytavern_chat_with_every_spelling_of_a_date(tmp_path, importing):
    def said(name, number, date, **more):
        return {"name": name, "is_user": name == "Ann", "mes": f"line {number}", "send_date": date} | more

    result = importing(
        [
            {"user_name": "unused", "character_name": "unused", "chat_metadata": {}},
            said("Flux", 1, "2023-4-21 @20h 02m 47s 124ms", mes="line 1, {{user}}"),
            said("Ann", 2, 1_700_000_000_000),
            said("System", 0, "whenever", is_system=True),
            said("Flux", 3, "2025-05-05@17h37m02s"),
            said("Ann", 4, "May 5, 2025 5:39pm"),
            said("Flux", 5, "2025-05-05T10:00:00.000Z"),
        ]
    )
    assert "NPCs: Flux. Players: Ann." in result.stdout
    assert "which took its time: 1." in result.stdout
    assert transcript(tmp_path, "Flux") == [
        ("2023-04-21T20:02", "Flux", "line 1, Ann"),
        ("2023-11-14T22:13", "Ann", "line 2"),
        ("2025-05-05T17:37", "Flux", "line 3"),
        ("2025-05-05T17:39", "Ann", "line 4"),
        ("2025-05-05T17:39", "Flux", "line 5"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "[2024-03-25 09:05] Ann: line one\n[2024-03-25 21:10] Bram: line two: at 10:30"),
        ("a.txt", "Our chat\r\n\r\n25/03/2024, 09:05 - Ann: line one\r\n25/03/2024, 09:06 - Cy left\r\n"
         "25/03/2024, 21:10 - Bram: line two: at 10:30"),
        ("a.txt", "3/25/24, 9:05\u202fAM - Ann: line one\n3/25/24, 9:10\u202fPM - Bram: line two: at 10:30"),
        ("a.txt", "--- March 25, 2024 ---\n09:05 <Ann> line one\n21:10 <Bram> line two: at 10:30"),
        ("a.md", "**Ann** (25 Mar 2024 09:05): line one\n**Bram** (9:10 pm): line two: at 10:30"),
        ("a.txt", "2024年3月25日 上午9:05 Ann：line one\n2024年3月25日 晚上9:10 Bram：line two: at 10:30"),
        ("a.csv", "\ufeffChat;;;\n\nDATE;Time;Author;Message\n25.03.2024;09:05;Ann;line one\n;;;\n"
         "25.03.2024;21:10;Bram;line two: at 10:30"),
        ("a.json", '[{"Speaker": "Ann", "Text": "line one", "at": "2024/3/25 9:05"},\n'
         '{"speaker": "Bram", "text": "line two: at 10:30", "at": 1711401000}]'),
    ],
)  # fmt: skip
def test_a_chat_reads_alike_however_it_was_saved(tmp_path, importing, name, text):
    assert importing(text.encode(), name=name).exit_code == 0
    assert transcript(tmp_path, "Bram") == [
        ("2024-03-25T09:05", "Ann", "line one"),
        ("2024-03-25T21:10", "Bram", "line two: at 10:30"),
    ]


def test_a_line_without_a_name_carries_on_the_one_above(tmp_path, importing):
    log = "阿安：第一句话\n还有，记住：带绳子\nhttps://example.org\n\n老布：第二句话"
    assert "joined to the line above: 2." in importing(log.encode(), name="a.txt").stdout
    assert recalled(tmp_path, "老布", "绳子")[0][:2] == (
        "阿安",
        "第一句话\n还有，记住：带绳子\nhttps://example.org",
    )


@pytest.mark.parametrize(
    ("text", "message", "flags"),
    [
        (
            "Ann: Hi\nI told him: no\nBram: Hello",
            "line 2: 'I told him' could be",
            "--speaker ann --speaker Bram",
        ),
        ("Title: A walk\nAnn: Hi\nBram: Hello", "line 1: 'Title' could be", "--speaker Ann --speaker Bram"),
        ("01/02/2024 Ann: Hi\n01/03/2024 Bram: Hello", "--dates dmy or --dates mdy", "--dates mdy"),
        ("24/03/25 Ann: Hi\n24/03/25 Bram: Hello", "--dates dmy or --dates ymd", "--dates ymd"),
    ],
)
def test_what_is_unclear_is_asked_and_a_flag_settles_it(importing, text, message, flags):
    assert message in importing(text.encode(), name="a.txt").stderr
    assert "Imported 2 lines" in importing(text.encode(), *flags.split(), name="a.txt").stdout


@pytest.mark.parametrize("at", ["May 5", "yesterday", "31/02/2024", "4532", "May 5, 2025 5pm XYZT"])
def test_a_time_is_never_guessed(importing, at):
    assert "is not a time" in importing([CHAT[0] | {"at": at}, CHAT[1]]).stderr


@pytest.mark.parametrize(
    ("written", "at"),
    [
        ("5/25/25, 5:37 p.m. -", "17:37"),
        ("25.05.2025 17.37 -", "17:37"),
        ("2025-05-25 17:37 UTC", "17:37"),
        ("1748194620", "17:37"),
        ("2025-05-25@17h37m02s", "17:37"),
        ("May 25, 2025 at 5:37 PM", "17:37"),
        ("Sun 25 May 2025 17:37", "17:37"),
        ("2025年5月25日 星期日 17:37", "17:37"),
        ("[2025年5月25日 中午1:10]", "13:10"),
    ],
)
def test_a_time_never_becomes_a_part_of_the_name(tmp_path, importing, written, at):
    log = f"{written} Ann: line one\n{written} Bram (smiling): line two\n"
    assert "NPCs: Bram. Players: Ann." in importing(log.encode(), name="chat.txt").output
    assert transcript(tmp_path, "Bram") == [
        (f"2025-05-25T{at}", "Ann", "line one"),
        (f"2025-05-25T{at}", "Bram", "(smiling) line two"),
    ]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("2025-05-25 17:37 CEST Ann: hi\n2025-05-25 17:38 CEST Bram: yo", "a part of the time"),
        ("[2025年5月5日 晚上12:10] 阿安：你好\n老布：好", "晚上12:10"),
        ("Ann: hi\nBram: I need these\nIron: 3 bars\nAnn: ok", "'Iron' could be a speaker"),
    ],
)
def test_a_doubtful_line_stops_the_import(importing, log, message):
    result = importing(log.encode(), name="chat.txt")
    assert (result.exit_code, message in result.stderr) == (2, True), result.output


def test_a_line_that_was_hidden_from_the_prompt_is_still_speech(tmp_path, importing):
    def hidden(name, mes, **fields):
        return {"name": name, "mes": mes, "is_user": name == "Ann", "is_system": True} | fields

    result = importing(
        [
            hidden("Ann", "My sister keeps bees."),
            hidden("Wren", "Bees, is it?", extra={"api": "openai"}),
            hidden("Note", "Bees matter later.", extra={"type": "comment"}),
            hidden("SillyTavern System", "Type /help for bees."),
        ]
    )
    assert "left out: 2" in result.stdout
    assert {who for who, *_ in recalled(tmp_path, "Wren", "bees")} == {"Ann", "Wren"}


@pytest.mark.parametrize("heading", ["{}: {}-{} 21:15:27", "{}  {}/{} 21:15", "{} {}月{}日 晚上9:15"])
def test_dates_without_a_year_ask_for_one(tmp_path, importing, heading):
    lines = [("青禾", "12", "30", "蜜蜂"), ("阿安", "12", "31", "好"), ("青禾", "01", "02", "蜂蜜甜")]
    chat = "".join(f"{heading.format(*line)}\n{line[3]}\n\n" for line in lines).encode()
    assert "--year" in importing(chat, name="qq.txt").stderr
    assert "Imported 3" in importing(chat, "--year", "2024", name="qq.txt").stdout
    days = [recalled(tmp_path, "阿安", text)[0][2] for text in ("蜜蜂", "蜂蜜甜")]
    assert days == ["2024-12-30", "2025-01-02"]


def test_a_stray_mark_makes_no_third_person_and_a_near_name_is_pointed_out(importing):
    def chat(*names):
        return importing([{"speaker": name, "text": f"Line {n}"} for n, name in enumerate(names)]).stdout

    said = chat("Ann.", "Bram", "Ann", "Bram：", "Ann")
    assert "NPCs: Bram. Players: Ann." in said and "'Ann.' is read as 'Ann'" in said
    assert "'Anm' speaks once, and is read as someone other than 'Ann'" in chat("Ann", "Bram", "Ann", "Anm")


@pytest.mark.parametrize(
    "table",
    [
        "Time,Speaker,Text\n46106.418,Ann,Bees\n46107,Bram,Aye",
        "Time;Speaker;Text\n46106,418;Ann;Bees\n46107;Bram;Aye",
        "Date,Time,Speaker,Text\n46106,0.418,Ann,Bees\n46107,09:00,Bram,Aye",
    ],
)
def test_a_spreadsheets_serial_dates_are_read(tmp_path, table):
    (tmp_path / "chat.csv").write_text(table)
    first, second = read_chat_log(tmp_path / "chat.csv").lines
    assert (str(first.at), second.at.day) == ("2026-03-25 10:01:55", 26)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann: 7/5 19:00\nBram: No\nAnn: 2026-07-12 19:00\nBram: Fine", ["Ann", "Bram"] * 2),
        (
            "Ann 2026-03-02 09:00\nWhen?\nBram 2026-03-02 09:01\nHow about 3/5 19:00",
            ["Ann 03-02", "Bram 03-02"],
        ),
        (
            "青禾 2026-03-02 09:00\n通知\n时间：3月5日 19:00\n阿明 2026-03-02 09:01\n好",
            ["青禾 03-02", "阿明 03-02"],
        ),
        ("青禾: 07-05 21:15:27\n你好\n阿明: 21:16:00\n在吗", ["青禾 07-05", "阿明 07-05"]),
        ("青禾 星期六 21:15\n你好\n阿明 星期六 21:16\n在吗\n" * 2, ["青禾", "阿明"] * 2),
        ("Ann  Jul 5, 21:15\nHi\nBram  Aug 6, 21:16\nAye", ["Ann 07-05", "Bram 08-06"]),
        ("Time,Speaker,Text\n12/07 09:00,Ann,Hi\n13/07 09:00,Bram,Aye", ["Ann 07-12", "Bram 07-13"]),
        ("Time,Speaker,Text\n05/07 09:00,Ann,Hi\n06/07 09:00,Bram,Aye", "--dates dmy or mdy"),
    ],
    ids=range(8),
)
def test_a_time_that_was_said_is_no_heading_and_a_day_is_no_name(tmp_path, text, expected):
    (file := tmp_path / "chat.txt").write_text(text, "utf-8")
    with pytest.raises(Invalid, match=expected) if isinstance(expected, str) else nullcontext():
        lines = read_chat_log(file, year=2025).lines
        assert [f"{each.speaker} {each.at:%m-%d}" if each.at else each.speaker for each in lines] == expected


def test_a_fraction_of_a_day_is_no_time_with_a_dot(tmp_path):
    (file := tmp_path / "chat.csv").write_text("Date,Time,Speaker,Text\n46106,0.25,Ann,Hi\n46107,0,Bram,Aye")
    assert [each.at.hour for each in read_chat_log(file).lines] == [6, 0]


def test_a_time_that_stays_in_the_words_is_pointed_out(importing):
    chat = "青禾: 07-05 21:15:27 你好\n阿明: 07-05 21:16:00 在吗".encode()
    assert "kept as words and dates nothing: 2" in importing(chat, name="qq.txt").stdout
