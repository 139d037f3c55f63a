"""Which of the subjects in an NPC's definition a text touches."""

from collections.abc import Iterable

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds, is_request_to_tell, own_words
from townsfolk.actors.model.reading import SOMEONE, Reading, Side
from townsfolk.actors.model.state.bond import is_hated
from townsfolk.actors.model.state.thread import Dealings
from townsfolk.actors.model.state.tie import SLIGHTEST, closeness_to
from townsfolk.memory.base.words import mentions, normalise

GUARDING = ("guarded", "evasive", "cover")


def touched_by(npc: Npc, subjects: Iterable[str], text: str, reading: Reading | None) -> tuple[str, ...]:
    read, least = reading.touches if reading else (), npc.rules.talk.touch_words
    return tuple(each for each in subjects if each in read or (text and mentions(text, each, least)))


def subjects_of(npc: Npc, text: str, reading: Reading, dealings: Dealings) -> tuple[str, ...]:
    """A line may also touch one without naming it: "what are you afraid of?", "is that the truth?"."""
    if found := touched_by(npc, npc.spec.subjects, text, reading):
        return tuple(
            each
            for each in found
            if each not in npc.spec.intent.guarded or _presses(each, npc, text, reading, dealings)
        )
    thread = dealings.thread
    presses_on = reading.move in ("doubt", "why", "more") or holds("doubt", normalise(text))
    if thread and thread.about and thread.situation in GUARDING and presses_on:
        return (thread.about,)
    return npc.spec.intent.fears[:1] if reading.move == "fears" else ()


def _presses(subject: str, npc: Npc, text: str, reading: Reading, dealings: Dealings) -> bool:
    """ "I'm off to the old mill" mentions a secret's subject, and asks nothing about it."""
    if "question" in reading.acts or is_request_to_tell(text):
        return True
    if "farewell" in reading.acts or subject in dealings.confided:
        return False
    if reading.sides.get(subject) == "neutral" and _is_of_oneself(text):
        return False
    return subject in npc.spec.intent.fears or reading.aimed_at not in ("speaker", "other")


def _is_of_oneself(text: str) -> bool:
    own = " ".join(own_words(text))
    return holds("first_person", own) and not holds("second_person", own)


def close_person(npc: Npc, reading: Reading, side: Side, dealings: Dealings) -> str | None:
    """One on whom the line takes that side. Where it names nobody, "he" is whom the talk is about."""
    taken = [who for who, each in reading.sides.items() if each == side]
    if taken == [SOMEONE] and dealings.focus:
        taken = list(dealings.focus.subjects[:1])
    return next((who for who in taken if is_dear(npc, who)), None)


def hated_person(npc: Npc, reading: Reading) -> str | None:
    """One whom the line slights."""
    return next(
        (who for who, side in reading.sides.items() if side == "against" and is_hated(npc, who)), None
    )


def slights_only_another(npc: Npc, reading: Reading, text: str) -> bool:
    """ "Odo, Bram is a fool" is no insult to Odo, unless Bram is dear to him."""
    slighted = {who for who, side in reading.sides.items() if side == "against" and npc.party_of(who)} - {
        npc.id
    }
    is_at_hearer = holds("second_person", normalise(text)) or not {"threat", "blackmail"}.isdisjoint(
        reading.acts
    )
    return bool(slighted) and not is_at_hearer and not any(is_dear(npc, who) for who in slighted)


def is_dear(npc: Npc, who: str) -> bool:
    """A rival may be a close tie too."""
    is_close = closeness_to(npc, who) >= max(npc.rules.talk.close_from, SLIGHTEST)
    return is_close and not is_hated(npc, who)


def exposes_a_confidence(npc: Npc, text: str, reading: Reading, dealings: Dealings) -> bool:
    """Whether a line throws at the NPC, or threatens to spread, what it confided."""
    told = [
        sentence
        for sentence in own_words(text)
        if holds("exposing", sentence) and not holds("negator", sentence)
    ]
    truths = (secret.truth for secret in npc.spec.intent.secrets if secret.about in dealings.confided)
    is_about_it = touched_by(npc, (*dealings.confided, *truths), text, reading) or (
        told and holds("second_person", told[0])
    )
    return bool(dealings.confided and is_about_it and (told or reading.hostile))
