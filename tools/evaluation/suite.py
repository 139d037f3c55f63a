"""Reading suites. One for recall has histories, each with questions and the lines that answer them."""

from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from townsfolk.actors.model.definition import RuleOverrides
from townsfolk.actors.model.fields import Id, Language, Name, Text, check_distinct
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.memories import SPEECH
from townsfolk.tools.evaluation.labelled_line import LabelledLine
from townsfolk.tools.evaluation.talk import Subjects, Telling
from townsfolk.tools.importers.files import json_lines_in, within
from townsfolk.tools.text_files import text_of
from townsfolk.world.api.errors import Invalid, suggestion
from townsfolk.world.api.faults import convert_each, parse
from townsfolk.world.api.requests import Time

EXAMPLE = '{"id": "h1", "language": "en", "lines": [...], "questions": [...]}'

Label = Annotated[Id, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
"""An id, which a spreadsheet or a script may well have written as a number."""


class SuiteLine(Model):
    id: Label
    at: Time
    speaker: Name | None = None
    """Of a deed, who did it."""
    text: Text
    kind: Id = SPEECH
    target: Name | None = None
    place: Name | None = None
    object: Name | None = None
    cause: Label | None = None


class SuiteQuestion(Model):
    text: Text
    evidence: tuple[Label, ...]
    """Empty for a question about something that never happened."""
    kind: Name | None = None


class History(Model):
    id: Label
    language: Language = "en"
    labelled_by: Name | None = None
    npc: Name | None = None
    """By default the second speaker."""
    now: Time | None = None
    """When the questions are asked; by default at the last line."""
    rules: RuleOverrides | None = None
    lines: Annotated[tuple[SuiteLine, ...], Field(min_length=1)]
    questions: tuple[SuiteQuestion, ...]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        check_distinct((line.id for line in self.lines), "lines")
        people = {name for line in self.lines for name in (line.speaker, line.target) if name}
        if self.npc and self.npc not in people and (near := suggestion(self.npc, people)):
            raise ValueError(f"The `npc` {self.npc!r} is in no line.{near}")
        if self.now and self.now.replace(tzinfo=None) < self.lines[-1].at.replace(tzinfo=None):
            raise ValueError("`now` is before the last line. Give a later time, or leave it out.")
        if not self.questions:
            raise ValueError("It has no questions. Add some.")
        return self

    @property
    def unknown_evidence(self) -> set[str]:
        return {each for question in self.questions for each in question.evidence} - {
            line.id for line in self.lines
        }


class Suite(NamedTuple):
    """Only one of these has any rows."""

    histories: list[History]
    lines: list[LabelledLine]
    tellings: list[Telling]
    subjects: list[Subjects]


_KIND_WITH: dict[str, type[Model]] = {"label": LabelledLine, "question": Telling, "topics": Subjects}
_CALLED = ("histories", "labelled lines", "things told", "subjects")


def read_suite(path: Path) -> Suite:
    """A row's kind is told by its fields."""

    def convert(row: object) -> Model:
        if not isinstance(row, dict):
            raise Invalid(f"This is not an object. Write one a line, like {EXAMPLE}.")
        fields = {name.strip().lower(): value for name, value in row.items()}
        return parse(next((kind for name, kind in _KIND_WITH.items() if name in fields), History), fields)

    text = text_of(path)
    with within(path):
        rows = convert_each(json_lines_in(text), convert)
    suite = Suite(
        [row for row in rows if isinstance(row, History)],
        [row for row in rows if isinstance(row, LabelledLine)],
        [row for row in rows if isinstance(row, Telling)],
        [row for row in rows if isinstance(row, Subjects)],
    )
    if not rows:
        raise Invalid(f"{path} is empty. Write one row a line. A history to recall from is like {EXAMPLE}.")
    if len(held := [called for called, some in zip(_CALLED, suite, strict=True) if some]) > 1:
        raise Invalid(f"{path} holds both {held[0]} and {held[1]}. Put them in two files.")
    return suite
