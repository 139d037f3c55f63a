"""Scoring the reading of speech against labelled lines."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Literal

from pydantic import ConfigDict

from townsfolk.actors.fields import Language, Name, Text
from townsfolk.actors.speech.acts import acts_of
from townsfolk.actors.speech.reading import Act
from townsfolk.memory.units import Model
from townsfolk.world import Town
from townsfolk.world.requests import Texts

LINES_IN_A_REQUEST = 64


class LabelledLine(Model):
    model_config = ConfigDict(extra="ignore")

    text: Text
    language: Language
    label: Literal[Act, "none"]
    labelled_by: Name | None = None


class ActScore(Model):
    lines: int
    precision: float
    recall: float
    f1: float


class SpeechScores(Model):
    acts: dict[str, ActScore]
    """By language and label."""
    mean_f1: float | None
    plain_flagged: float | None
    """Share of the `none` lines that were given one of the suite's labels."""


class SpeechReport(SpeechScores):
    suite: str
    labelled_by: tuple[str, ...]
    words_alone: SpeechScores


async def evaluate_speech(
    town: Town, name: str, lines: Sequence[LabelledLine], advance: Callable[[int], None]
) -> SpeechReport:
    read: list[tuple[Act, ...]] = []
    for start in range(0, len(lines), LINES_IN_A_REQUEST):
        texts = tuple(line.text for line in lines[start : start + LINES_IN_A_REQUEST])
        read += (reading.acts for reading in (await town.read(Texts(texts=texts))).items)
        advance(len(texts))
    return SpeechReport(
        **dict(scores(lines, read)),
        suite=name,
        labelled_by=tuple(sorted({line.labelled_by for line in lines if line.labelled_by})),
        words_alone=scores(lines, [acts_of(line.text) for line in lines]),
    )


def scores(lines: Sequence[LabelledLine], read: Sequence[tuple[Act, ...]]) -> SpeechScores:
    pairs, acts = list(zip(lines, read, strict=True)), {}
    for language, label in sorted({(line.language, line.label) for line in lines if line.label != "none"}):
        judged = [(line.label == label, label in found) for line, found in pairs if line.language == language]
        labelled, flagged, right = (sum(each) for each in (*zip(*judged, strict=True), map(all, judged)))
        acts[f"{language} {label}"] = ActScore(
            lines=labelled,
            precision=round(right / flagged, 4) if flagged else 0.0,
            recall=round(right / labelled, 4),
            f1=round(2 * right / (labelled + flagged), 4),
        )
    labels = {line.label for line in lines}
    plain = [not labels.isdisjoint(found) for line, found in pairs if line.label == "none"]
    return SpeechScores(
        acts=acts,
        mean_f1=round(fmean(score.f1 for score in acts.values()), 4) if acts else None,
        plain_flagged=round(fmean(plain), 4) if plain else None,
    )
