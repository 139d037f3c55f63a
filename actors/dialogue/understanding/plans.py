"""The day to come that a line names; and, if it is a firm promise for that day, of what."""

from townsfolk.actors.dialogue.understanding.chances import WORDS_ALONE
from townsfolk.actors.model.patterns.cues import asks, clauses_of, holds, own_words, shows
from townsfolk.actors.model.patterns.dates import when_in
from townsfolk.actors.model.reading import Act, Pledge
from townsfolk.memory.base.words import terms

SHORT_SENTENCE = 2
"""Terms in a sentence that only adds to the one before: "I'll be back. Tomorrow."."""
COMMITS_FROM = 0.3
"""Chance of a promise from which a clause may be the one that makes it."""


def plan_of(text: str, acts: tuple[Act, ...]) -> tuple[str | None, Pledge | None]:
    """A promise to come back costs trust when it is broken, so in any doubt there is none."""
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
    committing = [clause for clause in clauses if _commits(clause)]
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


def _commits(clause: str) -> bool:
    return WORDS_ALONE.chances(clause)["promise"] >= COMMITS_FROM and not holds("calling_off", clause)
