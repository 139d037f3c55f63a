"""What a line does. Where no act is likely enough, it does none, and the NPC takes it for a remark."""

from collections.abc import Iterable
from typing import get_args

from townsfolk.actors.dialogue.understanding.chances import Chances
from townsfolk.actors.dialogue.understanding.danger import danger_in, is_distress
from townsfolk.actors.model.patterns.cues import is_request_to_tell, own_words
from townsfolk.actors.model.reading import ALARMING, Act

LIKELY_FROM = 0.35
COSTLY_FROM = 0.45
"""The same for an act that costs the speaker trust."""
HARSH_QUESTION_FROM = 0.85

_HARSH: tuple[Act, ...] = ("insult", "entitlement", "disagreement")

COSTLY: frozenset[Act] = frozenset(
    ("insult", "threat", "blackmail", "bribe", "identity", "entitlement", "dodge")
)


def acts_in(chances: Chances, text: str, *, only_asks: bool = False) -> tuple[Act, ...]:
    """`only_asks` is the opinion of the model of moves."""
    found: set[Act] = {
        act for act in get_args(Act) if chances[act] >= (COSTLY_FROM if act in COSTLY else LIKELY_FROM)
    }
    if only_asks:
        found -= {act for act in _HARSH if chances[act] < HARSH_QUESTION_FROM}
    if is_distress(chances):
        found.add("distress")
    if any(sentence.rstrip("!").endswith("?") for sentence in own_words(text)):
        found.add("question")
    if "request" in found and is_request_to_tell(text):
        found = found - {"request"} | {"question"}
    if found & {"threat", "blackmail", "distress"}:
        found.discard("promise")
    return with_care(found) if danger_in(chances) in ALARMING else in_order(found)


def with_care(acts: Iterable[Act]) -> tuple[Act, ...]:
    """A line that may mean danger is distress. It binds its speaker to nothing, and costs them nothing."""
    return in_order({*acts, "distress"} - {"promise", *COSTLY})


def in_order(acts: Iterable[str]) -> tuple[Act, ...]:
    return tuple(filter(set(acts).__contains__, get_args(Act)))
