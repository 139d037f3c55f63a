"""An NPC's comings and goings: spawned from a template, renamed, moved, retired and revived."""

from townsfolk.actors.model.messages import Retire, Revive
from townsfolk.actors.model.rules import merged
from townsfolk.memory.base.records import Records
from townsfolk.memory.base.values import replace
from townsfolk.world.api.answers import Spawned
from townsfolk.world.api.errors import Fault, Invalid, NotFound, suggestion
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import NamedNpc, NpcBatch, PutNpc, Rename, SpawnBatch, Write
from townsfolk.world.cast import definitions
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Member, Template
from townsfolk.world.core.step import Step


def template_in(records: Records, template: str) -> Template:
    if (found := records.get(Template, template)) is None:
        near = suggestion(template, (each.id for each in records.find(Template)))
        raise NotFound(f"There is no template {template!r}.{near or ' Define it first.'}")
    return found


async def put_template(step: Step, template: str, spec: PutNpc) -> Template:
    definitions.checked_rules(step.roster.setup.rules, spec.rules)
    step.records.put(made := Template(template, spec.definition()))
    step.journal("template", spec, path=(template,))
    return made


async def drop_template(step: Step, template: str) -> None:
    step.records.drop(template_in(step.records, template))
    step.journal("drop_template", Write(), path=(template,))


async def spawn(step: Step, template: str, batch: SpawnBatch) -> Spawned:
    """Each gets a definition of its own, so a later change to the template leaves it as it is."""
    base = template_in(step.records, template).spec.model_dump(mode="json", exclude_defaults=True)
    npcs, faults = [], []
    for position, each in enumerate(batch.npcs):
        given = each.model_dump(mode="json", exclude_unset=True, exclude=set() if each.name else {"name"})
        try:
            npc = parse(NamedNpc, merged(base, given))
        except Invalid as refusal:
            faults += [Fault(("npcs", position, *fault.location), fault.message) for fault in refusal.faults]
        else:
            # A template's tie to the captain means nothing to the captain.
            npcs.append(
                npc.model_copy(update={"ties": {to: tie for to, tie in npc.ties.items() if to != npc.id}})
            )
    if faults:
        raise Invalid(faults)
    definitions.check_npcs(step.roster, NpcBatch(npcs=tuple(npcs)))
    if new := tuple(npc for npc in npcs if step.roster.member(npc.id) is None):
        await definitions.put_npcs(step, NpcBatch(npcs=new))
    return Spawned(created=len(new), existing=len(npcs) - len(new))


async def change(step: Step, npc: str, request: Rename) -> None:
    await definitions.define(step, {npc: step.roster.profile(npc).spec.model_copy(update=request.changes)})
    step.journal("rename", request, path=(npc,))


async def retire(step: Step, npc: str) -> None:
    member = _npc(step.roster, npc)
    if member.is_living_npc:
        await step.instruct(npc, Retire())
    await step.put_member(replace(member, retired=True))
    step.journal("retire", Write(), path=(npc,))


async def revive(step: Step, npc: str) -> None:
    member = _npc(step.roster, npc)
    if not member.is_living_npc:
        await step.instruct(npc, Revive(step.turn_after_events))
        await step.put_member(replace(member, retired=False, died_at=None))
        step.journal("revive", Write(), path=(npc,))


def _npc(roster: Roster, npc: str) -> Member:
    member = roster.member(roster.profile(npc).id)
    assert member, "whoever is defined is a member"
    return member
