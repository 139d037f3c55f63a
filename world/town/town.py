"""All the worlds of one store, with the embedder that they share."""

import shlex
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

import httpx
import trio

from townsfolk.memory.search.default_model import DEFAULT_MODEL
from townsfolk.memory.search.embedder import Embedder, SentenceEmbedder
from townsfolk.world.api.answers import Health, Page, Readings, WorldView
from townsfolk.world.api.errors import Conflict, NotFound, Unavailable, suggestion
from townsfolk.world.api.faults import check_id
from townsfolk.world.api.requests import Paging, Texts, WorldSpec
from townsfolk.world.api.settings import Settings
from townsfolk.world.cast.setup import first_records
from townsfolk.world.cluster.member import Cluster
from townsfolk.world.core.in_flight import InFlight
from townsfolk.world.core.lookups import world_view
from townsfolk.world.core.pace import Traffic
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.saves import export_file
from townsfolk.world.search.models import Models
from townsfolk.world.search.shared_embedder import Embedding
from townsfolk.world.speech.reading import read_alone
from townsfolk.world.store.database import Database, StoreError, Transaction
from townsfolk.world.store.leases import Server
from townsfolk.world.store.location import location_of, open_database
from townsfolk.world.store.row_changes import write_records
from townsfolk.world.store.rows import WORLD
from townsfolk.world.store.world_store import (
    WorldStore,
    create_world,
    models_beside,
    settled_model,
    world_ids,
)
from townsfolk.world.town.health import probe, town_health, warm_up
from townsfolk.world.town.interpreter import tuned_interpreter
from townsfolk.world.town.world import World

WATCH_SECONDS = 5
HANDOVER_SECONDS = 3
"""Time for requests under way in a world that is handed to another server."""


@dataclass
class _Tenancy:
    """A world while it runs here."""

    world: World
    epoch: int
    tasks: trio.CancelScope
    closed: trio.Event
    in_flight: InFlight = field(default_factory=InFlight)


