"""What a line does, from its words and then from its meaning. Negation, questions and quotation are the
words' to settle, because vectors hardly tell "thank you" from "no thanks to you"."""

from collections.abc import Iterator
from typing import get_args

from townsfolk.actors.speech.cues import asks, clauses_of, holds, own_words, quotes_another, shows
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
)
_MAY_BE_ASKED = ("request", "offer", "greeting", "insult", "threat", "identity")
_NEEDS = {
    "praise": "second_person",
    "insult": "second_person",
    "threat": "second_person",
    "identity": "second_person",
    "entitlement": "second_person",
    "promise": "first_person",
}


def acts_of(text: str, by_meaning: Act | None = None) -> tuple[Act, ...]:
    found = {act for sentence in own_words(text) for act in _shown_by(sentence)}
    if by_meaning and _may_be_meant(by_meaning, text):
        is_free = not found - {"question", "reason"}
        if is_free or by_meaning == "distress" or (by_meaning == "threat" and found == {"promise"}):
            found.add(by_meaning)
    if found & {"threat", "distress"}:
        found.discard("promise")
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
    """The day to come that a line names; and, if it is a firm promise for that day, of what.

    A promise to come back costs trust when it is broken, so in any doubt there is none.
    """
    sentences = own_words(text)
    if "promise" in acts and not any(holds("jest", each) for each in sentences):
        for place, sentence in enumerate(sentences):
            beside = (each for each in sentences[max(0, place - 1) : place + 2] if each != sentence)
            context = [each for each in beside if not asks(each) and len(terms(each)) <= SHORT_SENTENCE]
            if found := _pledged(sentence, context, is_alone=len(sentences) == 1):
                return found
    return next(filter(None, map(when_in, sentences)), None), None


def _pledged(sentence: str, context: list[str], *, is_alone: bool) -> tuple[str, Pledge] | None:
    if any(holds(doubt, sentence) for doubt in ("hedge", "unreal", "no_one_day")):
        return None
    clauses = clauses_of(sentence)
    committing = [clause for clause in clauses if "promise" in _shown_by(clause)]
    if asks(sentence) or not (committing or (is_alone and len(clauses) == 1)):
        return None
    # "I leave on Tuesday, but I'll be back in two weeks" names two days.
    short = [
        clause for clause in clauses if len(terms(clause)) <= SHORT_SENTENCE and not holds("negator", clause)
    ]
    parts = [*(committing or clauses), *short, *context]
    if (when := next(filter(None, map(when_in, parts)), None)) is None:
        return None
    if any(shows("coming_back", part) and not holds("someone_else", part) for part in parts):
        return when, "return"
    # An errand of the speaker's own is a plan, and no promise to the hearer.
    return (
        (when, "deed")
        if any(holds(cue, sentence) for cue in ("second_person", "vow", "undertaking"))
        else None
    )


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
    if all(map(asks, sentences)) and (act not in _MAY_BE_ASKED or holds("open_question", own)):
        return False
    if act == "request" and holds("figure_of_speech", own):
        return False
    if act in _NEVER_NEGATED and holds("negator", own) and not holds("negative_idiom", own):
        return False
    if (
        act == "distress"
        and (holds("third_person", own) or holds("second_person", own))
        and not holds("first_person", own)
    ):
        return False
    # The patterns have had their say on "I will".
    return not (act == "promise" and (holds("unreal", own) or holds("past", own) or holds("i_will", own)))
