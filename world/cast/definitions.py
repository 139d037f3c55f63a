"""Defining NPCs, players and entities, and setting a bond."""

from collections.abc import Collection, Iterable, Iterator

import orjson
from pydantic import ValidationError

from townsfolk.actors.model.companion_definition import arcs_in
from townsfolk.actors.model.conditions import Trigger
from townsfolk.actors.model.definition import NpcSpec, RuleOverrides
from townsfolk.actors.model.messages import AddTies, CompanyChanged, PlanAhead, SetBond, SettleAbsence
from townsfolk.actors.model.rules import Rules
from townsfolk.actors.model.schedule import outings
from townsfolk.actors.model.things import Description
from townsfolk.actors.model.views import BondView
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import PartyType
from townsfolk.world.api.errors import Conflict, Fault, Invalid, Location, NotFound, suggestion
from townsfolk.world.api.faults import faults_of
from townsfolk.world.api.requests import BondSpec, EntitySpec, NpcBatch, PlayerSpec
from townsfolk.world.cast.steps import step_faults
from townsfolk.world.core.names import bond_today
from townsfolk.world.core.roster import LURKING, Roster, rules_with
from townsfolk.world.core.state import Member
from townsfolk.world.core.step import Step

_DESCRIBING = ("description", "facts", "known_to")


def checked_rules(*layers: RuleOverrides, within: Location = ("rules",)) -> Rules:
    try:
        return rules_with(*layers)
    except ValidationError as error:
        raise Invalid(faults_of(error.errors(), Rules, within)) from None
    except orjson.JSONEncodeError as error:
        raise Invalid(
            [Fault(within, f"This cannot be stored ({error}). Use plain numbers and text.")]
        ) from None


def absence_differs(before: Rules, after: Rules) -> bool:
    return (before.absence, before.player_day) != (after.absence, after.player_day)


def check_npcs(roster: Roster, batch: NpcBatch) -> None:
    faults: list[Fault] = []
    seen = set()
    for position, npc in enumerate(batch.npcs):
        here = ("npcs", position)
        if npc.id in seen:
            faults.append(
                Fault((*here, "id"), f"{npc.id!r} is in this batch twice. Give each NPC an id of its own.")
            )
        seen.add(npc.id)
        if npc.id in npc.ties:
            faults.append(Fault((*here, "ties", npc.id), "An NPC cannot have a tie to itself. Remove it."))
        faults += (*unknown_names(roster, npc, here), *step_faults(roster, npc.id, npc, here))
        kinds = npc.rules.get("kinds")
        unknown = (
            [kind for kind in kinds if kind not in roster.rules.kinds] if isinstance(kinds, dict) else []
        )
        for kind in unknown:
            cure = suggestion(kind, roster.rules.kinds) or " Add it to the world's rules first."
            faults.append(Fault((*here, "rules", "kinds", kind), f"The world has no such kind.{cure}"))
        try:
            if not unknown:
                checked_rules(roster.setup.rules, npc.rules, within=(*here, "rules"))
        except Invalid as refusal:
            faults += refusal.faults
    if faults:
        raise Invalid(faults)
    for position, npc in enumerate(batch.npcs):
        member_of_type(roster, npc.id, "npc", ("npcs", position, "id"))


async def put_npcs(step: Step, batch: NpcBatch) -> None:
    check_npcs(step.roster, batch)
    await define(step, {npc.id: npc.definition() for npc in batch.npcs})
    step.journal("npcs", batch)


async def define(step: Step, specs: dict[str, NpcSpec]) -> None:
    """A definition changes, and the life stays."""
    roster = step.roster
    had_plans = {npc for npc in specs if roster.member(npc) and roster.profile(npc).spec.intent.plans}
    for npc, spec in specs.items():
        if roster.member(npc) and absence_differs(
            roster.profile(npc).rules, rules_with(roster.setup.rules, spec.rules)
        ):
            await step.post(npc, SettleAbsence())
    await step.drain()
    moved = [place for npc, spec in specs.items() for place in _places_affected(roster, npc, spec)]
    for npc, spec in specs.items():
        if member := roster.member(npc):
            await step.put_member(replace(member, name=spec.name))
            if roster.profile(npc).spec.model_copy(update={"place": spec.place}) != spec:
                step.indexes.forget(npc)
        roster.define(npc, spec)
    for npc, spec in specs.items():
        if spec.ties:
            await step.post(npc, AddTies(spec.ties))
    await plan_ahead(step, specs, had_plans)
    await note_moves(step, moved, but=specs)


