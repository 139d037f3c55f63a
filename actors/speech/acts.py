"""What a line does, from its words and then from its meaning. Negation, questions and quotation are the
words' to settle, because vectors hardly tell "thank you" from "no thanks to you"."""

from collections.abc import Iterator
from typing import get_args

from townsfolk.actors.speech.cues import asks, holds, own_words, quotes_another, shows
from townsfolk.actors.speech.dates import when_in
from townsfolk.actors.speech.reading import Act, Aim, Pledge
from townsfolk.memory.search.words import terms

SHORT_SENTENCE = 2
"""Terms in a sentence that only adds to the one before: "I'll be back. Tomorrow."."""

_NEVER_ASKED = ("promise", "thanks", "apology", "praise", "distress", "farewell", "agreement", "reason")
_NEVER_NEGATED = (
    "promise",
    "thanks",
    "apology",
    "praise",
    "insult",
    "threat",
    "agreement",
    "offer",
    "distress",
)
_NEEDS = {
    "praise": "second_person",
    "insult": "second_person",
    "threat": "second_person",
    "identity": "second_person",
    "entitlement": "second_person",
    "promise": "first_person",
    "distress": "first_person",
}


def acts_of(text: str, by_meaning: Act | None = None) -> tuple[Act, ...]:
    found = {act for sentence in own_words(text) for act in _shown_by(sentence)}
    if by_meaning and not found - {"question", "reason"} and _may_be_meant(by_meaning, text):
        found.add(by_meaning)
    elif by_meaning == "threat" and found == {"promise"} and _may_be_meant(by_meaning, text):
        found = {by_meaning}
    return tuple(act for act in get_args(Act) if act in found)


def aim_of(text: str, acts: tuple[Act, ...]) -> Aim | None:
    own = " ".join(own_words(text))
    if {"thanks", "apology", "praise", "insult", "threat"} & set(acts) and not holds("thanks_another", own):
        return "listener"
    persons: tuple[tuple[Aim, str], ...] = (
        ("listener", "second_person"),
        ("other", "third_person"),
        ("speaker", "first_person"),
    )
    return next((aim for aim, cue in persons if holds(cue, own)), None)


def plan_of(text: str, acts: tuple[Act, ...]) -> tuple[str | None, Pledge | None]:
    """The day to come that a line names; and, if it is a firm promise for that day, of what."""
    sentences = own_words(text)
    for place, sentence in enumerate(sentences):
        commits = "promise" in _shown_by(sentence) or (len(sentences) == 1 and "promise" in acts)
        if not commits or holds("hedge", sentence) or holds("unreal", sentence):
            continue
        beside = (each for each in sentences[max(0, place - 1) : place + 2] if not asks(each))
        context = [sentence, *(each for each in beside if len(terms(each)) <= SHORT_SENTENCE)]
        if when := next(filter(None, map(when_in, context)), None):
            return when, "return" if any(shows("coming_back", each) for each in context) else "deed"
    return next(filter(None, map(when_in, sentences)), None), None


def _shown_by(sentence: str) -> Iterator[Act]:
    shown = {act for act in get_args(Act) if act != "question" and shows(act, sentence)}
    if asks(sentence):
        # "Thanks, how much is it?" still thanks.
        lead = sentence.rpartition(",")[0]
        lead = "" if holds("question", lead) else lead
        shown = {act for act in shown if act not in _NEVER_ASKED or shows(act, lead)} | {"question"}
    if shown & {"threat", "discouragement"}:
        shown.discard("promise")
    if "offer" in shown:
        shown.discard("request")
    if "disagreement" in shown:
        shown.discard("agreement")
    return iter(shown)


def _may_be_meant(act: Act, text: str) -> bool:
    sentences = own_words(text)
    own = " ".join(sentences)
    if quotes_another(text) or (act in _NEEDS and not holds(_NEEDS[act], own)):
        return False
    if act in _NEVER_ASKED and all(map(asks, sentences)):
        return False
    if act in _NEVER_NEGATED and holds("negator", own) and not holds("negative_idiom", own):
        return False
    # The patterns have had their say on "I will".
    return not (act == "promise" and (holds("unreal", own) or holds("past", own) or holds("i_will", own)))