class Town:
    def __init__(
        self,
        database: Database,
        cluster: Cluster | None,
        models: Models,
        llm: LanguageModel | None,
        named: str | None,
        nursery: trio.Nursery,
        settings: Settings,
    ) -> None:
        self.cluster = cluster
        """With a database that other servers may share."""
        self.traffic = Traffic()
        self._database = database
        self._models = models
        self._llm = llm
        self._named = named
        self._nursery = nursery
        self._settings = settings
        self._tenancies: dict[str, _Tenancy] = {}
        self._opening = trio.Lock()

    @property
    def world_ids(self) -> list[str]:
        """Of those that run here."""
        return sorted(self._tenancies)

    @property
    def epochs(self) -> dict[str, int]:
        return {world: each.epoch for world, each in self._tenancies.items()}

    @property
    def movable(self) -> list[str]:
        return [name for name, world in self._worlds.items() if not world.reindexing.is_running]

    def in_flight_at(self, world: str) -> InFlight | None:
        return self._tenancies[world].in_flight if world in self._tenancies else None

    def world(self, world: str, may_suggest: Callable[[str], bool] = bool) -> World:
        if world not in self._tenancies:
            cure = (
                suggestion(world, filter(may_suggest, self._tenancies))
                or " Create it with PUT /v1/worlds/{world}."
            )
            raise NotFound(f"There is no world {world!r}.{cure}")
        return self._tenancies[world].world

    async def worlds(self, paging: Paging, wanted: Callable[[str], bool] = bool) -> Page[WorldView]:
        """Wherever they run."""
        stored = filter(wanted, await world_ids(self._database))
        later = [world for world in stored if paging.after is None or world > paging.after]
        views = [await self._view(world) for world in later[: paging.limit]]
        return Page(items=tuple(views), next=views[-1].id if len(later) > paging.limit else None)

    async def put_world(self, world: str, spec: WorldSpec) -> WorldView:
        """Create a world, or change one."""
        if world not in self._tenancies:
            owned = [(WORLD, record) for record in first_records(spec)]
            await self._create(
                check_id(world),
                lambda connection: write_records(connection, create_world(connection, world), owned),
            )
        if (in_flight := self.in_flight_at(world)) is None:
            raise Unavailable("Another server has just created this world. Send the request again.")
        # It counts as a request under way, so that the new world is not handed on before it is set up.
        with in_flight.one():
            return await self.world(world).configure(spec)
        raise Unavailable("The world has gone to another server. Send the request again.")

    async def fork(self, source: World, slot: str, world: str) -> WorldView:
        fill = partial(source.slots.fork_into, slot=slot, world=world)
        if not await self._create(world, fill, source.reindexing.model):
            raise _taken(world)
        return await self._view(world)

    async def restore(self, world: str, file: IO[bytes]) -> WorldView:
        self.check_is_free(world)
        await trio.to_thread.run_sync(export_file.check, file)
        if not await self._create(world, lambda connection: export_file.restore(connection, world, file)):
            raise _taken(world)
        return await self._view(world)

    async def delete_world(self, world: str) -> None:
        """For good, with its saves."""
        # A caller that leaves halfway must not leave a world that is stored but not open.
        with trio.CancelScope(shield=True):
            async with self._opening:
                model, closed = self.world(world).reindexing.model, self._tenancies[world].closed
                await self.close_world(world, patiently=True)
                await closed.wait()
                try:
                    await self._database.remove_world(world)
                except StoreError:
                    with suppress(StoreError):
                        await self._open(world, model)
                    raise
                self._models.forget(world)

    def check_is_free(self, world: str) -> None:
        if check_id(world) in self._tenancies:
            raise _taken(world)

    def hang_up(self) -> None:
        for tenancy in self._tenancies.values():
            tenancy.world.feed.hang_up()

    async def open_world(self, world: str) -> None:
        async with self._opening:
            await self._open(
                world, await settled_model(self._database, world) or await self._model_for(world)
            )

    async def close_world(self, world: str, *, patiently: bool) -> None:
        if (tenancy := self._tenancies.get(world)) is None:
            return
        with trio.move_on_after(HANDOVER_SECONDS if patiently else 0):
            tenancy.in_flight.is_closed = True
            tenancy.world.feed.hang_up()
            await tenancy.in_flight.over()
        self._tenancies.pop(world, None)
        tenancy.in_flight.end()
        tenancy.tasks.cancel()

    async def _view(self, world: str) -> WorldView:
        if tenancy := self._tenancies.get(world):
            return await tenancy.world.view()
        async with self._database.part_for(world) as part:
            return await part.read(
                lambda connection: world_view(
                    Snapshot(WorldStore.for_looking(part, connection, world), connection)
                )
            )

    async def _create(
        self, world: str, fill: Callable[[Transaction], None], model: str | None = None
    ) -> bool:
        """False if it was there already."""
        # A caller that leaves halfway must not leave a world that is stored but not open.
        with trio.CancelScope(shield=True):
            async with self._opening:
                is_new = await self._store_once(world, fill)
                if is_new or not self.cluster:
                    await self._open(world, model or await self._model_for(world))
        return is_new

    async def _store_once(self, world: str, fill: Callable[[Transaction], None]) -> bool:
        if world in await world_ids(self._database):
            return False
        try:
            await self._database.add_world(world, fill)
        except StoreError:
            # Another server may have created it since the look above.
            if not self.cluster or world not in await world_ids(self._database):
                raise
            return False
        return True

    async def _model_for(self, world: str) -> str:
        """For one that has no vectors yet."""
        in_use = await models_beside(self._database, world) if self.cluster else self._in_use
        return self._one_for_all(in_use).name

    def _one_for_all(self, in_use: set[str]) -> Embedding:
        """The model that all the other worlds have, so that one is enough."""
        return self._models.embedding(min(in_use) if len(in_use) == 1 else self._named or DEFAULT_MODEL)

    async def read(self, request: Texts) -> Readings:
        """How speech is understood. Nothing is stored."""
        return Readings(items=tuple(await read_alone(self._embedding, request.texts)))

    async def health(self) -> Health:
        worlds = {name: await world.health() for name, world in self._worlds.items()}
        return town_health(worlds, self._models, self._llm, self._embedding, self._in_use, self.cluster)

    async def watch_embedders(self) -> None:
        """Load them now, so that the first player does not wait, and bring back any that stops."""
        await warm_up(self._models, self._in_use or {self._embedding.name})
        while True:
            await trio.sleep(WATCH_SECONDS)
            await probe(self._models, self._in_use)

    @property
    def _worlds(self) -> dict[str, World]:
        return {name: tenancy.world for name, tenancy in self._tenancies.items()}

    @property
    def _in_use(self) -> set[str]:
        return {world.reindexing.model for world in self._worlds.values()}

    @property
    def _embedding(self) -> Embedding:
        return self._one_for_all(self._in_use)

    async def _open_stored(self) -> None:
        stored, store = await world_ids(self._database), location_of(self._settings)
        settled = {world: model for world in stored if (model := await settled_model(self._database, world))}
        where = f" --data {shlex.quote(str(store.parent))}" if isinstance(store, Path) else ""
        for world, model in sorted(settled.items()):
            if self._named not in (None, model):
                raise Conflict(
                    f"The world {world!r} is indexed with {model}, but the embedder is set to {self._named}. "
                    f"To change the model, run: townsfolk reindex --model {shlex.quote(self._named)}{where}\n"
                    "To keep it, unset TOWNSFOLK_EMBEDDER."
                )
        if self.cluster:
            await self.cluster.join(self)
            self._nursery.start_soon(self.cluster.keep_lease)
            self._nursery.start_soon(self.cluster.keep_worlds, self)
            return
        for world in sorted(stored, key=lambda each: each not in settled):
            await self._open(world, settled.get(world) or self._embedding.name)

    async def _open(self, world: str, model: str) -> None:
        if world not in self._tenancies:
            self._tenancies[world] = await self._nursery.start(self._host, world, model)

    async def _host(self, name: str, model: str, task_status: trio.TaskStatus[_Tenancy]) -> None:
        closed = trio.Event()
        with _alone():
            async with self._database.part_for(name) as part, trio.open_nursery() as nursery:
                store = await WorldStore.claim(self._database, part, name, model)
                world = World(store, self._models, self._llm, nursery, self._settings, self.traffic)
                task_status.started(_Tenancy(world, store.epoch, nursery.cancel_scope, closed))
        closed.set()


