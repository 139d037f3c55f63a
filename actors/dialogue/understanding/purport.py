"""What a line is after and what it is about, by a model of its own beside the reader's."""

from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import IO, NamedTuple, Self

import numpy as np
from scipy.special import expit, softmax

from townsfolk.actors.dialogue.understanding.chances import Sketch
from townsfolk.actors.dialogue.understanding.weights import Scores, WordModel, arrays_in, save_arrays
from townsfolk.actors.model.patterns.cues import asks, holds, own_sentences
from townsfolk.actors.model.patterns.markup import spoken_in
from townsfolk.actors.model.purport import MARKS, MOVES, REMARKS, THEMES, TRADING, Move, Theme
from townsfolk.actors.model.reading import Act
from townsfolk.memory.base.words import is_chinese, normalise, terms
from townsfolk.memory.search.embedder import Encoding, Vector

SHIPPED = "reader.purport.npz"
COLUMNS = (*MOVES, *MARKS)
WORDS_IN_A_MOVE, WORDS_IN_A_MARK = 0.4, 0.15
"""What the words' scores count beside those of the encoding."""
LIKELY_FROM = 0.35
SET_FROM = 0.55
"""The same for a question that has a set answer, which is absurd when it is the wrong one."""
SURE_FROM = 0.7
"""The same for a move that the line's acts do not bear out."""
TRADES_FROM = 0.9
THEME_FROM = 0.5
WHOLE_LINE = 0.35
SHORT_QUESTION = 2

_MAY_ASK: frozenset[Move] = frozenset(("buy", "favour", "haggle", "weather"))
_OPEN: tuple[Move, ...] = ("world", "life", "taste", "describe", "whereabouts")
_CAN_BE_ASKED = np.array([move not in REMARKS or move in _MAY_ASK for move in MOVES])
_UNNAMEABLE: frozenset[Theme] = frozenset(("likes", "dislikes", "feelings", "character", "material"))


@dataclass(frozen=True)
class PurportModel:
    words: WordModel
    states: Vector
    """Weights on the mean of one embedder's token states."""
    bias: Vector
    tokens: Vector
    """Takes a token's states to the few directions in which words differ most."""
    tokens_bias: Vector

    def sketch(self, encoding: Encoding) -> Sketch:
        """Without the tokens that only mark a text's two ends."""
        rows = encoding.states[1:-1] @ self.tokens + self.tokens_bias
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float16)

    def scores(self, encoding: Encoding) -> Scores:
        return np.asarray(encoding.states.mean(axis=0) @ self.states + self.bias, np.float32)

    def save(self, file: IO[bytes]) -> None:
        words = {f"words.{each.name}": getattr(self.words, each.name) for each in fields(self.words)}
        save_arrays(file, COLUMNS, words | {each.name: getattr(self, each.name) for each in fields(self)[1:]})

    @classmethod
    def load(cls, file: IO[bytes]) -> Self:
        arrays = arrays_in(file, COLUMNS)
        words = WordModel(*(arrays[f"words.{each.name}"] for each in fields(WordModel)))
        return cls(words, *(arrays[each.name] for each in fields(cls)[1:]))


@cache
def shipped_purport() -> PurportModel:
    """Its `states` fit the default embedder alone."""
    with files(__package__).joinpath(SHIPPED).open("rb") as file:
        return PurportModel.load(file)


class Purport(NamedTuple):
    moves: Vector
    """A chance for each of MOVES. They add up to 1."""
    marks: Vector
    """A chance for each of MARKS."""

    @classmethod
    def of(cls, text: str, by_states: Scores | None = None) -> Self:
        moves, marks = np.split(shipped_purport().words.scores(text), [len(MOVES)])
        if by_states is not None:
            moves = by_states[: len(MOVES)] + WORDS_IN_A_MOVE * moves
            marks = (1 - WORDS_IN_A_MARK) * by_states[len(MOVES) :] + WORDS_IN_A_MARK * marks
        return cls(softmax(moves), expit(marks))

    def within(self, whole: "Purport") -> Self:
        """Of a question, in the light of its line: "Know anybody?" is not "anybody there?"."""
        moves = self.moves ** (1 - WHOLE_LINE) * whole.moves**WHOLE_LINE
        return self._replace(moves=moves / moves.sum())

    def move(self, text: str, acts: tuple[Act, ...]) -> Move:
        """In doubt, a question is one of the open kinds, and anything else `other`."""
        is_question = "question" in acts and "request" not in acts
        chances = self.moves * _CAN_BE_ASKED if is_question and text.endswith(("?", "？")) else self.moves
        if not holds("first_person", normalise(text)) and not is_chinese(text):
            chances = chances * (np.array(MOVES) != "told")
        likeliest = MOVES[int(chances.argmax())]
        if chances.max() >= _least_chance(likeliest, acts, is_question=is_question) * chances.sum():
            return likeliest
        return max(_OPEN, key=lambda move: chances[MOVES.index(move)]) if is_question else "other"

    @property
    def surely_inquires(self) -> bool:
        return (
            float(self.moves[~np.isin(MOVES, (*REMARKS, "doubt", "regard", "character"))].sum()) >= SURE_FROM
        )

    @property
    def surely_trades(self) -> bool:
        return float(self.moves[np.isin(MOVES, TRADING)].sum()) >= TRADES_FROM

    @property
    def theme(self) -> Theme | None:
        chances = zip(self.marks.tolist(), THEMES, strict=False)
        chance, theme = max(each for each in chances if each[1] not in _UNNAMEABLE)
        return theme if chance >= THEME_FROM else None


def _least_chance(move: Move, acts: tuple[Act, ...], *, is_question: bool) -> float:
    if move == "confront":
        # It is as often a statement as a question.
        return SET_FROM
    if move in _MAY_ASK:
        return LIKELY_FROM if "request" in acts or "question" in acts else SURE_FROM
    if (move in REMARKS) == is_question:
        return SURE_FROM
    return LIKELY_FROM if move in REMARKS or move in _OPEN else SET_FROM


def crux_of(text: str) -> str:
    """The part of a line that wants the answer: its last question, if it has one among other sentences."""
    sentences = own_sentences(text)
    questions = [each for each in sentences if asks(normalise(each))] if len(sentences) > 1 else []
    # A short one only adds to the one before: "Where is it? Is it far?"
    if len(questions) > 1 and len(terms(questions[-1])) <= SHORT_QUESTION:
        return " ".join(questions[-2:])
    crux = questions[-1] if questions else spoken_in(text).strip() or text
    lead, _, last = crux.rpartition(",")
    # "My arm hurts, is there a doctor?" is no question about the speaker.
    is_apart = holds("first_person", normalise(lead)) and len(terms(lead)) > 1 and len(terms(last)) > 1
    stands_alone = not any(holds(each, normalise(last)) for each in ("third_person", "pointing"))
    return last.strip() if is_apart and stands_alone and asks(normalise(last)) else crux
