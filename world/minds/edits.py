"""What designers and games put into memory by hand: edits, facts and lore."""

from townsfolk.actors.dialogue.rendering.memory_views import fact_view, memory_detail
from townsfolk.actors.model.messages import Claim, Edit, SetFact
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.views import FactView, MemoryDetail
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.edits import locks_about
from townsfolk.memory.model.facts import fact_about
from townsfolk.memory.model.lore import KeyTest, Lore
from townsfolk.memory.model.memories import SPEECH, Account, Memory, Party
from townsfolk.world.api.answers import LoreView
from townsfolk.world.api.errors import Conflict, Fault, Invalid, NotFound, suggestion
from townsfolk.world.api.requests import FactSpec, LoreSpec, MemoryEdit, Write
from townsfolk.world.core.givens import put_given
from townsfolk.world.core.lookups import held, lore_view
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.step import Step


async def edit_memory(step: Step, npc: str, memory_id: str, request: MemoryEdit) -> MemoryDetail:
    owner = await step.look_at(npc)
    memory = _editable(owner, memory_id)
    account = _corrected(step.roster, memory, request)
    about = next((party for party in account.parties if party.id != npc), None)
    stays_locked = memory.locked and request.locked is not False
    if (request.locked or stays_locked) and not (memory.locked and about == memory.about):
        _check_locks(owner, about)
    owner = await step.instruct(npc, Edit(memory_id, request.locked, account))
    if account != memory.account and memory.event:
        step.timers.call_off_tellings(npc, of=memory.event)
    step.journal("edit", request, path=(npc, memory_id))
    return memory_detail(owner, held(owner, memory_id))


async def forget_memory(step: Step, npc: str, memory_id: str) -> None:
    memory = _editable(await step.look_at(npc), memory_id)
    if memory.locked:
        raise Conflict('This memory is locked. Unlock it first, with PATCH and {"locked": false}.')
    await step.instruct(npc, Edit(memory_id, forget=True))
    if memory.event:
        step.timers.call_off_tellings(npc, of=memory.event)
    step.journal("forget", Write(), path=(npc, memory_id))


async def set_fact(step: Step, npc: str, about: str, key: str, spec: FactSpec) -> FactView:
    member = step.roster.member(about)
    is_player = member is not None and member.type == "player"
    owner = await step.instruct(
        npc, SetFact(Claim(about, key, spec.value), spec.privacy, is_player, step.turn_after_events)
    )
    step.journal("fact", spec, path=(npc, about, key))
    fact = fact_about(owner.memory, about, key)
    assert fact, "it has just been set"
    return fact_view(owner, fact)


async def put_lore(step: Step, lore_id: str, spec: LoreSpec) -> LoreView:
    if spec.npc and ((member := step.roster.member(spec.npc)) is None or member.type != "npc"):
        cure = step.roster.near(spec.npc, "npc") or " Define it first."
        raise Invalid([Fault(("npc",), f"There is no NPC {spec.npc!r}.{cure}")])
    tests = tuple(KeyTest(each.holds, each.keys) for each in spec.only_if)
    lore = Lore(lore_id, spec.text, spec.keys, spec.faction, spec.npc, spec.privacy, step.now, tests)
    await put_given(step, [lore])
    step.journal("lore", spec, path=(lore_id,))
    return lore_view(lore)


async def drop_lore(step: Step, lore_id: str) -> None:
    lore = step.records.get(Lore, lore_id)
    if lore is None:
        near = suggestion(lore_id, (each.id for each in step.records.find(Lore)))
        raise NotFound(f"There is no lore {lore_id!r}.{near}")
    await put_given(step, drop=[lore])
    step.journal("drop_lore", Write(), path=(lore_id,))


def _editable(owner: Npc, memory_id: str) -> Memory:
    if memory_id in owner.lore:
        raise Conflict(
            f"This is lore, which others may share. Change it at /lore/{owner.lore[memory_id].id}."
        )
    return held(owner, memory_id)


def _check_locks(owner: Npc, about: Party | None) -> None:
    limit = owner.rules.editing.locks
    if about and about.type == "player" and locks_about(owner.memory, about.id) >= limit:
        raise Conflict(
            [
                Fault(
                    ("locked",),
                    f"{limit} memories about {about.id!r} are locked, which is the limit. Unlock one first.",
                )
            ]
        )


def _corrected(roster: Roster, memory: Memory, request: MemoryEdit) -> Account:
    account = memory.account
    if memory.digest and (request.text or request.who or request.whom):
        raise Conflict(
            "A summary is counted from events, and cannot be corrected. It can be locked or forgotten."
        )
    if request.text:
        # The old details must not come back beside the new text.
        account = replace(account, text=request.text, object=None, place=None, whole=account.kind != SPEECH)
    actor = _party(roster, request.who, "who") or account.actor
    target = _party(roster, request.whom, "whom") or account.target
    if (request.who or request.whom) and actor and target and actor.id == target.id:
        raise Invalid([Fault(("whom",), "`who` and `whom` would be the same. To swap them, give both.")])
    return replace(account, actor=actor, target=target)


def _party(roster: Roster, who: str | None, field: str) -> Party | None:
    if who is None:
        return None
    if member := roster.member(who):
        return member.party
    raise Invalid(
        [
            Fault(
                (field,),
                f"There is nobody with the id {who!r}.{roster.near(who) or ' Define them first.'}",
            )
        ]
    )
