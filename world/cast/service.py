"""A world's NPCs, templates, ties, players and entities, as its callers reach them."""

import logging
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
from townsfolk.world.cast.steps import settle_step
from townsfolk.world.cast.ties import graph_of, put_ties
from townsfolk.world.core import lookups
from townsfolk.world.core.snapshot import look
from townsfolk.world.core.state import Member, Template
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
        warnings = tuple(f"{npc.id}: {each}" for npc in batch.npcs for each in unknown_blanks(npc))
        for warning in warnings[:WARNINGS_LOGGED]:
            logger.warning("World %r, NPC %s", self._store.id, warning)
        return answers.Count(count=size, warnings=warnings)

    async def put_npc(self, npc: str, spec: requests.PutNpc) -> answers.NpcView:
        named = requests.NamedNpc(**dict(spec.definition()), id=check_id(npc))
        with as_one_item():
            await self.put_npcs(requests.NpcBatch(npcs=(named,), generation=spec.generation))
        return await self.npc(npc)

    async def npc(self, npc: str) -> answers.NpcView:
        return await look(self._store, lambda snapshot: lookups.npc_view(snapshot, npc))

    async def npcs(self, paging: requests.Paging) -> answers.Page[answers.NpcView]:
        return await look(
            self._store, lambda snapshot: lookups.npcs(snapshot, paging, partial(lookups.npc_view, snapshot))
        )

    async def rename(self, npc: str, request: requests.Rename) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.change(step, npc, request), request.generation)
        return await self.npc(npc)

    async def remove(self, npc: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: removal.remove(step, npc), request.generation)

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

    async def graph(self, *, with_players: bool = False) -> Graph:
        return await look(self._store, lambda snapshot: graph_of(snapshot, with_players=with_players))

    async def put_player(self, player: str, spec: requests.PlayerSpec) -> answers.PlayerView:
        return lookups.player_view(await self._put_member(check_id(player), spec))

    async def player(self, player: str) -> answers.PlayerView:
        return lookups.player_view(await self._member(player, "player"))

    async def players(self, paging: requests.Paging) -> answers.Page[answers.PlayerView]:
        return await lookups.world_page(self._store, Member, paging, lookups.player_view, "player")

    async def put_entity(self, entity: str, spec: requests.EntitySpec) -> answers.EntityView:
        return lookups.entity_view(await self._put_member(check_id(entity), spec))

    async def entity(self, entity: str) -> answers.EntityView:
        return lookups.entity_view(await self._member(entity, "entity"))

    async def entities(self, paging: requests.Paging) -> answers.Page[answers.EntityView]:
        return await lookups.world_page(self._store, Member, paging, lookups.entity_view, "entity")

    async def _put_member(self, who: str, spec: requests.PlayerSpec | requests.EntitySpec) -> Member:
        work = partial(definitions.put_member, who=who, spec=spec)
        return await self._writer.submit(work, spec.generation)

    async def _member(self, member: str, type: PartyType) -> Member:
        return await look(self._store, lambda snapshot: snapshot.roster.known(member, type))
