"""How many bubbles a reply has, and cutting its words into that many."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import exp

from townsfolk.actors.model.conditions import Manner
from townsfolk.actors.model.definition import USUAL_TALKATIVENESS, Feelings
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.feelings import feelings_now
from townsfolk.actors.model.views import SpokenLine
from townsfolk.memory.base.units import clamp
from townsfolk.memory.base.words import is_chinese

KEYSTROKES_IN_CHINESE = 3
LONGEST_TYPING = 6.0
EVERYDAY_MOOD = 0.4
"""Ups and downs within this do not show in how much it says."""

_LEAN_OF_FEELINGS = {
    "sociability": 1.0,
    "arousal": 0.3,
    "restlessness": 0.3,
    "fatigue": -1.0,
    "tension": -0.5,
}
_LEAN_OF_MANNERS: dict[Manner, float] = {"serious": -0.3, "flustered": 0.5, "excited": 0.7}
_USUAL = Feelings()
# A quotation stays whole, and so do "3.5" and "Mr. Hale".
_SENTENCE = re.compile(
    r"(?:“[^”]*(?<![.!?。！？])”|“[^”]*”(?! [A-Z]|$)|\b(?:Mrs?|Ms|Dr|St)\.|[^“]|“(?![^”]*”))*?"
    r"(?:“[^”]*[.!?。！？]”(?= [A-Z]|$)|[.!?]+(?= [A-Z“]|$)|[。！？]+|$)",
    re.DOTALL,
)


def bubble_count(npc: Npc, manner: Manner, occasion: str) -> int:
    if manner == "short":
        return 1
    rules, feelings = npc.rules.reply, feelings_now(npc)
    by_mood = sum(
        part * (getattr(feelings, name) - getattr(_USUAL, name)) for name, part in _LEAN_OF_FEELINGS.items()
    )
    lean = by_mood - clamp(by_mood, -EVERYDAY_MOOD, EVERYDAY_MOOD) + _LEAN_OF_MANNERS.get(manner, 0.0)
    lean += npc.spec.traits.talkativeness - USUAL_TALKATIVENESS
    shares = list(
        accumulate(share * exp(rules.bubble_shift * lean * more) for more, share in enumerate(rules.bubbles))
    )
    return 1 + bisect(shares, npc.draw("bubbles", occasion) * shares[-1])


def sentences_of(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def in_sentences(lines: Sequence[SpokenLine]) -> list[SpokenLine]:
    """A designer's line stays whole."""
    return [
        line.model_copy(update={"text": text})
        for line in lines
        for text in ([line.text] if line.id else sentences_of(line.text))
    ]


def in_bubbles(npc: Npc, pieces: Sequence[SpokenLine], count: int) -> list[SpokenLine]:
    """Joins the shortest neighbours until there are no more than `count`, and times their typing."""
    lines = list(pieces)
    while len(lines) > count:
        joinable = [place for place in range(1, len(lines)) if not (lines[place - 1].id or lines[place].id)]
        if not joinable:
            break
        place = min(joinable, key=lambda each: len(lines[each - 1].text) + len(lines[each].text))
        text = npc.teller.joined(line.text for line in lines[place - 1 : place + 1])
        lines[place - 1 : place + 1] = [SpokenLine(text=text, delay=0)]
    return [line.model_copy(update={"delay": typing_time(npc, line.text)}) for line in lines]


def typing_time(npc: Npc, text: str) -> float:
    keystrokes = len(text) * (KEYSTROKES_IN_CHINESE if is_chinese(text) else 1)
    return round(min(LONGEST_TYPING, keystrokes / npc.rules.reply.typing_speed), 1)
