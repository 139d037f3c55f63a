"""Answering a question: from what the NPC knows, from how things stand, or with "I don't know"."""

from collections.abc import Callable

from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.rendering import crimes, follow_ups, own_life, people, quests, wares
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.purport import Move

APT_FROM = 1.0

Answering = Callable[[Speaker, Heard], bool]

_FIRST: dict[Move | None, Answering] = {
    "name": own_life.give_name,
    "about_self": own_life.introduce,
    "health": own_life.tell_health,
    "wants": own_life.tell_wants,
    "doing": own_life.tell_doing,
    "here": own_life.tell_place,
    "diary": own_life.tell_diary,
    "saying": own_life.tell_saying,
    "my_name": people.tell_their_name,
    "about_me": people.tell_of_them,
    "acquaintance": people.tell_acquaintance,
    "regard": people.tell_regard,
    "repute": people.tell_repute,
    "promises": people.tell_promises,
    "character": people.judge_character,
    "source": people.give_source,
    "again": follow_ups.repeat,
    "doubt": follow_ups.insist,
    "price": wares.tell_prices,
    "wares": wares.list_wares,
    "news": own_life.tell_news,
    "lately": own_life.tell_lately,
    "errand": quests.give_work,
    "culprit": crimes.name_culprit,
    "whereabouts": follow_ups.tell_scene,
    "world": follow_ups.tell_scene,
}
"""These go by how things stand, unless it is sure of something that it knows: "what is your ship called?"
is easily taken for a question after its name."""
_LAST: dict[Move | None, Answering] = {
    "work": own_life.tell_calling,
    "family": own_life.tell_family,
    "hours": own_life.tell_hours,
    "back": follow_ups.answer_in_turn,
    "why": follow_ups.explain,
    "describe": people.describe,
    "taste": people.judge_character,
    "errand": own_life.tell_errand,
    "culprit": crimes.tell_nearest_case,
}
"""These are for when nothing that it knows answers."""
_NOT_FROM_MEMORY = frozenset(("presence", "may_ask", "secrets", "fears", "again", "doubt", "back", "more"))


def answer_question(speaker: Speaker, line: Heard) -> str:
    """Returns what kind of answer it was."""
    move = line.reading.move
    if move in _FIRST and not _knows_better(speaker, line) and _FIRST[move](speaker, line):
        return str(move)
    if _from_knowledge(speaker, line):
        return "memory"
    if move in _LAST and _LAST[move](speaker, line):
        return str(move)
    kind = (
        "own_people"
        if move in ("world", "life", "describe") and people.is_of_its_own(speaker, line)
        else move
    )
    speaker.say(f"unknown.{kind}" if speaker.picker.has(f"unknown.{kind}") else "question")
    if move not in _NOT_FROM_MEMORY:
        speaker.because("unknown", line.event)
    return "question"


def _knows_better(speaker: Speaker, line: Heard) -> bool:
    answer, move = line.answer, line.reading.move
    if (
        answer is None
        or move in ("here", "character", "errand")
        or (move in ("source", "culprit") and answer.origin in ("fact", "want"))
        or (move == "price" and line.about and wares.is_a_price(speaker, answer))
    ):
        return False
    if move == "wares" and answer.origin == "told":
        return False
    # These are set answers only for want of anything more to the point.
    is_apt = move in ("wares", "news", "lately") and answer.origin != "thing" and answer.score >= APT_FROM
    return is_apt or answer.is_sure


def _from_knowledge(speaker: Speaker, line: Heard) -> bool:
    answer = line.answer
    if answer and (answer.is_sure or line.reading.move == "more") and speaker.give(answer):
        return True
    if line.reading.move not in _NOT_FROM_MEMORY and speaker.tell_one(speaker.material.asked_after(line)):
        return True
    return answer is not None and speaker.give(answer)
