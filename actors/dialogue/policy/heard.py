"""A line as the NPC has taken it in, and what it decides about it."""

from townsfolk.actors.model.conditions import Situation, Stance
from townsfolk.actors.model.messages import Answer, Ask, Cue, Event
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds, sentences
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.state.thread import dealings_with
from townsfolk.actors.model.wording.persons import PATTERNS
from townsfolk.actors.perception.focus import subjects_in
from townsfolk.actors.perception.subjects import subjects_of
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.memories import Mode, Reason


@immutable
class Heard:
    """A line that wants an answer."""

    event: str
    turn: int
    text: str
    reading: Reading
    touches: tuple[str, ...]
    cues: tuple[Cue, ...]
    mode: Mode
    judged: str = ""
    """The code of what it did to the bond."""
    about: tuple[str, ...] = ()
    """The ids of the NPCs and things that it names or points to."""
    answer: Answer | None = None


@immutable
class Decision:
    stance: Stance
    situation: Situation
    reason: Reason
    subject: str = ""
    """The only part of a want, fear or secret that the voice is given."""
    about: str | None = None
    """The want, fear or secret that it turns on."""
    words: tuple[str, ...] = ()
    """A stage's own answers, of which one is given."""
    variant: str | None = None
    """Names built-in lines that fit better than the situation's."""
    request: Heard | None = None
    """The earlier request that it settles, or leaves open."""


def heard_from(npc: Npc, event: Event, ask: Ask, judged: str = "") -> Heard:
    reading, text = event.reading or Reading(), event.account.text or ""
    dealings = dealings_with(npc, event.account.who or "")
    touches, mode = subjects_of(npc, text, reading, dealings), ask.mode or npc.rules.memory_mode
    about = subjects_in(npc, dealings.focus, text, reading.move)
    return Heard(event.id, event.turn, text, reading, touches, ask.cues, mode, judged, about, ask.answer)


def corrects_itself(heard: Heard) -> bool:
    """ "No, eight swords" takes back the speaker's own words, and disagrees with nobody."""
    text, move = normalise(heard.text), heard.reading.move
    opens_so = PATTERNS["correction"].match(text) and move in ("tell_self", "buy")
    opens_so = opens_so or any(
        PATTERNS["correction"].match(each) and terms(each) and move != "other" for each in sentences(text)[1:]
    )
    is_owned = PATTERNS["slip"].search(text) and move != "other"
    return bool(opens_so or is_owned) and not holds("second_person", text)