def _places_affected(roster: Roster, npc: str, spec: NpcSpec) -> Iterator[str | None]:
    before = roster.profile(npc).spec if roster.member(npc) else None
    if before is None or (before.place, before.schedule) != (spec.place, spec.schedule):
        for each in filter(None, (before, spec)):
            yield from (each.place, *(slot.place for slot in each.schedule))


async def note_moves(step: Step, places: Iterable[str | None], but: Collection[str] = ()) -> None:
    lurking = {npc for place in filter(None, set(places)) for npc in step.roster.listed(LURKING, place)}
    for npc in filter(step.roster.is_living_npc, sorted(lurking.difference(but))):
        await step.post(npc, CompanyChanged())


async def plan_ahead(step: Step, npcs: Iterable[str], had_plans: Collection[str] = ()) -> None:
    for npc in filter(step.roster.is_living_npc, npcs):
        spec = step.roster.profile(npc).spec
        if outings(spec) or spec.intent.plans or npc in had_plans:
            await step.post(npc, PlanAhead())


async def put_member(step: Step, who: str, spec: PlayerSpec | EntitySpec) -> Member:
    type: PartyType = "player" if isinstance(spec, PlayerSpec) else "entity"
    member = member_of_type(step.roster, who, type, ("id",)) or Member(who, type, who)
    was_at = member.place
    # Null clears a field that may be empty, and leaves any other as it is.
    given = spec.model_dump(exclude_unset=True, exclude={"generation", *_DESCRIBING})
    if isinstance(spec, EntitySpec):
        member = replace(member, description=_described(member.description or Description(), spec))
    member = replace(
        member,
        **{
            name: value
            for name, value in given.items()
            if value is not None or name in ("memory_mode", "faction", "place")
        },
    )
    await step.put_member(member)
    if member.place != was_at:
        await note_moves(step, (was_at, member.place))
    step.journal(type, spec, path=(who,))
    return member


def _described(before: Description, spec: EntitySpec) -> Description | None:
    given = spec.model_fields_set
    after = Description(
        spec.description if "description" in given else before.text,
        (spec.facts or {}) if "facts" in given else before.facts,
        (spec.known_to or ()) if "known_to" in given else before.known_to,
    )
    return None if after == Description() else after


async def set_bond(step: Step, npc: str, who: str, spec: BondSpec) -> BondView:
    step.roster.profile(npc)
    if who == npc:
        raise Invalid("An NPC has no bond with itself. Name someone else.")
    if step.roster.rules.cast.unknown_actors == "refuse" and step.roster.member(who) is None:
        raise NotFound(f"There is nobody with the id {who!r}.{step.roster.near(who) or ' Define it first.'}")
    member = step.roster.member(who) or Member(who, "player", who)
    await step.put_member(member)
    owner = await step.instruct(npc, SetBond(member.party, spec.trust, spec.affection, spec.familiarity))
    step.journal("bond", spec, path=(npc, who))
    return bond_today(step.records, owner, who)


def member_of_type(roster: Roster, who: str, type: PartyType, location: Location) -> Member | None:
    member = roster.member(who)
    if member and member.type != type:
        message = f"The id {who!r} is taken by the {member.type} {member.name}. Use another id."
        if member.type == "player":
            message += f' If that is a mistake, send {{"type": "{type}"}} to POST /players/{who}/recast.'
        raise Conflict([Fault(location, message)])
    return member


def unknown_names(roster: Roster, spec: NpcSpec, here: Location) -> Iterator[Fault]:
    """A misspelt one would never hold, and nobody would know why."""
    companion, kinds = spec.companion, roster.rules.kinds
    arcs = arcs_in(companion, roster.setup.language)
    for where, condition in spec.conditions():
        at = (*here, *where)
        yield from _unknown(condition.belief, companion.beliefs, "belief", (*at, "belief"))
        yield from _unknown(condition.stage, arcs, "arc", (*at, "stage"))
        for arc in condition.stage.keys() & arcs.keys():
            stages = [stage.id for stage in arcs[arc].stages]
            yield from _unknown(condition.stage[arc], stages, "stage", (*at, "stage", arc))
        if isinstance(condition, Trigger) and condition.happens:
            yield from _unknown(condition.happens.kind, kinds, "kind", (*at, "happens", "kind"))
    if companion.diary:
        yield from _unknown(companion.diary.exclude, kinds, "kind", (*here, "companion", "diary", "exclude"))


def no_such(what: str, name: str, known: Collection[str]) -> str:
    listed = f" Use one of: {', '.join(known)}." if known else " Define it in the NPC's `companion`."
    return f"There is no {what} {name!r}.{suggestion(name, known) or listed}"


def _unknown(names: Collection[str], known: Collection[str], what: str, at: Location) -> Iterator[Fault]:
    return (Fault(at, no_such(what, name, known)) for name in names if name not in known)
