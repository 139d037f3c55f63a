"""Which of the subjects in an NPC's definition a text touches."""

from collections.abc import Iterable

from townsfolk.actors.conversation.dealings import Dealings
from townsfolk.actors.npc import Npc
from townsfolk.actors.speech.cues import asks_for, holds
from townsfolk.actors.speech.reading import Reading
from townsfolk.memory.search.words import mentions, normalise

GUARDING = ("guarded", "evasive", "cover")


def touched_by(npc: Npc, subjects: Iterable[str], text: str, reading: Reading | None) -> tuple[str, ...]:
    read, least = reading.touches if reading else (), npc.rules.talk.touch_words
    return tuple(each for each in subjects if each in read or (text and mentions(text, each, least)))


def subjects_of(npc: Npc, text: str, reading: Reading, dealings: Dealings) -> tuple[str, ...]:
    """A line may also touch one without naming it: "what are you afraid of?", "is that the truth?"."""
    if found := touched_by(npc, npc.spec.subjects, text, reading):
        return found
    thread = dealings.thread
    if thread and thread.about and thread.situation in GUARDING and holds("doubt", normalise(text)):
        return (thread.about,)
    return npc.spec.intent.fears[:1] if npc.spec.intent.fears and asks_for("fears", text) else ()
