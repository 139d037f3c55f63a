"""A world's NPCs, templates, ties, players and entities, as its callers reach them."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from townsfolk.actors.intent.step_views import step_views
from townsfolk.actors.model.blanks import unknown_blanks
from townsfolk.actors.model.definition import TieSpec
from townsfolk.actors.model.views import StepView
from townsfolk.memory.model.memories import PartyType
from townsfolk.world.api import answers, requests
from townsfolk.world.api.faults import as_one_item, check_id
from townsfolk.world.api.history_models import Graph
from townsfolk.world.cast import careers, definitions, removal
from townsfolk.world.cast.revisions import Expected, Revised, check_revision, revision_of
from townsfolk.world.cast.steps import settle_step
from townsfolk.world.cast.ties import drop_tie, graph_of, put_ties
from townsfolk.world.core import lookups
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.state import Member, Template
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.store.world_store import WorldStore

WARNINGS_LOGGED = 20

logger = logging.getLogger(__name__)


class Cast:
    def __init__(self, store: WorldStore, writer: Writer) -> None:
        self._store = store
        self._writer = writer

    async def put_npcs(self, batch: requests.NpcBatch) -> answers.Count:
        size = len(batch.npcs)
        await self._writer.submit(lambda step: definitions.put_npcs(step, batch), batch.generation, size)
        return answers.Count(count=size, warnings=self._warnings(batch))

    def _warnings(self, batch: requests.NpcBatch) -> tuple[str, ...]:
        warnings = tuple(f"{npc.id}: {each}" for npc in batch.npcs for each in unknown_blanks(npc))
        for warning in warnings[:WARNINGS_LOGGED]:
            logger.warning("World %r, NPC %s", self._store.id, warning)
        return warnings

    async def put_npc(self, npc: str, spec: requests.PutNpc) -> answers.NpcView:
        return (await self.revise_npc(npc, spec, None)).view

    async def revise_npc(
        self, npc: str, spec: requests.PutNpc, revision: Expected
    ) -> Revised[answers.NpcView]:
        batch = requests.NpcBatch(npcs=(requests.NamedNpc(**dict(spec.definition()), id=check_id(npc)),))
        with as_one_item():
            made = await self._if_at(npc, revision, partial(definitions.put_npcs, batch=batch), spec)
        self._warnings(batch)
        return Revised(await self.npc(npc), made)

    async def npc(self, npc: str) -> answers.NpcView:
        return (await self.revised_npc(npc)).view

    async def revised_npc(self, npc: str) -> Revised[answers.NpcView]:
        return await look(
            self._store,
            lambda snapshot: Revised(lookups.npc_view(snapshot, npc), revision_of(snapshot.roster, npc)),
        )

    async def _if_at(
        self, who: str, revision: Expected, work: Callable[[Step], Awaitable[object]], write: requests.Write
    ) -> str:
        """Returns the revision that the work made."""

        async def checked(step: Step) -> str:
            check_revision(step.roster, who, revision)
            await work(step)
            return revision_of(step.roster, who)

        return await self._writer.submit(checked, write.generation)

    async def npcs(self, paging: requests.Paging) -> answers.Page[answers.NpcView]:
        return await look(
            self._store, lambda snapshot: lookups.npcs(snapshot, paging, partial(lookups.npc_view, snapshot))
        )

    async def rename(self, npc: str, request: requests.Rename, revision: Expected = None) -> answers.NpcView:
        await self._if_at(npc, revision, lambda step: careers.change(step, npc, request), request)
        return await self.npc(npc)

    async def remove(self, npc: str, request: requests.Write, revision: Expected = None) -> None:
        await self._if_at(npc, revision, lambda step: removal.remove(step, npc), request)

    async def retire(self, npc: str, request: requests.Write) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.retire(step, npc), request.generation)
        return await self.npc(npc)

    async def revive(self, npc: str, request: requests.Write) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.revive(step, npc), request.generation)
        return await self.npc(npc)

    async def steps(self, npc: str, paging: requests.Paging) -> answers.Page[StepView]:
        return await look(
            self._store, lambda snapshot: lookups.page_from(step_views(snapshot.npc(npc)), paging)
        )

    async def settle_step(self, npc: str, step: str, answer: requests.StepAnswer) -> StepView:
        return await self._writer.submit(
            partial(settle_step, npc=npc, name=step, answer=answer), answer.generation
        )

    async def put_template(self, template: str, spec: requests.PutNpc) -> answers.TemplateView:
        work = partial(careers.put_template, template=check_id(template), spec=spec)
        return lookups.template_view(await self._writer.submit(work, spec.generation))

    async def template(self, template: str) -> answers.TemplateView:
        found = await look(self._store, lambda snapshot: careers.template_in(snapshot.records, template))
        return lookups.template_view(found)

    async def templates(self, paging: requests.Paging) -> answers.Page[answers.TemplateView]:
        return await lookups.world_page(self._store, Template, paging, lookups.template_view)

    async def drop_template(self, template: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: careers.drop_template(step, template), request.generation)

    async def spawn(self, template: str, batch: requests.SpawnBatch) -> answers.Spawned:
        work = partial(careers.spawn, template=template, batch=batch)
        return await self._writer.submit(work, batch.generation, len(batch.npcs))

    async def put_ties(self, batch: requests.TieBatch) -> answers.TieCounts:
        return await self._writer.submit(partial(put_ties, batch=batch), batch.generation, len(batch.ties))

    async def put_tie(self, npc: str, to: str, spec: requests.PutTie) -> TieSpec:
        self._writer.step.roster.profile(npc)
        tie = requests.NamedTie(npc=npc, to=check_id(to), closeness=spec.closeness, label=spec.label)
        with as_one_item():
            await self.put_ties(requests.TieBatch(ties=(tie,), replace=True, generation=spec.generation))
        return TieSpec(closeness=tie.closeness, label=tie.label)

    async def drop_tie(self, npc: str, to: str, request: requests.Write) -> None:
        await self._writer.submit(partial(drop_tie, npc=npc, to=to), request.generation)

    async def graph(self, *, with_players: bool = False) -> Graph:
        return await look(self._store, lambda snapshot: graph_of(snapshot, with_players=with_players))

    async def put_player(self, player: str, spec: requests.PlayerSpec) -> answers.PlayerView:
        return lookups.player_view(await self._put_member(check_id(player), spec))

    async def player(self, player: str) -> answers.PlayerView:
        return lookups.player_view(await self._member(player, "player"))

    async def players(self, paging: requests.Paging) -> answers.Page[answers.PlayerView]:
        return await lookups.world_page(self._store, Member, paging, lookups.player_view, "player")

    async def put_entity(self, entity: str, spec: requests.EntitySpec) -> answers.EntityView:
        return (await self.revise_entity(entity, spec, None)).view

    async def revise_entity(
        self, entity: str, spec: requests.EntitySpec, revision: Expected
    ) -> Revised[answers.EntityView]:
        work = partial(definitions.put_member, who=check_id(entity), spec=spec)
        made = await self._if_at(entity, revision, work, spec)
        return Revised(await self.entity(entity), made)

    async def entity(self, entity: str) -> answers.EntityView:
        return (await self.revised_entity(entity)).view

    async def revised_entity(self, entity: str) -> Revised[answers.EntityView]:
        def read(snapshot: Snapshot) -> Revised[answers.EntityView]:
            view = lookups.entity_view(snapshot.roster.known(entity, "entity"))
            return Revised(view, revision_of(snapshot.roster, entity))

        return await look(self._store, read)

    async def entities(self, paging: requests.Paging) -> answers.Page[answers.EntityView]:
        return await lookups.world_page(self._store, Member, paging, lookups.entity_view, "entity")

    async def _put_member(self, who: str, spec: requests.PlayerSpec | requests.EntitySpec) -> Member:
        work = partial(definitions.put_member, who=who, spec=spec)
        return await self._writer.submit(work, spec.generation)

    async def _member(self, member: str, type: PartyType) -> Member:
        return await look(self._store, lambda snapshot: snapshot.roster.known(member, type))
