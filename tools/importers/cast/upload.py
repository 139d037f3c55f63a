"""Putting NPCs and lore into a world. What a designer has written there changes only when they ask."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.rules import merged
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.words import is_chinese
from townsfolk.tools.connection import WorldClient
from townsfolk.tools.importers.cast.company import Character, Company
from townsfolk.tools.importers.people import KnownPeople, ensure_world, usable_id, world_exists
from townsfolk.world.api.answers import Count, LoreView, NpcView, Page
from townsfolk.world.api.errors import Invalid, suggestion
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import LoreSpec, NamedNpc, NpcBatch, WorldSpec

NPCS_IN_A_REQUEST = 100
"""Few enough that long personas stay under the limit on a body."""


@dataclass
class IdsByFate:
    """The ids of one sort of thing, by what becomes of them."""

    created: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    same: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """They differ from the file's, and stay."""

    def decide(self, name: str, current: object, wanted: object, *, replace: bool) -> bool:
        """Whether to send it."""
        differing = self.changed if replace else self.kept
        fate = self.created if current is None else self.same if current == wanted else differing
        fate.append(name)
        return fate is self.created or fate is self.changed


@dataclass
class CastPlan:
    npcs: list[NamedNpc] = field(default_factory=list)
    lore: dict[str, LoreSpec] = field(default_factory=dict)
    stale_lore: list[str] = field(default_factory=list)
    """What an earlier form of a replaced card gave."""
    outcomes: dict[str, IdsByFate] = field(default_factory=lambda: {"NPCs": IdsByFate(), "Lore": IdsByFate()})

    @property
    def size(self) -> int:
        return len(self.npcs) + len(self.lore) + len(self.stale_lore)


async def plan_for(client: WorldClient, company: Company, *, replace: bool) -> CastPlan:
    """Changes nothing."""
    known, plan = await KnownPeople.of(client), CastPlan()
    listed = await client.listed(Page[LoreView], "lore") if await world_exists(client) else []
    held = {each.id: each.model_dump(exclude={"id"}) for each in listed}
    lore = dict(company.lore)
    characters = _with_ids(company.characters, known)
    everyone = KnownPeople(
        [], known.names | company.others | {npc: each.spec.name for npc, each in characters.items()}
    )
    for npc, character in characters.items():
        current = _definition_of(known.definitions[npc]) if npc in known.npcs else None
        wanted = _laid_over(current, _with_ties_matched(character.spec, everyone))
        is_bare = current is not None and _is_bare_namesake(current, character.spec)
        ties = known.definitions[npc].ties.keys() if current else set[str]()
        lacking = {to: tie for to, tie in wanted.ties.items() if to not in ties}
        compared = wanted.model_copy(update={"ties": lacking})
        if plan.outcomes["NPCs"].decide(npc, current, compared, replace=replace or is_bare):
            plan.npcs.append(NamedNpc(**dict(wanted), id=npc))
        elif current != compared:
            continue
        prefix = f"card-{fingerprint(npc)}-"
        own = {
            prefix + fingerprint(each.text): each.model_copy(update={"npc": npc})
            for each in character.lore or ()
        }
        lore |= own
        if replace and character.lore is not None:
            plan.stale_lore += [name for name in held if name.startswith(prefix) and name not in own]
    for name, piece in lore.items():
        wanted_lore = piece.model_dump(exclude={"generation"})
        if plan.outcomes["Lore"].decide(name, held.get(name), wanted_lore, replace=replace):
            plan.lore[name] = piece
    return plan


async def carry_out(client: WorldClient, plan: CastPlan, advance: Callable[[int], None]) -> None:
    texts = [npc.persona or npc.name for npc in plan.npcs] or [piece.text for piece in plan.lore.values()]
    await ensure_world(
        client, WorldSpec(language="zh" if 2 * sum(map(is_chinese, texts)) > len(texts) else "en")
    )
    for start in range(0, len(plan.npcs), NPCS_IN_A_REQUEST):
        batch = NpcBatch(npcs=tuple(plan.npcs[start : start + NPCS_IN_A_REQUEST]))
        advance((await client.call("POST", "npcs", body=batch, answer=Count)).count)
    for name, piece in plan.lore.items():
        await client.call("PUT", "lore", name, body=piece, answer=LoreView)
        advance(1)
    for name in plan.stale_lore:
        await client.delete("lore", name)
        advance(1)


def _with_ids(characters: list[Character], known: KnownPeople) -> dict[str, Character]:
    namesakes = Counter(each.spec.name.casefold() for each in characters)
    found: dict[str, Character] = {}
    for character in characters:
        name = character.spec.name
        npc = character.id or known.id_of(name) or usable_id(name)
        if (
            npc not in known.names
            and name.casefold() == known.names.get(alike := known.id_like(npc), "").casefold()
        ):
            npc = alike
        # One whom a file of ties or a chat brought in has its name for an id.
        if npc not in known.names and namesakes[name.casefold()] == 1 and usable_id(name) in known.npcs:
            npc = usable_id(name)
        if npc in known.names and npc not in known.npcs:
            raise Invalid(f"{npc!r} is a player or an entity in this world. Give the NPC another id.")
        if found.setdefault(npc, character) != character:
            raise Invalid(f"Two characters would have the id {npc!r}. Give one an id of its own.")
    return found


def _with_ties_matched(spec: NpcSpec, everyone: KnownPeople) -> NpcSpec:
    ties = {}
    for written, tie in spec.ties.items():
        if (to := everyone.id_of(written)) is None:
            cure = suggestion(written, everyone.names) or " Add them to the file or to the world."
            raise Invalid(f"{spec.name} has a tie to {written!r}, who is nobody here.{cure}")
        ties[to] = tie
    return spec.model_copy(update={"ties": ties}) if ties else spec


def _definition_of(npc: NpcView) -> NpcSpec:
    """Ties belong to its life, which a new definition leaves as it is."""
    return npc.definition().model_copy(update={"ties": {}})


def _laid_over(current: NpcSpec | None, given: NpcSpec) -> NpcSpec:
    if current is None:
        return given
    base = current.model_dump(mode="json")
    return parse(NpcSpec, merged(base, given.model_dump(mode="json", exclude_unset=True)))


def _is_bare_namesake(current: NpcSpec, given: NpcSpec) -> bool:
    """As a file of ties or a chat leaves one: with nothing that could be lost."""
    bare = NpcSpec(
        name=current.name, faction=current.faction if given.faction in (None, current.faction) else None
    )
    return current.name.casefold() == given.name.casefold() and current == bare
