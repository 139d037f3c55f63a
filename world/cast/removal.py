"""Deleting an NPC. Others keep their memories of it, which hold the name that it had."""

from townsfolk.actors.model.messages import Perish, Retire, Sever
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.state.tie import Tie
from townsfolk.memory.base.records import Query, Records
from townsfolk.memory.model.lore import Lore, scope
from townsfolk.world.api.requests import Write
from townsfolk.world.cast.definitions import note_moves
from townsfolk.world.cast.ties import untie
from townsfolk.world.core.givens import put_given
from townsfolk.world.core.state import SetAside, SideStory, Unvoiced
from townsfolk.world.core.step import Step


async def remove(step: Step, npc: str) -> None:
    spec = step.roster.profile(npc).spec
    if step.roster.is_living_npc(npc):
        # Players who wait for its reply are told that none will come.
        await step.instruct(npc, Retire())
    await step.instruct(npc, Perish())
    step.timers.cancel(lambda timer: timer.npc == npc)
    step.timers.call_off_tellings(npc)
    step.roster.remove(npc)
    step.indexes.forget(npc)
    left: list[SideStory | SetAside] = [*step.records.find(SideStory), *step.records.find(SetAside)]
    for record in left:
        if record.npc == npc:
            step.records.drop(record)
    for held in step.records.find(Unvoiced):
        if held.output.npc == npc:
            step.records.drop(held)
            step.announce(held.output)
    if own_lore := step.records.find(Lore, Query(subject=scope(npc=npc))):
        await put_given(step, drop=own_lore)
    for other in step.roster.npc_ids():
        if _knows(step.records_of(other), npc):
            await step.post(other, Sever(npc))
            untie(step.roster, other, npc)
        await step.pace.rest()
    await note_moves(step, (spec.place, *(slot.place for slot in spec.schedule)))
    step.journal("drop_npc", Write(), path=(npc,))


def _knows(records: Records, npc: str) -> bool:
    return bool(records.get(Tie, npc) or records.get(Bond, npc))
