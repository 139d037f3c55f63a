"""Which side a line takes on a want, a fear or a person."""

from collections.abc import Callable

from townsfolk.actors.dialogue.understanding.chances import Chances
from townsfolk.actors.model.labels import Subject
from townsfolk.actors.model.patterns.cues import clauses_of, own_words
from townsfolk.actors.model.reading import Act, Side

TAKEN_FROM = 0.5


def side_in(chances: Chances, acts: tuple[Act, ...], subject: Subject) -> Side:
    # Acts are learned from many more examples than sides are.
    if subject == "want" and ("discouragement" in acts or "offer" in acts):
        return "against" if "discouragement" in acts else "for"
    # Bad news of someone is no slight on them.
    if subject == "person" and chances["tragedy"] >= TAKEN_FROM:
        return "neutral"
    backs, opposes = chances[f"for {subject}"], chances[f"against {subject}"]
    return "neutral" if max(backs, opposes) < TAKEN_FROM else "for" if backs > opposes else "against"


def clause_naming(text: str, is_named_in: Callable[[str], bool]) -> str | None:
    return next(
        filter(is_named_in, (each for sentence in own_words(text) for each in clauses_of(sentence))), None
    )
