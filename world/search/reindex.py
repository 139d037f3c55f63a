"""Moving a world to another embedder while it keeps serving.

Only the vector cache is written until the switch. It is keyed by text, so a run that was killed is resumed
simply by starting it again.
"""

import logging
from collections.abc import Sequence
from typing import Any

import trio

from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.model.memories import Line, Memory
from townsfolk.memory.search.documents import meaning_of
from townsfolk.memory.search.scale import PROBE_TEXTS
from townsfolk.world.api.answers import IndexView, ReindexView
from townsfolk.world.api.errors import Busy, Conflict, TownsfolkError
from townsfolk.world.api.requests import Reindex
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.models import Models
from townsfolk.world.search.recall import Recaller
from townsfolk.world.search.shared_embedder import CHUNK, Lane
from townsfolk.world.search.trial import compare, fitness
from townsfolk.world.store.world_store import WorldStore

ROUNDS = 3
"""Passes over the world, each for what came during the last. The backlog takes what is still left."""
NPCS_IN_A_READ = 200
TEXTS_IN_A_WRITE = 4 * CHUNK
RETRY_SECONDS = 0.1

logger = logging.getLogger(__name__)


class Reindexing:
    def __init__(
        self, store: WorldStore, writer: Writer, recaller: Recaller, models: Models, nursery: trio.Nursery
    ) -> None:
        self._store = store
        self._writer = writer
        self._recaller = recaller
        self._models = models
        self._nursery = nursery
        self._job: ReindexView | None = None
        self._sample: int | None = None
        self._scope, self._ended = trio.CancelScope(), trio.Event()
        models.in_use_by(store.id, self.model)

    @property
    def model(self) -> str:
        return self._store.vectors.model

    @property
    def is_running(self) -> bool:
        return self._job is not None and self._job.is_running

    async def view(self) -> IndexView:
        model, job = self.model, self._job
        return IndexView(
            model=model,
            previous_model=await self._store.read(self._store.previous_model),
            reindex=job,
            has_reader=self._models.embedding(model).reader is not None,
        )

    async def start(self, request: Reindex) -> IndexView:
        """The same request again joins the run under way."""
        model = request.model or await self._store.read(self._store.previous_model)
        if model is None:
            raise Conflict(
                f"The world {self._store.id!r} has never switched models, so there is none to go back to."
            )
        if self.is_running:
            assert self._job
            if (self._job.model, self._sample) != (model, request.sample):
                raise Conflict(
                    f"A reindex to {self._job.model} is under way. "
                    "Wait for it, or stop it with `townsfolk reindex --stop`."
                )
        else:
            self._job, self._sample = ReindexView(model=model, status="loading"), request.sample
            self._scope, self._ended = trio.CancelScope(), trio.Event()
            self._models.in_use_by(self._store.id, self.model, model)
            self._nursery.start_soon(self._run, self._recaller.lens(model), name=f"reindex {self._store.id}")
        return await self.view()

    async def stop(self) -> IndexView:
        if self._job:
            self._scope.cancel()
            await self._ended.wait()
        return await self.view()

    async def _run(self, lens: Lens) -> None:
        try:
            with self._scope:
                await self._reindex(lens)
            if self._scope.cancelled_caught:
                self._report(status="stopped")
        except TownsfolkError as error:
            self._report(status="failed", error=str(error))
        except Exception as error:
            logger.exception("World %r: the reindex failed", self._store.id)
            self._report(status="failed", error=f"{type(error).__name__}; the server's log has the details.")
        self._models.in_use_by(self._store.id, self.model)
        self._ended.set()

    async def _reindex(self, lens: Lens) -> None:
        rules = self._writer.step.roster.rules
        # Loads it even when no vector is missing, so that no player waits for it after the switch.
        await lens.embedding.embed(PROBE_TEXTS[:1])
        self._report(new=await fitness(lens, rules))
        if self._sample:
            npcs, old = await self._pick(self._sample), self._recaller.lens()
            await self._build(lens, npcs)
            self._report(status="comparing", old=await fitness(old, rules))
            self._report(trial=await compare(self._store, old, lens, npcs), status="tried")
            return
        for _ in range(ROUNDS):
            if await self._build(lens, await self._npcs()) <= CHUNK:
                break

        async def switch(step: Step) -> None:
            await step.commit()
            await self._store.switch_model(lens.cache.model)
            step.indexes.forget_all()

        with trio.CancelScope(shield=True):
            while not lens.is_current:
                try:
                    await self._writer.submit(switch, None)
                except Busy:
                    await trio.sleep(RETRY_SECONDS)
        self._report(status="switched")

    async def _build(self, lens: Lens, npcs: Sequence[str]) -> int:
        """Returns how many vectors it made."""
        texts: set[str] = set()
        for start in range(0, len(npcs), NPCS_IN_A_READ):
            texts |= await self._texts_of(npcs[start : start + NPCS_IN_A_READ])
        missing = await self._store.read(lambda connection: lens.cache.missing(connection, texts))
        missing.sort(key=len)
        assert self._job
        if self._job.status == "loading":
            self._report(reused=len(texts) - len(missing))
        self._report(status="building", done=len(texts) - len(missing), total=len(texts))
        for start in range(0, len(missing), TEXTS_IN_A_WRITE):
            await self._embed(lens, missing[start : start + TEXTS_IN_A_WRITE])
        return len(missing)

    async def _embed(self, lens: Lens, texts: Sequence[str]) -> None:
        vectors = await lens.embedding.embed(texts, Lane.BACKGROUND)
        await self._store.write(lambda connection: lens.cache.add(connection, vectors))
        assert self._job
        self._report(done=self._job.done + len(texts))

    async def _npcs(self) -> list[str]:
        return await look(self._store, lambda snapshot: snapshot.roster.npc_ids())

    async def _pick(self, count: int) -> list[str]:
        """The same every time, and only NPCs with something to recall."""
        picked = []
        for npc in sorted(await self._npcs(), key=fingerprint):
            if await self._texts_of([npc]):
                picked.append(npc)
            if len(picked) == count:
                break
        return picked

    async def _texts_of(self, npcs: Sequence[str]) -> set[str]:
        def gather(snapshot: Snapshot) -> set[str]:
            texts: set[str | None] = set()
            # A save may have been loaded since the list was made.
            for npc in map(snapshot.npc, filter(snapshot.roster.member, npcs)):
                records = (*npc.records.find(Line), *npc.records.find(Memory))
                texts.update(meaning_of(record, npc.rules.tiers) for record in records)
                texts.update(lore.text for lore in npc.lore.values())
            return set(filter(None, texts))

        return await look(self._store, gather)

    def _report(self, **changes: Any) -> None:
        assert self._job
        self._job = self._job.model_copy(update=changes)
