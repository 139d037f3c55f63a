"""Telling whether a definition has changed since a caller read it."""

from typing import Generic, NamedTuple, TypeVar

from townsfolk.memory.base.units import fingerprint
from townsfolk.world.api.errors import Outdated
from townsfolk.world.core.lookups import entity_view
from townsfolk.world.core.roster import Roster

ABSENT = "absent"
"""The revision of an id that nobody has."""
ANY = "*"

Expected = frozenset[str] | None
"""The revisions at which a change may be made; None asks for no check."""

V = TypeVar("V")


class Revised(NamedTuple, Generic[V]):
    view: V
    revision: str


def revision_of(roster: Roster, who: str) -> str:
    """An NPC's ties are left out, as a `PUT` never changes one."""
    if (member := roster.member(who)) is None:
        return ABSENT
    if member.type == "npc":
        return fingerprint(roster.profile(who).spec.model_dump_json(exclude={"ties"}))
    return fingerprint(entity_view(member).model_dump_json())


def check_revision(roster: Roster, who: str, expected: Expected) -> None:
    revision = revision_of(roster, who)
    if expected and revision not in expected and (ANY not in expected or revision == ABSENT):
        raise Outdated(
            f"Someone else has changed {who!r} since this was read. Read it again, or leave out If-Match."
        )
