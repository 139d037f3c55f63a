import json
from importlib.resources import files
from pathlib import Path

import pytest
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from townsfolk.tools.cli import app
from townsfolk.tools.evaluation.command import SHIPPED
from townsfolk.tools.evaluation.labelled_line import LabelledLine
from townsfolk.tools.evaluation.recall import evaluate, methods
from townsfolk.tools.evaluation.speech import scores
from townsfolk.tools.evaluation.suite import History, read_suite
from townsfolk.tools.evaluation.talk import Subjects, Telling, evaluate_subjects, evaluate_tellings
from townsfolk.world import Settings, open_town

HISTORY = {
    "id": "h",
    "language": "en",
    "lines": [
        {"id": 1, "at": "2026-01-01T10:00:00", "speaker": "Ann", "text": "My sister keeps bees."},
        {
            "id": 2,
            "at": "2026-01-02T10:00:00",
            "speaker": "Bo",
            "text": "Bees stung my horse, my dog and my cat.",
        },
        {"id": 3, "at": "2026-01-03T10:00:00", "speaker": "Ann", "text": "I like turnips."},
    ],
    "questions": [
        {"text": "sister bees", "evidence": [2, 3]},
        {"text": "turnips", "evidence": [3]},
        {"text": "dragons", "evidence": []},
    ],
}


async def test_the_figures_are_those_worked_out_by_hand(tmp_path):
    async with open_town(Settings(data=tmp_path), WordsEmbedder()) as town:
        ways = methods(reranker=False, compare=True)
        report = await evaluate(town, "s", [History.model_validate(HISTORY)], ways, lambda done: None)
    assert dict(report.methods["words alone"]) == {
        "queries": 2,
        "recall_at_5": 0.75,
        "recall_at_10": 0.75,
        "precision_at_5": 0.2,
        "mrr": 0.75,
    }
    assert {"all stages", "vectors alone", "without links", "without gate"} < report.methods.keys()
    assert [(miss.query, miss.missed) for miss in report.misses] == [("sister bees", ("3",))]
    assert (report.never_happened, report.quiet) == (1, 1)


async def test_talk_suites_are_scored_by_what_the_npc_says(tmp_path):
    told = {"lines": ["My sister lives in Millbrook."], "question": "Where does my sister live?"}
    tellings = [Telling.model_validate(told | {"answer": each}) for each in ("millbrook", "Oakford")]
    lines = [
        {"text": "Which way is the mill?", "topic": "way"},
        {"text": "Turnips are dear.", "topic": "way"},
        {"text": "Turnips are dear."},
    ]
    subjects = Subjects.model_validate({"topics": {"way": ["Which way is the mill?"]}, "lines": lines})
    async with open_town(Settings(data=tmp_path), WordsEmbedder()) as town:
        answers = await evaluate_tellings(town, "s", tellings, lambda done: None)
        topics = await evaluate_subjects(town, "s", [subjects], lambda done: None)
    assert [(miss.wanted, "Millbrook" in miss.reply) for miss in answers.misses] == [("Oakford", True)]
    assert answers.figures["right (en)"].share == 0.5
    assert {name: each.share for name, each in topics.figures.items()} == {"right (en)": 0.5, "false (en)": 0}


def test_the_shipped_suites_are_sound_and_marked():
    histories = [
        each
        for name in SHIPPED
        for each in read_suite(Path(str(files("townsfolk.tools.evaluation") / "suites" / name))).histories
    ]
    assert {(each.language, each.labelled_by) for each in histories} == {("en", "model"), ("zh", "model")}
    assert not any(each.unknown_evidence for each in histories)
    assert sum(bool(question.evidence) for each in histories for question in each.questions) >= 100


def test_all_stages_beat_words_alone_and_vectors_alone_on_the_shipped_suites():
    result = CliRunner().invoke(app, ["eval", "--json"])
    *recall, held_out, speech = json.loads(result.stdout)["suites"]
    unseen = held_out["unseen"]
    assert held_out["mean_f1"] > held_out["words_alone"]["mean_f1"] and unseen["mean_f1"] > 0.8
    assert unseen["acts"]["en greeting"]["lines"] < held_out["acts"]["en greeting"]["lines"]
    for language in ("en", "zh"):
        assert unseen["measures"][f"{language} distress heard"]["value"] >= 0.95
        assert unseen["measures"][f"{language} plain lines that cost trust"]["value"] <= 0.02
    assert speech["mean_f1"] > max(speech["words_alone"]["mean_f1"], 0.9)
    assert speech["plain_flagged"] <= 0.04
    assert len(recall) == 2
    for suite in recall:
        found = {method: figures["recall_at_10"] for method, figures in suite["methods"].items()}
        assert found["all stages"] >= 0.9
        assert found["all stages"] > max(found["words alone"], found["vectors alone"]) + 0.1
        assert suite["quiet"] >= 0.8 * suite["never_happened"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("{", "suite.jsonl: line 1: This is not JSON"),
        (json.dumps(HISTORY | {"lines": HISTORY["lines"][:1] * 2}), "Two lines have the id '1'"),
        (json.dumps(HISTORY | {"lines": [HISTORY["lines"][0] | {"kind": "gif"}]}), "history h: line 1: "),
    ],
)
def test_a_bad_suite_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "suite.jsonl").write_text(content)
    result = CliRunner().invoke(app, ["eval", str(tmp_path / "suite.jsonl")])
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_the_benchmark_reports_both_modes():
    result = CliRunner().invoke(app, ["bench", "recall", "--made-up", "--lines", "60", "--queries", "5"])
    assert result.exit_code == 0
    assert "human mode" in result.stdout and "verbatim" in result.stdout


def test_speech_is_scored_for_each_language_and_label():
    rows = [
        ("en", "thanks", ["thanks"]),
        ("en", "thanks", []),
        ("en", "none", ["thanks"]),
        ("en", "none", ["question"]),
    ]
    rows += [("zh", "apology", ["apology", "question"])]
    lines = [LabelledLine(text="-", language=language, label=label) for language, label, _ in rows]
    found = scores(lines, [acts for *_, acts in rows])
    assert {act: score.f1 for act, score in found.acts.items()} == {"en thanks": 0.5, "zh apology": 1}
    assert (found.mean_f1, found.plain_flagged) == (0.75, 0.5)
