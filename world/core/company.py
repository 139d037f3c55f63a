"""Who is about when an NPC goes out or acts. Only definitions are read, never another NPC's life."""

from random import Random

from townsfolk.actors.model.messages import GoOut, Hear, Message, Scene, TryStep
from townsfolk.actors.model.npc import Timer
from townsfolk.actors.model.schedule import busy_with, next_change, outings, place_at
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.world.core.roster import VISITING, Roster

FACES_IN_A_CROWD = 12
"""Strangers whom it looks at, so that a crowded market costs no more than a small one."""
MOST_REGULARS = 200
"""Those of a place who might see a deed."""


def with_company(roster: Roster, npc: str, outing: GoOut, now: int) -> GoOut:
    def is_free_at(place: str, who: str) -> bool:
        spec = roster.profile(who).spec
        return place_at(spec, roster.calendar, now) == place and not busy_with(spec, roster.calendar, now)

    spec = roster.profile(npc).spec
    haunts = (slot.place or spec.place or "" for slot in outings(spec))
    outing = replace(outing, has_neighbours=any(len(roster.listed("place", each)) > 1 for each in haunts))
    place = place_at(spec, roster.calendar, now)
    if place is None or not is_free_at(place, npc):
        return outing
    dice = Random(fingerprint(roster.setup.seed, npc, now))
    faces = dict.fromkeys((*_some(dice, roster.listed("place", place), FACES_IN_A_CROWD), *outing.hoped_for))
    present = (who for who in faces if who != npc and roster.is_living_npc(who) and is_free_at(place, who))
    return replace(
        outing,
        place=place,
        company=tuple(filter(None, map(roster.party, present))),
        players=tuple(_some(dice, roster.listed(VISITING, place), MOST_REGULARS)),
    )


def scene_of(roster: Roster, npc: str, people: tuple[str, ...], place: str | None, now: int) -> Scene:
    """`people` are never overlooked in a crowd. Without a `place`, it is where the NPC is."""
    calendar, dice = roster.calendar, Random(fingerprint(roster.setup.seed, npc, now))
    place = place or place_at(roster.profile(npc).spec, calendar, now)
    listed = (roster.listed(type, place) if place else [] for type in ("place", VISITING))
    faces = sorted({*people, *(who for each in listed for who in _some(dice, each, MOST_REGULARS))} - {npc})
    members = list(filter(None, map(roster.member, faces)))
    specs = {each.id: roster.profile(each.id).spec for each in members if each.is_living_npc}
    places = {
        each.id: place_at(specs[each.id], calendar, now) if each.id in specs else each.place
        for each in members
    }
    return Scene(
        place,
        company=tuple(each.party for each in members if place and places[each.id] == place),
        until=next_change((slot for spec in specs.values() for slot in spec.schedule), calendar, now),
        gone=tuple(
            each.id for each in members if each.id in people and each.type == "npc" and each.id not in specs
        ),
    )


def _some(dice: Random, people: list[str], most: int) -> list[str]:
    return dice.sample(people, min(len(people), most))


def in_context(roster: Roster, timer: Timer) -> Message | None:
    """Its message, with who is about. None if it has lapsed with its NPC or its teller."""
    message, now = timer.message, timer.due
    tellers = message.source.chain[-1:] if isinstance(message, Hear) else ()
    if not all(map(roster.is_living_npc, (timer.npc, *tellers))):
        return None
    if isinstance(message, GoOut):
        return with_company(roster, timer.npc, message, now)
    if isinstance(message, TryStep):
        return replace(message, scene=scene_of(roster, timer.npc, message.people, message.place, now))
    return message
