"""A world's own examples of speech, and the readers of other embedders."""

import io
import json
from contextlib import nullcontext

import pytest
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game
from townsfolk.tools.cli import app
from townsfolk.tools.replay import replayed

SLANG = [
    {"text": "You are such a grockle.", "labels": ["insult"]},
    {"text": "What a grockle you are!", "labels": ["insult"]},
    {"text": "May your roots run deep.", "labels": ["farewell"]},
]


async def acts(game, *texts):
    return [each["acts"] for each in (await game.post("/read", texts=texts))["items"]]


async def test_examples_count_at_once_for_lines_like_them_and_in_their_world_alone(real_game):
    game, other = real_game, real_game.other_world("other")
    await other.found_village()
    lines = ("may your roots run deep, friend", "Odo, you grockle", "Carrots have long roots.", "Thank you!")
    before = await acts(game, *lines)
    assert "farewell" not in before[0]
    assert await game.post("/examples", examples=SLANG) == {"added": 3, "changed": 0, "same": 0}
    assert await acts(game, *lines) == [["farewell"], ["insult"], [], ["thanks"]]
    assert await acts(other, *lines) == before
    assert (await game.talk("odo", lines[0]))["reasons"][0]["code"] == "farewell"
    for example in await game.everything("/examples"):
        (await game.http.delete(f"{game.base}/examples/{example['id']}")).raise_for_status()
    assert await acts(game, *lines) == before


async def test_an_example_can_teach_an_act_away_and_danger_in_but_no_certain_danger_away(real_game):
    texts = {
        "Eat dirt, mudface!": ["greeting"],
        "I want to kill myself.": [],
        "I'm walking into the mist.": ["danger"],
    }
    await real_game.post(
        "/examples", examples=[{"text": text, "labels": each} for text, each in texts.items()]
    )
    assert await acts(real_game, *texts) == [["greeting"], ["distress"], ["distress"]]


async def test_they_outlast_a_restart_and_are_replayed(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.post("/examples", examples=SLANG)
        await game.talk("odo", SLANG[0]["text"])
        await game.http.delete(f"{game.base}/examples/{(await game.everything('/examples'))[0]['id']}")
        kept = await game.everything("/examples")
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        assert await acts(game, *(each["text"] for each in kept)) == [each["labels"] for each in kept]
        export = io.BytesIO((await game.http.get(f"{game.base}/export")).content)
    outcome = await replayed(
        export, io.BytesIO(), None, lambda _: nullcontext(lambda _: None), WordsEmbedder()
    )
    assert outcome.differences == []


async def test_bad_examples_are_refused_whole(game):
    faults = await game.refused(
        "POST", "/examples", {"examples": [SLANG[0], {"text": "Hi", "labels": ["greting"]}]}
    )
    assert "greeting" in faults["examples[1].labels[0]"]
    await game.post(
        "/examples", examples=[{"text": f"line {number}", "labels": []} for number in range(1999)]
    )
    assert "2000" in (await game.refused("POST", "/examples", {"examples": SLANG}, 409))["examples"]
    assert len(await game.everything("/examples")) == 1999


async def test_no_example_is_embedded_for_the_first_line(game):
    await game.talk("odo", "Hello")
    assert set(game.embedder.embedded) == {"Hello"}


@pytest.mark.parametrize(
    "content",
    [
        'Text,Labels\n"Well met, wanderer",Greeting\nThe tide is out,\n',
        "\ufeff台词;标签\r\nWell met, wanderer;greeting\r\nThe tide is out;none\r\n",
        json.dumps(
            [
                {"text": "Well met, wanderer", "labels": ["greeting"]},
                {"text": "The tide is out", "labels": []},
            ]
        ),
        '{"text": "Well met, wanderer", "label": "greeting"}\n{"text": "The tide is out", "label": "none"}\n',
    ],
)
def test_a_file_is_imported_once(tmp_path, content):
    def imported(text):
        (tmp_path / "lines.txt").write_text(text, "utf-8", newline="")
        arguments = [
            "import",
            "examples",
            str(tmp_path / "lines.txt"),
            "--world",
            "w",
            "--data",
            str(tmp_path),
        ]
        return CliRunner().invoke(app, arguments).output

    assert "2 added" in imported(content)
    assert "0 added, 0 changed, 2 there" in imported(
        "text\tlabels\nWell met, wanderer\tgreeting\nThe tide is out\t-\n"
    )
    assert "line 3" in imported("Text,Labels\nHi,greeting\nhi,farewell\n")
