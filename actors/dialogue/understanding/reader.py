"""Reading one line: what it does, how it feels, what it touches and whether it calls for care."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from townsfolk.actors.dialogue.understanding.acts import acts_in, with_care
from townsfolk.actors.dialogue.understanding.chances import WORDS_ALONE, Chances, Classifier, Sense
from townsfolk.actors.dialogue.understanding.concerns import Likeness, clause_naming, side_in
from townsfolk.actors.dialogue.understanding.danger import (
    CARE_LABELS,
    SCRIPTED_HARMLESS_BELOW,
    danger_in,
    in_trade,
    pleas_in,
)
from townsfolk.actors.dialogue.understanding.feeling import feeling_in, gravity_in
from townsfolk.actors.dialogue.understanding.plans import plan_of
from townsfolk.actors.dialogue.understanding.purport import Purport, crux_of
from townsfolk.actors.dialogue.understanding.resemblance import Resemblance
from townsfolk.actors.model.patterns.cues import only_trades
from townsfolk.actors.model.patterns.markup import has_markup, spoken_in, unmarked
from townsfolk.actors.model.patterns.stated import facts_in
from townsfolk.actors.model.reading import ALARMING, MOST_TOUCHES, OUTPUTS, Act, Reading, Side, Subject
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import has_phrase, mentions
from townsfolk.memory.search.embedder import Vector

_NOTHING_SAID = dict.fromkeys(OUTPUTS, 0.0)


class Concern(NamedTuple):
    """A hearer's want, fear, secret or topic, or a person whom it has a tie to."""

    key: str
    text: str
    kind: Subject | None
    """None for what no side is taken on."""
    least_likeness: float | None = None
    """None for a person, whom a line must name."""
    least_words: float = 1.0

    def is_named_in(self, text: str) -> bool:
        return (
            has_phrase(text, self.text)
            if self.kind == "person"
            else mentions(text, self.text, self.least_words)
        )


def forms_of(text: str) -> tuple[str, ...]:
    """What the reader needs the sense of: the line as it was typed, and what is said aloud in it."""
    return (text, spoken) if has_markup(text) and (spoken := spoken_in(text)) else (text,)


@immutable
class Reader:
    classifier: Classifier
    likeness: Likeness
    senses: Mapping[str, Sense]
    vectors: Mapping[str, Vector]
    """Of the concerns."""

    def read(
        self,
        text: str,
        concerns: Sequence[Concern] = (),
        likes: Sequence[Resemblance] = (),
        *,
        by_its_crux: bool = False,
    ) -> Reading:
        chances = _chances(text, self.classifier, self.senses)
        whole = forms_of(text)[-1]
        if whole == text and whole in self.senses and self.senses[whole].purport is not None:
            is_bare_order = self._purport(whole).surely_trades and only_trades(whole)
            chances = in_trade(chances) if is_bare_order else chances
        acts, danger = (
            acts_in(chances, text, only_asks=self._purport(whole).surely_inquires),
            danger_in(chances),
        )
        when, pledge = plan_of(text, acts)
        touched = [
            each
            for each in concerns
            if each.least_likeness is not None
            and self.likeness.of(text, self.senses[text].vector, self.vectors[each.text])
            >= each.least_likeness
        ]
        at_stake = [each for each in concerns if each.kind and (each in touched or each.is_named_in(text))]
        crux = crux_of(text) if by_its_crux else whole
        met = (key for each in likes for key in self._met(each, whole, crux))
        move = self._purport(crux).within(self._purport(whole)).move(crux, acts)
        return Reading(
            # Asking someone to tell and asking them not to share nearly all their words.
            acts=tuple(each for each in acts if (each, move) != ("hush", "speak_up")),
            **feeling_in(chances, acts, text)._asdict(),
            when=when,
            pledge=pledge,
            touches=tuple(dict.fromkeys(each.key for each in touched))[:MOST_TOUCHES],
            gravity=gravity_in(chances, acts, text),
            facts=() if danger in ALARMING else facts_in(text),
            sides=dict(_sides(text, chances, acts, at_stake[:MOST_TOUCHES])),
            danger=danger,
            pleas=pleas_in(chances),
            move=move,
            theme=self._purport(whole).theme,
            resembles=tuple(dict.fromkeys(met))[:MOST_TOUCHES] if likes else None,
        )

    def _purport(self, text: str) -> Purport:
        return Purport.of(text, self.senses[text].purport if text in self.senses else None)

    def _met(self, likes: Resemblance, *forms: str) -> tuple[str, ...]:
        return next(filter(None, (likes.met_by(each, self.senses.get(each)) for each in forms)), ())


def _chances(text: str, classifier: Classifier, senses: Mapping[str, Sense]) -> Chances:
    """A stage direction does no act, but it may tell of danger."""
    typed, *aloud = (classifier.chances(form, senses.get(form)) for form in forms_of(text))
    said = aloud[0] if aloud else _NOTHING_SAID if has_markup(text) else typed
    return {**said, **{label: max(typed[label], said[label]) for label in CARE_LABELS}}


def _sides(
    text: str, whole: Chances, acts: tuple[Act, ...], at_stake: list[Concern]
) -> Iterable[tuple[str, Side]]:
    """Where one line speaks of two, as in "Finn is lazy, but Ada is kind", each goes by its own clause."""
    clauses = {each.key: clause_naming(unmarked(text), each.is_named_in) for each in at_stake}
    for concern in at_stake:
        assert concern.kind
        rivals = {clauses[each.key] for each in at_stake if each.kind == concern.kind} - {None}
        own = clauses[concern.key] if len(rivals) > 1 else None
        chances = WORDS_ALONE.chances(own) if own else whole
        yield concern.key, side_in(chances, acts_in(chances, own) if own else acts, concern.kind)


def by_words_alone(text: str) -> Reading:
    """As an embedder with no trained reader has it read."""
    return Reader(WORDS_ALONE, Likeness(None), {}, {}).read(text)


@lru_cache(maxsize=1024)
def tell_of_sorrow(examples: tuple[str, ...]) -> bool:
    """Whether a `like`'s examples do, so that its line was written as comfort."""
    readings = [by_words_alone(each) for each in examples]
    low = [each for each in readings if each.valence < 0 and each.aimed_at == "speaker"]
    return any("distress" in each.acts or each.emotion == "sadness" for each in low) and 3 * len(low) >= len(
        readings
    )


def completed(reading: Reading, text: str) -> Reading:
    """A game's own reading, with what it left out taken from the words."""
    chances = _chances(text, WORDS_ALONE, {})
    danger = reading.danger or danger_in(chances, SCRIPTED_HARMLESS_BELOW)
    acts = with_care(reading.acts) if danger in ALARMING else reading.acts
    when, pledge = plan_of(text, acts) if reading.when is None else (reading.when, "deed")
    found = {
        "acts": acts,
        "when": when,
        "pledge": (reading.pledge or pledge) if "promise" in acts else None,
        "gravity": gravity_in(chances, acts, text) if reading.gravity is None else reading.gravity,
        "facts": facts_in(text) if reading.facts is None else reading.facts,
        "danger": danger,
        "pleas": pleas_in(chances) if reading.pleas is None else reading.pleas,
        "move": reading.move or Purport.of(crux_of(text)).move(crux_of(text), acts),
        "theme": reading.theme or Purport.of(text).theme,
    }
    return reading.model_copy(update=found)
