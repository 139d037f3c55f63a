"""All the worlds of one store, with the embedder that they share."""

import logging
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import IO, Literal

import httpx
import trio
from sqlalchemy import Connection

from townsfolk.actors.speech.reader import read
from townsfolk.memory.search.embedder import DEFAULT_MODEL, Embedder, SentenceEmbedder
from townsfolk.memory.search.scale import PROBE_TEXTS
from townsfolk.world.answers import Health, Page, Readings, WorldView
from townsfolk.world.collector import collecting_seldom
from townsfolk.world.engine.carrying import export_file
from townsfolk.world.engine.search.embedding import Embedding, Lane
from townsfolk.world.engine.search.models import Models
from townsfolk.world.engine.setup import first_records
from townsfolk.world.engine.voice.language_model import LanguageModel
from townsfolk.world.engine.world import World
from townsfolk.world.errors import Conflict, NotFound, TownsfolkError, Unavailable, suggestion
from townsfolk.world.faults import check_id
from townsfolk.world.requests import Paging, Texts, WorldSpec
from townsfolk.world.settings import Settings
from townsfolk.world.store.database import Database, open_database, store_path
from townsfolk.world.store.rows import WORLD, write_records
from townsfolk.world.store.world_store import WorldStore, create_world, settled_models, world_ids

WATCH_SECONDS = 5

logger = logging.getLogger(__name__)


class Town:
    def __init__(
        self, database: Database, models: Models, named: str | None, nursery: trio.Nursery, settings: Settings
    ) -> None:
        self._database = database
        self._models = models
        self._named = named
        self._nursery = nursery
        self._settings = settings
        self._worlds: dict[str, World] = {}
        self._opening = trio.Lock()

    @property
    def world_ids(self) -> list[str]:
        return sorted(self._worlds)

    def world(self, world: str, may_suggest: Callable[[str], bool] = bool) -> World:
        if world not in self._worlds:
            cure = (
                suggestion(world, filter(may_suggest, self._worlds))
                or " Create it with PUT /v1/worlds/{world}."
            )
            raise NotFound(f"There is no world {world!r}.{cure}")
        return self._worlds[world]

    async def worlds(self, paging: Paging, wanted: Callable[[str], bool] = bool) -> Page[WorldView]:
        later = [
            world for world in filter(wanted, self.world_ids) if paging.after is None or world > paging.after
        ]
        views = [await self._worlds[world].view() for world in later[: paging.limit]]
        return Page(items=tuple(views), next=views[-1].id if len(later) > paging.limit else None)

    async def put_world(self, world: str, spec: WorldSpec) -> WorldView:
        """Create a world, or change one."""
        if world not in self._worlds:
            owned = [(WORLD, record) for record in first_records(spec)]
            await self._create(
                check_id(world),
                lambda connection: write_records(connection, create_world(connection, world), owned),
                if_missing=True,
            )
        return await self._worlds[world].configure(spec)

    async def fork(self, source: World, slot: str, world: str) -> WorldView:
        await self._create(
            world, lambda connection: source.fork_into(connection, slot, world), source.reindexing.model
        )
        return await self._worlds[world].view()

    async def restore(self, world: str, file: IO[bytes]) -> WorldView:
        self.check_is_free(world)
        await trio.to_thread.run_sync(export_file.check, file)
        await self._create(world, lambda connection: export_file.restore(connection, world, file))
        return await self._worlds[world].view()

    def check_is_free(self, world: str) -> None:
        if check_id(world) in self._worlds:
            raise Conflict(f"There is a world {world!r} already, which stays as it is. Choose another id.")

    def hang_up(self) -> None:
        for world in self._worlds.values():
            world.feed.hang_up()

    async def _create(
        self,
        world: str,
        fill: Callable[[Connection], None],
        model: str | None = None,
        *,
        if_missing: bool = False,
    ) -> None:
        # A caller that leaves halfway must not leave a world that is stored but not open.
        with trio.CancelScope(shield=True):
            async with self._opening:
                is_stored = world in await world_ids(self._database)
                if not is_stored:
                    await self._database.write(fill)
                await self._open(world, model or self._embedding.name)
        if is_stored and not if_missing:
            self.check_is_free(world)

    async def read(self, request: Texts) -> Readings:
        """How speech is understood. Nothing is stored."""
        embedding = self._embedding
        vectors, meanings = await embedding.embed(request.texts), await embedding.meanings()
        return await trio.to_thread.run_sync(
            lambda: Readings(items=tuple(read(text, vectors[text], meanings) for text in request.texts))
        )

    async def health(self) -> Health:
        worlds = {name: await world.health() for name, world in list(self._worlds.items())}
        embedder, reranker = self._embedding.health(), self._models.reranker
        reranker_error = reranker.error if reranker else None
        voice = self._models.voice.health() if self._models.voice else None
        status: Literal["ok", "degraded", "failing"] = "ok"
        if any(world.store_error or world.worker_errors for world in worlds.values()) or any(
            self._models.embedding(model).has_broken_down for model in self._in_use
        ):
            status = "failing"
        elif (
            embedder.error
            or reranker_error
            or (voice and voice.error)
            or any(world.set_aside or world.embedder.error for world in worlds.values())
        ):
            status = "degraded"
        return Health(
            status=status, embedder=embedder, reranker_error=reranker_error, voice=voice, worlds=worlds
        )

    async def watch_embedders(self) -> None:
        """Load them now, so that the first player does not wait, and bring back any that stops."""
        await self._warm_up()
        while True:
            await trio.sleep(WATCH_SECONDS)
            for embedding in map(self._models.embedding, self._in_use):
                if embedding.has_broken_down or embedding.health().status == "ready":
                    try:
                        await embedding.embed(PROBE_TEXTS[:1], Lane.BACKGROUND)
                    except TownsfolkError as error:
                        logger.error("%s", error)

    async def _warm_up(self) -> None:
        for model in sorted(self._in_use or {self._embedding.name}):
            logger.info("Loading the embedder %s; speech waits for it, other events do not", model)
            try:
                await self._models.embedding(model).meanings()
            except Unavailable as error:
                logger.error("%s", error)
            else:
                logger.info("The embedder is ready")

    @property
    def _in_use(self) -> set[str]:
        return {world.reindexing.model for world in self._worlds.values()}

    @property
    def _embedding(self) -> Embedding:
        """For new worlds: the model that all the others have, so that one is enough."""
        in_use = self._in_use
        return self._models.embedding(in_use.pop() if len(in_use) == 1 else self._named or DEFAULT_MODEL)

    async def _open_stored(self) -> None:
        settled = await settled_models(self._database)
        for world, model in sorted(settled.items()):
            if self._named not in (None, model):
                raise Conflict(
                    f"The world {world!r} is indexed with {model}, but the embedder is set to {self._named}. "
                    f"To change the model, run: townsfolk reindex --model {shlex.quote(self._named)} --data "
                    f"{shlex.quote(str(store_path(self._settings).parent))}\n"
                    "To keep it, unset TOWNSFOLK_EMBEDDER."
                )
        for world in sorted(await world_ids(self._database), key=lambda each: each not in settled):
            await self._open(world, settled.get(world) or self._embedding.name)

    async def _open(self, world: str, model: str) -> None:
        if world not in self._worlds:
            store = await WorldStore.claim(self._database, world, model)
            self._worlds[world] = World(store, self._models, self._nursery, self._settings)


