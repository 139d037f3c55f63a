"""What a world's NPCs remember, know and feel, as its callers reach it."""

from functools import partial

from townsfolk.actors.dialogue.prompts.budget import BudgetTooSmall, fit
from townsfolk.actors.dialogue.prompts.sections import Occasion, gather, latest_line
from townsfolk.actors.dialogue.prompts.shape import Brief
from townsfolk.actors.model.messages import Cue
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.model.views import BondView, FactView, MemoryDetail, MemoryView, MindView, PromiseView
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.runtime.mind_view import mind_view
from townsfolk.memory.model.lore import Lore
from townsfolk.world.api import answers, requests
from townsfolk.world.api.errors import Fault, Invalid
from townsfolk.world.api.faults import check_id
from townsfolk.world.api.requests import BriefRequest, Recall
from townsfolk.world.cast import definitions
from townsfolk.world.core import lookups
from townsfolk.world.core.names import bond_today, in_todays_names
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.writer import Writer
from townsfolk.world.minds import edits, rederivation
from townsfolk.world.search.recall import Recaller, recalled
from townsfolk.world.speech.reading import WorldReader
from townsfolk.world.store.world_store import WorldStore

MATCHES_CONSIDERED = 40
"""More than a brief takes, as some are in its conversation already and some are lore or hearsay."""


class Minds:
    def __init__(self, store: WorldStore, writer: Writer, recaller: Recaller, reader: WorldReader) -> None:
        self._reader = reader
        self._store = store
        self._writer = writer
        self._recaller = recaller

    async def memories(self, npc: str, wanted: requests.MemoryFilter) -> answers.Page[MemoryView]:
        return await look(self._store, lambda snapshot: lookups.memories(snapshot, npc, wanted))

    async def memory(self, npc: str, memory: str) -> MemoryDetail:
        return await look(self._store, lambda snapshot: lookups.memory(snapshot, npc, memory))

    async def edit_memory(self, npc: str, memory: str, edit: requests.MemoryEdit) -> MemoryDetail:
        return await self._writer.submit(
            lambda step: edits.edit_memory(step, npc, memory, edit), edit.generation
        )

    async def forget_memory(self, npc: str, memory: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: edits.forget_memory(step, npc, memory), request.generation)

    async def rederive(self, npc: str, request: requests.Rederivation) -> answers.Rederived:
        return await rederivation.rederive(self._writer, self._reader, self._recaller.lens(), npc, request)

    async def facts(self, npc: str, wanted: requests.FactFilter) -> answers.Page[FactView]:
        return await look(self._store, lambda snapshot: lookups.facts(snapshot, npc, wanted))

    async def set_fact(self, npc: str, about: str, key: str, spec: requests.FactSpec) -> FactView:
        about, key = check_id(about), check_id(key)
        return await self._writer.submit(
            lambda step: edits.set_fact(step, npc, about, key, spec), spec.generation
        )

    async def lore(self, paging: requests.Paging) -> answers.Page[answers.LoreView]:
        return await lookups.world_page(self._store, Lore, paging, lookups.lore_view)

    async def put_lore(self, lore: str, spec: requests.LoreSpec) -> answers.LoreView:
        check_id(lore)
        return await self._writer.submit(lambda step: edits.put_lore(step, lore, spec), spec.generation)

    async def drop_lore(self, lore: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: edits.drop_lore(step, lore), request.generation)

    async def recall(self, npc: str, request: requests.Recall) -> answers.Recalled:
        found = await self._recaller.search(npc, request)
        return await look(self._store, lambda snapshot: recalled(snapshot.npc(npc), found, request))

    async def brief(self, npc: str, request: requests.BriefRequest) -> Brief:
        return await brief(self._store, self._recaller, npc, request)

    async def mind(self, npc: str, query: requests.MindQuery) -> MindView:
        return await look(self._store, lambda snapshot: _mind(snapshot, npc, query.player))

    async def minds(self, wanted: requests.MindFilter) -> answers.Page[answers.NamedMind]:
        def view(snapshot: Snapshot, npc: str) -> answers.NamedMind:
            return answers.NamedMind(**dict(_mind(snapshot, npc, wanted.player)), id=npc)

        return await look(
            self._store, lambda snapshot: lookups.npcs(snapshot, wanted, partial(view, snapshot))
        )

    async def opinions(self, player: str, wanted: requests.OpinionFilter) -> answers.Page[answers.Opinion]:
        return await look(self._store, lambda snapshot: _opinions(snapshot, player, wanted))

    async def bond(self, npc: str, who: str) -> BondView:
        return await look(self._store, lambda snapshot: bond_today(snapshot.records, snapshot.npc(npc), who))

    async def set_bond(self, npc: str, who: str, spec: requests.BondSpec) -> BondView:
        check_id(who)
        return await self._writer.submit(
            lambda step: definitions.set_bond(step, npc, who, spec), spec.generation
        )

    async def promises(self, npc: str, paging: requests.Paging) -> answers.Page[PromiseView]:
        return await look(self._store, lambda snapshot: lookups.promises(snapshot, npc, paging))


def _mind(snapshot: Snapshot, npc: str, player: str | None) -> MindView:
    mind = mind_view(owner := snapshot.npc(npc), player)
    return mind.model_copy(update={"reasons": in_todays_names(snapshot.records, owner, mind.reasons, player)})


def _opinions(
    snapshot: Snapshot, player: str, wanted: requests.OpinionFilter
) -> answers.Page[answers.Opinion]:
    def knows(npc: str) -> bool:
        return snapshot.archive_of(npc).get(Bond, player) is not None

    def view(npc: str) -> answers.Opinion:
        bond = bond_now(owner := snapshot.npc(npc), player)
        return answers.Opinion(
            npc=npc,
            name=owner.spec.name,
            known=knows(npc),
            trust=bond.trust,
            affection=bond.affection,
            familiarity=bond.familiarity,
        )

    snapshot.roster.known(player, "player")
    return lookups.npcs(snapshot, wanted, view, knows if wanted.known else bool)


async def brief(store: WorldStore, recaller: Recaller, npc: str, request: BriefRequest) -> Brief:
    player = request.player
    recaller.check(npc, player)
    mode = recaller.scope(npc, player, request.mode).mode
    cues: tuple[Cue, ...] = ()
    if query := request.text or await look(store, lambda snapshot: latest_line(snapshot.npc(npc), player)):
        search = Recall(query=query, player=player, mode=mode, k=MATCHES_CONSIDERED)
        cues = (await recaller.search(npc, search, convincing_only=True)).cues

    def build(snapshot: Snapshot) -> Brief:
        owner = snapshot.npc(npc)
        rules = owner.rules.brief
        occasion = Occasion(player, request.text, cues, mode, request.time_labels or rules.time_labels)
        try:
            return fit(gather(owner, occasion), request.budget or rules.budget, owner.language, mode)
        except BudgetTooSmall as error:
            cure = "Give at least that, or shorten the persona or the rule brief.last_exchanges."
            raise Invalid([Fault(("budget",), f"{error} {cure}")]) from None

    return await look(store, build)
