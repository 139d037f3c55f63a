"""A world's companions, as its callers reach them."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import trio

from townsfolk.actors.companions.keepsake import keepsake_of, transcript_text
from townsfolk.actors.model.companion_views import (
    AllowanceView,
    ArcView,
    BeliefView,
    DiaryRunView,
    KeepsakeView,
)
from townsfolk.actors.model.npc import Npc
from townsfolk.world.api.answers import Page
from townsfolk.world.api.companion_models import (
    Beginning,
    DiaryFilter,
    DiaryPage,
    Sketch,
    Sketched,
    StageSpec,
    StoryFilter,
    StorySpec,
    StorySummary,
    StoryView,
)
from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.faults import check_id
from townsfolk.world.api.requests import EventBatch, OrderedPaging, Write
from townsfolk.world.companions import arcs, lookups, sketches, stories
from townsfolk.world.companions.lookups import to_html
from townsfolk.world.core.lookups import npc_view
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.writer import Writer
from townsfolk.world.events.ingest import Ingest
from townsfolk.world.llm.voice import Voicing
from townsfolk.world.store.world_store import WorldStore

T = TypeVar("T")


class Companions:
    def __init__(self, store: WorldStore, writer: Writer, ingest: Ingest, voicing: Voicing) -> None:
        self._store = store
        self._writer = writer
        self._ingest = ingest
        self._voicing = voicing

    async def allowance(self, npc: str, player: str) -> AllowanceView:
        return await self._between(npc, player, lookups.allowance)

    async def beliefs(self, npc: str, player: str) -> tuple[BeliefView, ...]:
        return await self._between(npc, player, lookups.beliefs)

    async def arcs(self, npc: str, player: str) -> tuple[ArcView, ...]:
        return await self._between(npc, player, lookups.arcs)

    async def set_stage(self, npc: str, player: str, arc: str, spec: StageSpec) -> ArcView:
        view = await self._writer.submit(
            lambda step: arcs.set_stage(step, npc, player, arc, spec), spec.generation
        )
        await self._voicing.settled()
        return view

    async def diary(self, npc: str, wanted: DiaryFilter) -> DiaryPage:
        return await look(self._store, lambda snapshot: lookups.diary(snapshot, npc, wanted))

    async def diary_runs(self, npc: str, paging: OrderedPaging) -> Page[DiaryRunView]:
        return await look(self._store, lambda snapshot: lookups.diary_runs(snapshot, npc, paging))

    async def keepsake(self, npc: str, player: str) -> KeepsakeView:
        return await self._to_keep(npc, player, keepsake_of)

    async def keepsake_page(self, npc: str, player: str) -> str:
        return await self._to_keep(
            npc, player, lambda owner, who: to_html(keepsake_of(owner, who), owner.language)
        )

    async def keepsake_transcript(self, npc: str, player: str) -> str:
        return await self._to_keep(npc, player, transcript_text)

    async def sketch(self, npc: str, sketch: Sketch) -> Sketched:
        """In three writes, since speech is read outside the step. Sending it again finishes what is left."""
        generation = self._writer.step.generation if sketch.generation is None else sketch.generation
        plan = await trio.to_thread.run_sync(sketches.plan_for, check_id(npc), sketch)
        await self._writer.submit(
            partial(sketches.define, npc=npc, player=sketch.player, plan=plan), generation
        )
        await self._ingest.send(EventBatch(events=plan.events, generation=generation))
        beginning = Beginning(
            address=sketch.address, line=sketch.line, events=tuple(each.id for each in plan.events)
        )
        await self._writer.submit(
            partial(sketches.begin, npc=npc, player=sketch.player, beginning=beginning), generation
        )
        made = await look(self._store, lambda snapshot: npc_view(snapshot, npc))
        return Sketched(npc=made, lines=len(plan.events) - 1, notes=plan.notes)

    async def start_story(self, npc: str, spec: StorySpec) -> StorySummary:
        return await self._writer.submit(lambda step: stories.start(step, npc, spec), spec.generation)

    async def stories(self, npc: str, wanted: StoryFilter) -> Page[StorySummary]:
        return await look(self._store, lambda snapshot: stories.listed(snapshot, npc, wanted))

    async def story(self, npc: str, story: str, wait: float = 0) -> StoryView:
        """Waits up to so many seconds for it to be ready."""
        deadline = trio.current_time() + wait
        while True:
            more = self._writer.new_jobs.next
            view = await look(self._store, lambda snapshot: stories.view(snapshot, npc, story))
            if view.status == "ready" or trio.current_time() >= deadline:
                return view
            with trio.move_on_at(deadline):
                await more.wait()

    async def drop_story(self, npc: str, story: str, request: Write) -> None:
        await self._writer.submit(lambda step: stories.drop(step, npc, story), request.generation)

    async def _between(self, npc: str, player: str, work: Callable[[Npc, str], T]) -> T:
        def looked_at(snapshot: Snapshot) -> T:
            return work(snapshot.npc(npc), snapshot.roster.known(player, "player").id)

        return await look(self._store, looked_at)

    async def _to_keep(self, npc: str, player: str, work: Callable[[Npc, str], T]) -> T:
        def if_switched_on(owner: Npc, who: str) -> T:
            if owner.spec.companion.keepsake is None:
                raise Conflict(
                    f"{npc!r} gives no keepsake. Set `companion.keepsake` to true in its definition."
                )
            return work(owner, who)

        return await self._between(npc, player, if_switched_on)