@asynccontextmanager
async def open_town(
    settings: Settings, embedder: Embedder | None = None, *others: Embedder
) -> AsyncIterator[Town]:
    """Open the store and start its worlds.

    An `embedder` that is handed in takes the place of the one in the settings, and the `others` are there to
    reindex to. They stay their owner's to close at the end.
    """
    settings.check_voice()
    handed = {each.name: each for each in (embedder, *others) if each}
    async with AsyncExitStack() as stack:

        def embedder_named(name: str) -> Embedder:
            if name in handed:
                return handed[name]
            return stack.enter_context(closing(SentenceEmbedder(name, settings.embedder_threads)))

        stack.enter_context(collecting_seldom())
        database = stack.enter_context(open_database(settings))
        voice = None
        if settings.voice_url:
            voice = LanguageModel(settings, await stack.enter_async_context(httpx.AsyncClient(timeout=None)))
        models = stack.enter_context(closing(Models(embedder_named, settings, voice)))
        try:
            async with trio.open_nursery() as nursery:
                town = Town(
                    database,
                    models,
                    embedder.name if embedder else settings.embedder or None,
                    nursery,
                    settings,
                )
                await town._open_stored()
                yield town
                nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            # The nursery is this function's own affair: the caller gets its exception back as it was raised.
            if len(group.exceptions) == 1:
                raise group.exceptions[0] from group.exceptions[0].__cause__
            raise