def _taken(world: str) -> Conflict:
    return Conflict(f"There is a world {world!r} already, which stays as it is. Choose another id.")


@contextmanager
def _alone() -> Iterator[None]:
    """A nursery is this module's own affair: the caller gets its exception back as it was raised."""
    try:
        yield
    except BaseExceptionGroup as group:
        if len(group.exceptions) == 1:
            raise group.exceptions[0] from group.exceptions[0].__cause__
        raise


@asynccontextmanager
async def open_town(
    settings: Settings, embedder: Embedder | None = None, *others: Embedder, address: str | None = None
) -> AsyncIterator[Town]:
    """Open the store and start its worlds.

    An `embedder` that is handed in takes the place of the one in the settings, and the `others` are there to
    reindex to. They stay their owner's to close at the end. With the `address` that it will be served at, it
    shares a PostgreSQL database with other servers; without one, it needs the database to itself.
    """
    settings.check_voice()
    handed = {each.name: each for each in (embedder, *others) if each}
    async with AsyncExitStack() as stack:

        def embedder_named(name: str) -> Embedder:
            if name in handed:
                return handed[name]
            return stack.enter_context(closing(SentenceEmbedder(name, settings.embedder_threads)))

        stack.enter_context(tuned_interpreter())
        database = stack.enter_context(open_database(settings))
        llm = None
        if settings.voice_url:
            llm = LanguageModel(settings, await stack.enter_async_context(httpx.AsyncClient(timeout=None)))
        models = stack.enter_context(closing(Models(embedder_named, settings)))
        cluster = None
        if database.server:
            cluster = Cluster(database, Server(database.server, address), settings.lease_seconds)
            stack.push_async_callback(cluster.leave)
        named = embedder.name if embedder else settings.embedder or None
        with _alone():
            async with trio.open_nursery() as nursery:
                town = Town(database, cluster, models, llm, named, nursery, settings)
                await town._open_stored()
                yield town
                nursery.cancel_scope.cancel()
