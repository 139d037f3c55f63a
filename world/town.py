"""All the worlds of one store, with the embedder that they share."""

import logging
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Literal

import trio

from townsfolk.actors.speech.reader import read
from townsfolk.memory.search.embedder import Embedder, SentenceEmbedder
from townsfolk.world.answers import Health, Readings, WorldView
from townsfolk.world.engine.embedding import Embedding
from townsfolk.world.engine.setup import first_setup
from townsfolk.world.engine.state import Progress
from townsfolk.world.engine.world import World
from townsfolk.world.errors import NotFound, Unavailable, suggestion
from townsfolk.world.faults import check_id
from townsfolk.world.requests import Texts, WorldSpec
from townsfolk.world.settings import Settings
from townsfolk.world.store.database import Database, open_database
from townsfolk.world.store.world_store import WorldStore, create_world, world_ids

logger = logging.getLogger(__name__)


class Town:
    def __init__(
        self, database: Database, embedding: Embedding, nursery: trio.Nursery, settings: Settings
    ) -> None:
        self._database = database
        self._embedding = embedding
        self._nursery = nursery
        self._settings = settings
        self._worlds: dict[str, World] = {}
        self._opening = trio.Lock()

    @property
    def world_ids(self) -> list[str]:
        return sorted(self._worlds)

    def world(self, world: str) -> World:
        if world not in self._worlds:
            cure = suggestion(world, self._worlds) or " Create it with PUT /v1/worlds/{world}."
            raise NotFound(f"There is no world {world!r}.{cure}")
        return self._worlds[world]

    async def put_world(self, world: str, spec: WorldSpec) -> WorldView:
        """Create a world, or change one."""
        if world not in self._worlds:
            setup = first_setup(spec)
            # A caller that leaves halfway must not leave a world that is stored but not open.
            with trio.CancelScope(shield=True):
                async with self._opening:
                    if check_id(world) not in await world_ids(self._database):
                        await create_world(self._database, world, (setup, Progress(setup.start)))
                    await self._open(world)
        return await self._worlds[world].configure(spec)

    async def read(self, request: Texts) -> Readings:
        """How speech is understood. Nothing is stored."""
        vectors = await self._embedding.embed(request.texts)
        meanings = await self._embedding.meanings()
        return await trio.to_thread.run_sync(
            lambda: Readings(items=tuple(read(text, vectors[text], meanings) for text in request.texts))
        )

    async def health(self) -> Health:
        worlds = {name: await world.health() for name, world in list(self._worlds.items())}
        embedder = self._embedding.health()
        status: Literal["ok", "degraded", "failing"] = "ok"
        if any(world.store_error for world in worlds.values()):
            status = "failing"
        elif embedder.error or any(world.set_aside for world in worlds.values()):
            status = "degraded"
        return Health(status=status, embedder=embedder, worlds=worlds)

    async def warm_up(self) -> None:
        """Load the embedder now, so that the first player does not wait for it."""
        logger.info("Loading the embedder %s; speech waits for it, other events do not", self._embedding.name)
        try:
            await self._embedding.meanings()
        except Unavailable as error:
            logger.error("%s", error)
        else:
            logger.info("The embedder is ready")

    async def _open(self, world: str) -> None:
        if world not in self._worlds:
            store = await WorldStore.claim(self._database, world, self._embedding.name)
            self._worlds[world] = World(store, self._embedding, self._nursery, self._settings)


@asynccontextmanager
async def open_town(settings: Settings, embedder: Embedder | None = None) -> AsyncIterator[Town]:
    """Open the store and start its worlds. An embedder that is handed in stays its owner's to close."""
    with ExitStack() as stack:
        database = stack.enter_context(open_database(settings))
        if embedder is None:
            embedder = SentenceEmbedder(settings.embedder, settings.embedder_threads)
            stack.callback(embedder.close)
        try:
            async with trio.open_nursery() as nursery:
                town = Town(database, Embedding(embedder, settings), nursery, settings)
                for world in await world_ids(database):
                    await town._open(world)
                yield town
                nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            # The nursery is this function's own affair: the caller gets its exception back as it was raised.
            if len(group.exceptions) == 1:
                raise group.exceptions[0] from group.exceptions[0].__cause__
            raise
