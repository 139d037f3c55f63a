"""A world's NPCs, templates, ties, players and entities, as its callers reach them."""

from townsfolk.actors.model.definition import TieSpec
from townsfolk.world.api import answers, requests
from townsfolk.world.api.faults import as_one_item, check_id
from townsfolk.world.api.history_models import Graph
from townsfolk.world.cast import careers, definitions
from townsfolk.world.cast.ties import graph_of, put_ties
from townsfolk.world.core import lookups
from townsfolk.world.core.snapshot import look
from townsfolk.world.core.state import Member, Template
from townsfolk.world.core.writer import Writer
from townsfolk.world.store.world_store import WorldStore


class Cast:
    def __init__(self, store: WorldStore, writer: Writer) -> None:
        self._store = store
        self._writer = writer

    async def put_npcs(self, batch: requests.NpcBatch) -> answers.Count:
        size = max(1, len(batch.npcs))
        await self._writer.submit(lambda step: definitions.put_npcs(step, batch), batch.generation, size)
        return answers.Count(count=len(batch.npcs))

    async def put_npc(self, npc: str, spec: requests.PutNpc) -> answers.NpcView:
        named = requests.NamedNpc(**dict(spec.definition()), id=check_id(npc))
        with as_one_item():
            await self.put_npcs(requests.NpcBatch(npcs=(named,), generation=spec.generation))
        return await self.npc(npc)

    async def npc(self, npc: str) -> answers.NpcView:
        return await look(self._store, lambda snapshot: lookups.npc_view(snapshot, npc))

    async def npcs(self, paging: requests.Paging) -> answers.Page[answers.NpcView]:
        return await look(self._store, lambda snapshot: lookups.npcs(snapshot, paging))

    async def rename(self, npc: str, request: requests.Rename) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.rename(step, npc, request), request.generation)
        return await self.npc(npc)

    async def retire(self, npc: str, request: requests.Write) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.retire(step, npc), request.generation)
        return await self.npc(npc)

    async def revive(self, npc: str, request: requests.Write) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.revive(step, npc), request.generation)
        return await self.npc(npc)

    async def put_template(self, template: str, spec: requests.PutNpc) -> answers.TemplateView:
        check_id(template)
        made = await self._writer.submit(
            lambda step: careers.put_template(step, template, spec), spec.generation
        )
        return lookups.template_view(made)

    async def template(self, template: str) -> answers.TemplateView:
        return lookups.template_view(
            await look(self._store, lambda snapshot: careers.template_in(snapshot.records, template))
        )

    async def templates(self, paging: requests.Paging) -> answers.Page[answers.TemplateView]:
        return await lookups.world_page(self._store, Template, paging, lookups.template_view)

    async def drop_template(self, template: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: careers.drop_template(step, template), request.generation)

    async def spawn(self, template: str, batch: requests.SpawnBatch) -> answers.Spawned:
        size = max(1, len(batch.npcs))
        return await self._writer.submit(
            lambda step: careers.spawn(step, template, batch), batch.generation, size
        )

    async def put_ties(self, batch: requests.TieBatch) -> answers.TieCounts:
        size = max(1, len(batch.ties))
        return await self._writer.submit(lambda step: put_ties(step, batch), batch.generation, size)

    async def put_tie(self, npc: str, to: str, spec: requests.PutTie) -> TieSpec:
        self._writer.step.roster.profile(npc)
        tie = requests.NamedTie(npc=npc, to=check_id(to), closeness=spec.closeness, label=spec.label)
        with as_one_item():
            await self.put_ties(requests.TieBatch(ties=(tie,), replace=True, generation=spec.generation))
        return TieSpec(closeness=tie.closeness, label=tie.label)

    async def graph(self, *, with_players: bool = False) -> Graph:
        return await look(self._store, lambda snapshot: graph_of(snapshot, with_players=with_players))

    async def put_player(self, player: str, spec: requests.PlayerSpec) -> answers.PlayerView:
        check_id(player)
        member = await self._writer.submit(
            lambda step: definitions.put_member(step, player, spec), spec.generation
        )
        return lookups.player_view(member)

    async def player(self, player: str) -> answers.PlayerView:
        return lookups.player_view(
            await look(self._store, lambda snapshot: snapshot.roster.known(player, "player"))
        )

    async def players(self, paging: requests.Paging) -> answers.Page[answers.PlayerView]:
        return await lookups.world_page(self._store, Member, paging, lookups.player_view, "player")

    async def put_entity(self, entity: str, spec: requests.EntitySpec) -> answers.EntityView:
        check_id(entity)
        member = await self._writer.submit(
            lambda step: definitions.put_member(step, entity, spec), spec.generation
        )
        return lookups.entity_view(member)

    async def entity(self, entity: str) -> answers.EntityView:
        return lookups.entity_view(
            await look(self._store, lambda snapshot: snapshot.roster.known(entity, "entity"))
        )

    async def entities(self, paging: requests.Paging) -> answers.Page[answers.EntityView]:
        return await lookups.world_page(self._store, Member, paging, lookups.entity_view, "entity")
