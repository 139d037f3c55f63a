"""What a line could touch or take a side on, for those who hear it."""

from collections.abc import Iterable

from townsfolk.actors.dialogue.understanding.reader import Concern
from townsfolk.actors.model.labels import Subject
from townsfolk.actors.model.npc import Profile
from townsfolk.actors.model.state.tie import Tie
from townsfolk.world.core.roster import Roster


def subjects_of(hearer: Profile) -> list[Concern]:
    intent, rules = hearer.spec.intent, hearer.rules.talk
    kinds: dict[str, Subject] = dict.fromkeys(intent.possible_wants, "want")
    for fear in intent.fears:
        kinds[fear] = "fear"
    return [
        Concern(each, each, kinds.get(each), rules.touch_meaning, rules.touch_words)
        for each in hearer.spec.subjects
    ]


def people_of(roster: Roster, ties: Iterable[Tie]) -> list[Concern]:
    """NPCs only: a player's id must not be recorded with another player's line."""
    tied = filter(None, (roster.party(tie.to) for tie in ties))
    return [Concern(each.id, each.name, "person") for each in tied if each.type == "npc"]
