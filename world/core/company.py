"""Who is about when an NPC goes out. Only definitions are read, never another NPC's life."""

from dataclasses import replace
from random import Random

from townsfolk.actors.model.messages import GoOut
from townsfolk.actors.model.schedule import busy_with, outings, place_at
from townsfolk.memory.base.units import fingerprint
from townsfolk.world.core.roster import Roster

FACES_IN_A_CROWD = 12
"""Strangers whom it looks at, so that a crowded market costs no more than a small one."""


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
    regulars = roster.listed("place", place)
    dice = Random(fingerprint(roster.setup.seed, npc, now))
    faces = dict.fromkeys((*dice.sample(regulars, min(len(regulars), FACES_IN_A_CROWD)), *outing.hoped_for))
    present = (who for who in faces if who != npc and roster.is_living_npc(who) and is_free_at(place, who))
    return replace(outing, place=place, company=tuple(filter(None, map(roster.party, present))))
