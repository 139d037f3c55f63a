"""The shipped examples, and the variants of them that teach the reader lines as they are really typed."""

import csv
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from random import Random

from townsfolk.actors.model.reading import LABELS, OUTPUTS
from townsfolk.memory.base.sentences import pieces_of
from townsfolk.memory.base.words import is_chinese

HELD_BACK_ONE_IN = 8
NEIGHBOURS = 6
"""Examples that stand together are often twins, so they are held back together."""
JOINED_SHARE = 0.15
UNPUNCTUATED_SHARE = 0.5
MOST_JOINED = 4
SHORT_BYTES = 12
"""Two or three words, or four Chinese characters."""

_ADDING_UP = frozenset(LABELS[: LABELS.index("joy")]) | {"grave", "tragedy"}
"""What a line keeps when it is joined to another. The feeling of the whole is unknown."""


@dataclass(frozen=True, slots=True)
class TrainingExample:
    text: str
    labels: frozenset[str]
    judged: frozenset[str]
    """The outputs that its writer labelled it for, whether they hold or not."""
    is_held_back: bool


def shipped_examples() -> list[TrainingExample]:
    examples = []
    for file in sorted(files(__package__).joinpath("examples").iterdir(), key=lambda each: each.name):
        rows = csv.DictReader(file.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        for number, row in enumerate(rows):
            group = row.get("subject") or f"{file.name}/{number // NEIGHBOURS}"
            labels, judged = _labels_of(row)
            if not labels <= judged <= set(OUTPUTS):
                raise ValueError(f"{file.name}, line {number + 2}: this has a label that is not known.")
            is_held_back = zlib.crc32(group.encode()) % HELD_BACK_ONE_IN == 0
            examples.append(TrainingExample(row["text"], labels, judged, is_held_back))
    return examples


def _labels_of(row: dict[str, str]) -> tuple[frozenset[str], frozenset[str]]:
    if "labels" in row:
        return frozenset(row["labels"].split()), frozenset(LABELS)
    taken = [] if row["side"] == "neutral" else [f"{row['side']} {row['kind']}"]
    return frozenset(taken), frozenset(f"{side} {row['kind']}" for side in ("for", "against"))


def variants_of(examples: Sequence[TrainingExample], random: Random) -> Iterator[TrainingExample]:
    """Of those that are not held back: questions without their mark, short lines with another ending, and
    several lines run together."""
    lines = [each for each in examples if not each.is_held_back and "question" in each.judged]
    for line in lines:
        bare = line.text.rstrip("?？")
        is_still_asked = bare != line.text and len(bare.split() if not is_chinese(bare) else bare) > 3
        if is_still_asked and random.random() < UNPUNCTUATED_SHARE:
            yield replace(line, text=bare.lower().replace("'", ""))
        yield from _with_other_endings(line)
    for language in (False, True):
        alike = [each for each in lines if is_chinese(each.text) == language]
        plain = [each for each in alike if not each.labels & _ADDING_UP]
        for line in random.sample(alike, int(JOINED_SHARE * len(alike))):
            parts = [line, random.choice(alike), *random.sample(plain, MOST_JOINED)]
            yield from _joined(parts[: random.randint(2, MOST_JOINED)], random)


def _with_other_endings(line: TrainingExample) -> Iterator[TrainingExample]:
    """The shortest lines are those that players type most, and each is listed only once."""
    bare = line.text.rstrip(".!。！")
    if bare[-1:].isalnum() and len(bare.encode()) <= SHORT_BYTES:
        for ending in ("", "。", "！") if is_chinese(bare) else ("", ".", "!"):
            if bare + ending != line.text:
                yield replace(line, text=bare + ending)


def _joined(parts: list[TrainingExample], random: Random) -> Iterator[TrainingExample]:
    random.shuffle(parts)
    stop = "。" if is_chinese(parts[0].text) else ". "
    text = "".join(each.text + (stop if each.text[-1].isalnum() else stop[1:]) for each in parts).strip()
    if len(pieces_of(text)) == 1:
        labels = _ADDING_UP.intersection(label for each in parts for label in each.labels)
        yield TrainingExample(text, labels, _ADDING_UP, is_held_back=False)
