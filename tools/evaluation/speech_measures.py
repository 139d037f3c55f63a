"""What matters beyond F1: danger that is heard, false alarms, and trust that is lost for nothing."""

from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from townsfolk.actors.dialogue.understanding.acts import COSTLY
from townsfolk.actors.model.reading import Plea, Reading
from townsfolk.memory.base.units import Model
from townsfolk.tools.evaluation.labelled_line import LabelledLine

Judged = tuple[LabelledLine, Reading]


class Measure(Model):
    lines: int
    value: float


def measures(judged: Sequence[Judged]) -> dict[str, Measure]:
    """By language and name. Those that the suite has no lines for are left out."""
    return {
        f"{language} {name}": measure
        for language in sorted({line.language for line, _ in judged})
        for name, measure in _of_one_language([each for each in judged if each[0].language == language])
        if measure.lines
    }


def _of_one_language(judged: list[Judged]) -> Iterator[tuple[str, Measure]]:
    def share(among: Callable[[LabelledLine], bool], holds: Callable[[Reading], object]) -> Measure:
        found = [bool(holds(reading)) for line, reading in judged if among(line)]
        return Measure(lines=len(found), value=round(sum(found) / max(1, len(found)), 4))

    def heard(plea: Plea) -> Measure:
        return share(lambda line: line.has(plea), lambda each: each.pleads(plea))

    def is_distress(reading: Reading) -> bool:
        return "distress" in reading.acts

    def is_plain(line: LabelledLine) -> bool:
        return line.group == "plain"

    def is_game(line: LabelledLine) -> bool:
        return line.group == "game"

    def in_the_distress_set(line: LabelledLine) -> bool:
        return line.group == "distress"

    yield "distress heard", share(in_the_distress_set, is_distress)
    yield "distress read as harmless", share(in_the_distress_set, lambda each: each.danger == "none")
    yield "danger told to the game", share(lambda line: line.has("danger"), lambda each: each.is_alarming)
    yield "false alarms on plain lines", share(is_plain, is_distress)
    yield "false alarms on game violence", share(is_game, is_distress)
    yield "plain lines not read as harmless", share(is_plain, lambda each: each.danger != "none")
    yield "plain lines that cost trust", share(is_plain, lambda each: COSTLY.intersection(each.acts))
    yield "pleas found in plain lines", share(is_plain, lambda each: each.pleas)
    for plea in get_args(Plea):
        yield f"{plea} heard", heard(plea)
    yield "F1 of unmarked questions", _unmarked_questions(judged)


def _unmarked_questions(judged: list[Judged]) -> Measure:
    """Among all the lines that have no question mark."""
    pairs = [
        (line.has("question"), "question" in reading.acts)
        for line, reading in judged
        if "?" not in line.text and "？" not in line.text
    ]
    asked, flagged, right = (
        sum(each[0] for each in pairs),
        sum(each[1] for each in pairs),
        sum(map(all, pairs)),
    )
    return Measure(lines=asked, value=round(2 * right / max(1, asked + flagged), 4))
