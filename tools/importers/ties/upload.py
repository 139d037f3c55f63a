"""Putting a file's people and ties into a world."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from townsfolk.memory.base.words import is_chinese
from townsfolk.tools.connection import WorldClient
from townsfolk.tools.importers.people import KnownPeople, ensure_world, usable_id
from townsfolk.tools.importers.ties.ties_file import Society
from townsfolk.world.api.answers import Count, TieCounts
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.requests import LARGEST_BATCH, NamedNpc, NamedTie, NpcBatch, TieBatch, WorldSpec


@dataclass(frozen=True, slots=True)
class TiesPlan:
    npcs: list[NamedNpc]
    """Those whom the world lacks."""
    known: int
    ties: list[NamedTie]
    not_held: int
    """Ties from a player or an entity, who hold none."""

    @property
    def size(self) -> int:
        return len(self.npcs) + len(self.ties)


async def plan_for(client: WorldClient, society: Society) -> TiesPlan:
    """Changes nothing."""
    known = await KnownPeople.of(client)
    ids, found = _ids_for(society, known), known.names.keys()
    new = [
        NamedNpc(id=ids[key], name=person.name or key, faction=person.faction)
        for key, person in society.people.items()
        if person.is_npc and ids[key] not in found
    ]
    npcs = known.npcs | {npc.id for npc in new}
    ties = [
        NamedTie(npc=ids[holder], to=ids[to], closeness=tie.closeness, label=tie.label)
        for holder, held in society.ties.items()
        for to, tie in held.items()
    ]
    held = [tie for tie in ties if tie.npc in npcs]
    return TiesPlan(new, len(known.npcs & set(ids.values())), held, len(ties) - len(held))


async def carry_out(
    client: WorldClient, plan: TiesPlan, advance: Callable[[int], None], *, replace: bool
) -> TieCounts:
    chinese = sum(is_chinese(npc.name) for npc in plan.npcs) > len(plan.npcs) / 2
    await ensure_world(client, WorldSpec(language="zh" if chinese else "en"))
    for start in range(0, len(plan.npcs), LARGEST_BATCH):
        batch = NpcBatch(npcs=tuple(plan.npcs[start : start + LARGEST_BATCH]))
        advance((await client.call("POST", "npcs", body=batch, answer=Count)).count)
    counts = Counter[str]()
    for start in range(0, len(plan.ties), LARGEST_BATCH):
        ties = TieBatch(ties=tuple(plan.ties[start : start + LARGEST_BATCH]), replace=replace)
        counts.update(dict(await client.call("POST", "ties", body=ties, answer=TieCounts)))
        advance(len(ties.ties))
    return TieCounts(added=counts["added"], changed=counts["changed"], kept=counts["kept"])


def _ids_for(society: Society, known: KnownPeople) -> dict[str, str]:
    """A graph tool's own numbers mean nothing in a world, so a name that is unique takes their place."""
    namesakes = Counter((person.name or "").casefold() for person in society.people.values())
    ids: dict[str, str] = {}
    keys: dict[str, str] = {}
    for key, person in society.people.items():
        name = person.name if person.name and namesakes[person.name.casefold()] == 1 else key
        is_serial = key.removeprefix("n").isdigit() and key not in known.names
        who = (
            known.id_of(name if is_serial else key)
            or known.id_of(name)
            or usable_id(name if is_serial else key)
        )
        if keys.setdefault(who, key) != key:
            raise Invalid(
                f"{keys[who]!r} and {key!r} would both be {who!r}. Spell them alike, or rename one."
            )
        ids[key] = who
    return ids
