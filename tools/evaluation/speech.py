"""Scoring the reading of speech against labelled lines."""

from collections.abc import Callable, Sequence
from statistics import fmean

from pydantic import Field

from townsfolk.actors.dialogue.understanding.reader import by_words_alone
from townsfolk.actors.model.reading import Act, Reading
from townsfolk.memory.base.units import Model
from townsfolk.tools.evaluation.labelled_line import LabelledLine
from townsfolk.tools.evaluation.speech_measures import Measure, measures
from townsfolk.tools.training.examples import shipped_examples
from townsfolk.world import Town
from townsfolk.world.api.requests import Texts

LINES_IN_A_REQUEST = 64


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
    measures: dict[str, Measure] = Field(default_factory=dict)


class SpeechReport(SpeechScores):
    suite: str
    labelled_by: tuple[str, ...]
    words_alone: SpeechScores
    seen_lines: int
    """Those that are also among the reader's examples, as a plain "hello" is bound to be."""
    unseen: SpeechScores
    """Without them."""


async def evaluate_speech(
    town: Town, name: str, lines: Sequence[LabelledLine], advance: Callable[[int], None]
) -> SpeechReport:
    read: list[Reading] = []
    for start in range(0, len(lines), LINES_IN_A_REQUEST):
        texts = tuple(line.text for line in lines[start : start + LINES_IN_A_REQUEST])
        read += (await town.read(Texts(texts=texts))).items
        advance(len(texts))
    examples = {_bare(each.text) for each in shipped_examples()}
    unseen = [place for place, line in enumerate(lines) if _bare(line.text) not in examples]
    return SpeechReport(
        **dict(_measured(lines, read)),
        suite=name,
        labelled_by=tuple(sorted({line.labelled_by for line in lines if line.labelled_by})),
        words_alone=_measured(lines, [by_words_alone(line.text) for line in lines]),
        seen_lines=len(lines) - len(unseen),
        unseen=_measured([lines[place] for place in unseen], [read[place] for place in unseen]),
    )


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _measured(lines: Sequence[LabelledLine], read: Sequence[Reading]) -> SpeechScores:
    by_act = scores(lines, [each.acts for each in read])
    return by_act.model_copy(update={"measures": measures(list(zip(lines, read, strict=True)))})


def scores(lines: Sequence[LabelledLine], read: Sequence[tuple[Act, ...]]) -> SpeechScores:
    pairs, acts = list(zip(lines, read, strict=True)), {}
    for language, label in sorted({(line.language, line.label) for line in lines if line.label != "none"}):
        judged = [(line.has(label), label in found) for line, found in pairs if line.language == language]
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
