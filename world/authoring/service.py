"""One world's aids for its designers."""

from functools import partial
from uuid import uuid4

import trio

from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.model.memories import SPEECH
from townsfolk.world.api.answers import Page
from townsfolk.world.api.authoring_models import CareItem, Rehearsal, RehearsedLine, UnansweredQuestion
from townsfolk.world.api.faults import as_one_item
from townsfolk.world.api.requests import EventSpec, Introduction, Paging
from townsfolk.world.authoring.care_list import care_items
from townsfolk.world.authoring.scenario_file import scenario_of
from townsfolk.world.authoring.unanswered import grouped, misses_in
from townsfolk.world.core.lookups import page_from
from townsfolk.world.core.snapshot import look
from townsfolk.world.core.writer import Writer
from townsfolk.world.events.ingest import Ingest
from townsfolk.world.search.recall import Recaller
from townsfolk.world.search.shared_embedder import Lane
from townsfolk.world.store.world_store import WorldStore


class Authoring:
    def __init__(self, store: WorldStore, writer: Writer, ingest: Ingest, recaller: Recaller) -> None:
        self._store = store
        self._writer = writer
        self._ingest = ingest
        self._recaller = recaller

    async def rehearse(self, npc: str, line: RehearsedLine) -> Rehearsal:
        name = phrase(self._writer.step.roster.profile(npc).language, "rehearsal.stranger")
        event, stranger = (f"rehearsal-{uuid4().hex}" for _ in range(2))
        speaker = line.player or Introduction(id=stranger, name=name, type="player")
        with as_one_item(actor="player", target="npc"):
            return await self._ingest.rehearse(
                EventSpec(id=event, kind=SPEECH, actor=speaker, target=npc, text=line.text, reply=True)
            )

    async def unanswered(self, paging: Paging) -> Page[UnansweredQuestion]:
        misses, lens = await look(self._store, misses_in), self._recaller.lens()
        vectors = await lens.vectors_for({each.text for each in misses}, Lane.BULK)
        scales = await lens.embedding.scales_between_lines()
        return page_from(await trio.to_thread.run_sync(grouped, misses, vectors, scales), paging)

    async def care(self, paging: Paging) -> Page[CareItem]:
        return await look(self._store, partial(care_items, paging=paging))

    async def scenario(self, npc: str, player: str) -> str:
        return await look(self._store, partial(scenario_of, npc=npc, player=player))
