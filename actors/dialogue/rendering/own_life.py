"""What an NPC says of itself when asked. Each returns whether it had something to say."""

from collections.abc import Iterable
from itertools import islice

from townsfolk.actors.dialogue.answering.knowledge import day_of, life_of
from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.schedule import activity_at, place_at
from townsfolk.actors.model.state.feelings import is_glad, is_low
from townsfolk.actors.model.state.rapport import remembered_line
from townsfolk.actors.model.state.tie import closest_first
from townsfolk.actors.model.state.wants import open_wants
from townsfolk.actors.model.wording.persons import as_aim, is_a_calling

TIES_NAMED = 2
IN_AN_INTRODUCTION = 2
SLOTS_NAMED = 3


def give_name(speaker: Speaker, line: Heard) -> bool:
    return speaker.say("own_name")


def introduce(speaker: Speaker, line: Heard) -> bool:
    life = speaker.fit_to_say(life_of(speaker.turn, speaker.player.id))
    unsaid = (each for each in life if each.mark not in speaker.focus.said)
    return speaker.tone != "cold" and speaker.give_passages(islice(unsaid, IN_AN_INTRODUCTION))


def tell_calling(speaker: Speaker, line: Heard) -> bool:
    """A persona mostly opens with it."""
    opening = islice(speaker.fit_to_say(life_of(speaker.turn, speaker.player.id)), 1)
    return speaker.give_passages(each for each in opening if is_a_calling(each.words))


def tell_health(speaker: Speaker, line: Heard) -> bool:
    turn = speaker.turn
    state = "low" if is_low(turn) else "glad" if is_glad(turn) else None
    return speaker.say(f"feeling.{state}" if state and speaker.tone != "cold" else "health")


def tell_wants(speaker: Speaker, line: Heard) -> bool:
    if speaker.tone == "cold":
        return speaker.say("unknown.about_self")
    return _say_aim(speaker, "own_want", open_wants(speaker.turn))


def tell_errand(speaker: Speaker, line: Heard) -> bool:
    return speaker.tone != "cold" and _say_aim(speaker, "errand", open_wants(speaker.turn))


def tell_doing(speaker: Speaker, line: Heard) -> bool:
    turn = speaker.turn
    activity = activity_at(turn.spec, turn.calendar, turn.now)
    return speaker.say("doing.activity" if activity else "doing.nothing", activity=activity)


def tell_place(speaker: Speaker, line: Heard) -> bool:
    place = place_at(speaker.turn.spec, speaker.turn.calendar, speaker.turn.now)
    return place is not None and speaker.say("here", place=speaker.teller.with_article(place))


def tell_hours(speaker: Speaker, line: Heard) -> bool:
    return speaker.give_passages(islice(speaker.fit_to_say(day_of(speaker.turn)), SLOTS_NAMED))


def tell_saying(speaker: Speaker, line: Heard) -> bool:
    return speaker.say_one_of(remembered_line(speaker.turn, speaker.player.id))


def tell_news(speaker: Speaker, line: Heard) -> bool:
    return speaker.tone != "cold" and not line.about and speaker.tell_one(speaker.material.news())


def tell_lately(speaker: Speaker, line: Heard) -> bool:
    return speaker.tone != "cold" and speaker.tell_one(speaker.material.own_life(asked=True))


def tell_diary(speaker: Speaker, line: Heard) -> bool:
    if speaker.turn.spec.companion.diary is None:
        return speaker.say("no_diary")
    is_told = speaker.tone != "cold" and speaker.tell_one(speaker.material.from_diary(line.text))
    return is_told or speaker.say("diary_private")


def tell_family(speaker: Speaker, line: Heard) -> bool:
    turn = speaker.turn
    ties = [tie for tie in closest_first(turn) if tie.label and turn.profile.gazetteer.entry(tie.to)]
    for tie in ties[:TIES_NAMED]:
        speaker.say("family", who=turn.name_of(tie.to), label=tie.label)
    return bool(ties)


def _say_aim(speaker: Speaker, situation: str, wants: Iterable[str]) -> bool:
    want = next(iter(wants), None)
    return want is not None and speaker.say(situation, aim=as_aim(want))
