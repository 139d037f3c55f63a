"""The words for a line that asks for nothing."""

from townsfolk.actors.dialogue.answering.told import without_lead_in
from townsfolk.actors.dialogue.policy.decisions import echo_of
from townsfolk.actors.dialogue.policy.heard import Heard, corrects_itself
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.patterns.cues import (
    clauses_of,
    holds,
    own_sentences,
    shows,
    substance,
    tells_a_plan,
)
from townsfolk.actors.model.patterns.markup import spoken_in
from townsfolk.actors.model.wording.persons import returned
from townsfolk.memory.base.words import is_chinese, keywords, normalise, terms
from townsfolk.memory.model.facts import LIKES

LONGEST_ECHO_IN_ENGLISH, LONGEST_ECHO_IN_CHINESE = 60, 18
"""Characters in a statement that is short enough to say back."""

_NOTED = ("name", "home")
_SOBER_MOVES = frozenset(("nod", "decline", "haggle", "nonsense", "weather"))
"""Their answers hold no cheer, and fit even a line that was not read as harmless."""


def remark(speaker: Speaker, line: Heard) -> str:
    """Returns what kind of answer it was."""
    reading, thread, text = line.reading, speaker.dealings.thread, normalise(spoken_in(line.text))
    if note_facts(speaker, line):
        return "noted"
    goes_on = speaker.is_wary or reading.valence < 0 or reading.aimed_at == "other" or holds("past", text)
    was_sad = thread and (thread.situation == "distress" or (thread.situation == "sad_news" and goes_on))
    if was_sad and (speaker.is_wary or keywords(text)):
        speaker.say("still_sad")
        return "sad_news"
    situation = None if speaker.is_wary else _of_the_talk(speaker, line, text)
    if situation is None and speaker.tell_one(speaker.material.called_to_mind(line)):
        return "memory"
    situation = situation or (_sober(speaker, line, text) if speaker.is_wary else _plain(speaker, line, text))
    if "echo" in situation:
        speaker.say_back(line, situation, what=_echo(line))
    else:
        speaker.say(situation)
    return situation if situation in ("called_off", "repeated", "missed", "plan") else "remark"


def note_facts(speaker: Speaker, line: Heard) -> bool:
    for fact in line.reading.facts or ():
        if line.judged == "contradicted":
            return speaker.say("noted.changed")
        if fact.key.startswith(LIKES) and not speaker.is_wary:
            liked = fact.key.removeprefix(LIKES)
            return speaker.say_back(line, "noted.likes" if fact.value else "noted.dislikes", value=liked)
        if fact.key in _NOTED:
            return speaker.say_back(line, f"noted.{fact.key}", value=fact.value)
    return False


def _of_the_talk(speaker: Speaker, line: Heard, text: str) -> str | None:
    thread = speaker.dealings.thread
    if holds("calling_off", text):
        return "called_off"
    if thread and thread.heard == echo_of(line) and keywords(text):
        return "repeated"
    if shows("missing_you", text):
        return "missed"
    return "corrected" if corrects_itself(line) else None


def _sober(speaker: Speaker, line: Heard, text: str) -> str:
    """With no luck, agreement, thanks or joke, since the line was not read as harmless."""
    reading = line.reading
    if speaker.tone == "warm" and shows("missing_you", text):
        return "missed"
    if reading.emotion == "sadness" and reading.move != "sympathy":
        return "sharing.sadness"
    if speaker.is_worried or (reading.valence < 0 and reading.move not in _SOBER_MOVES):
        return "care.listening"
    return f"move.{reading.move}" if reading.move in _SOBER_MOVES else "sober"


def _plain(speaker: Speaker, line: Heard, text: str) -> str:
    reading, thread, move = line.reading, speaker.dealings.thread, line.reading.move
    is_cold = speaker.tone == "cold"
    if move == "accept":
        return "nod"
    if move in _SOBER_MOVES or (move in ("laugh", "well_wish", "sympathy") and not is_cold):
        return f"move.{move}"
    if reading.emotion and reading.aimed_at != "listener" and move not in ("comment", "need") and not is_cold:
        return f"sharing.{reading.emotion}"
    if reading.when and tells_a_plan(line.text):
        return "plan"
    is_short = substance(line.text) < speaker.turn.rules.talk.real_exchange_words
    if (holds("yes_or_no", text) and is_short) or not keywords(text):
        return "nod"
    if is_cold:
        return "remark"
    if thread and thread.asked and thread.situation != "request_doubted":
        return "answered"
    if thread and thread.asked and move == "tell_self":
        return "unconvinced"
    if move == "comment":
        return "move.comment" + ("_glad" if reading.valence > 0 else "_sour" if reading.valence < 0 else "")
    if move in ("tell_self", "grounds") and _echo(line) and not speaker.turn.is_minor(speaker.player.id):
        # The theme is the whole line's, and the echo only of its first clause.
        themed = (
            f"echo.{reading.theme}" if len(clauses_of(text)) == len(own_sentences(line.text)) == 1 else ""
        )
        return themed if speaker.picker.has(themed) else "move.echo"
    return f"move.{move}" if move in ("need", "tell_self", "tell_world") else "remark"


def _echo(line: Heard) -> str | None:
    """A short statement about the speaker, as the NPC would say it back."""
    sentence = without_lead_in(next(iter(own_sentences(line.text)), ""))
    statement = sentence.partition(",")[0]
    longest = LONGEST_ECHO_IN_CHINESE if is_chinese(statement) else LONGEST_ECHO_IN_ENGLISH
    is_of_oneself = holds("first_person", normalise(statement)[:3]) and not holds("second_person", statement)
    return (
        returned(statement) if is_of_oneself and len(statement) <= longest and len(terms(statement)) else None
    )
