"""One world's part of the database, as held by its owner."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Self, TypeVar

import trio
from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, case, delete, exists, insert, select, update

from townsfolk.actors.model.feed import Output
from townsfolk.memory.base.records import ByShelf
from townsfolk.memory.base.values import immutable
from townsfolk.memory.search.embedder import Vector
from townsfolk.world.store import row_changes, spaces
from townsfolk.world.store.database import Database, StoreError, store_errors
from townsfolk.world.store.packing import OUTPUT, packer, search_for, unpacked
from townsfolk.world.store.schema import LIVE, outputs, vectors, worlds
from townsfolk.world.store.vectors import VectorCache

OUTPUTS_IN_A_FETCH = 200

T = TypeVar("T")

_OUTPUT: TypeAdapter[Output] = TypeAdapter(Output)


@immutable
class Counters:
    generation: int
    feed: int
    """The sequence number of the last output."""
    commits: int = 0
    """In a commit, those before it."""


@immutable
class Commit:
    """Everything that one step did. It is stored whole or not at all."""

    counters: Counters
    base: int
    """The space that the changes apply to. If it is a save's, that replaces the live one first."""
    changes: Mapping[str, ByShelf]
    outputs: Sequence[Output]
    vectors: Mapping[str, Vector]
    backlog: Mapping[str, float]
    events: int = 0
    inputs: int = 0
    starts_replay: bool = False
    """Whether a replay starts from the state after this commit."""


async def world_ids(database: Database) -> list[str]:
    return await database.read(
        lambda connection: list(connection.scalars(select(worlds.c.id).order_by(worlds.c.id)))
    )


async def settled_model(database: Database, world: str) -> str | None:
    """Its embedder, if it has one of its own. A world without a vector may take any."""
    has_vectors = exists().where(vectors.c.world == worlds.c.id, vectors.c.model == worlds.c.model)
    is_settled = has_vectors | worlds.c.previous_model.is_not(None)
    settled = select(worlds.c.model).where(worlds.c.id == world, is_settled)
    async with database.part_for(world) as part:
        model: str | None = await part.read(lambda connection: connection.scalar(settled))
    return model


async def models_beside(database: Database, world: str) -> set[str]:
    others = select(worlds.c.model).distinct().where(worlds.c.id != world, worlds.c.model.is_not(None))
    return await database.read(lambda connection: set(connection.scalars(others)))


def create_world(connection: Connection, world: str, counters: Counters | None = None) -> int:
    """Returns its live space, which is empty."""
    generation, feed = (counters.generation, counters.feed) if counters else (0, 0)
    connection.execute(insert(worlds).values(id=world, generation=generation, feed=feed, epoch=0))
    return spaces.create(connection, world, LIVE)


def add_outputs(connection: Connection, world: str, items: Iterable[Output]) -> None:
    pack = packer(OUTPUT)
    if feed := [
        {"world": world, "seq": each.seq, "body": pack(each.model_dump_json().encode())} for each in items
    ]:
        connection.execute(insert(outputs), feed)


class WorldStore:
    def __init__(self, database: Database, world: str, model: str, live: int, epoch: int) -> None:
        self.id = world
        self.live = live
        self.vectors = VectorCache(world, model)
        self.instant = database.instant
        self.read = database.read
        self.reading = database.reading
        self.purge = database.purge
        self.shrink = database.shrink
        self._database = database
        self.epoch = epoch
        self.before_looking: Callable[[], Awaitable[None]] = trio.lowlevel.checkpoint
        """Its writer sets this, to store a running clock first."""

    @classmethod
    async def claim(cls, database: Database, part: Database, world: str, model: str) -> Self:
        """Become the world's only writer, with this embedder. In a shared store, only its holder may."""
        its_row = worlds.c.id == world
        gone = StoreError(f"The world {world!r} has gone to another server.")

        def known(connection: Connection) -> tuple[int, int]:
            epoch = connection.execute(select(worlds.c.epoch).where(its_row)).scalar_one()
            return spaces.spaces_of(connection, world)[LIVE].id, epoch

        def take(connection: Connection) -> int:
            ours = update(worlds).where(its_row, worlds.c.holder.is_not_distinct_from(database.server))
            # A catalogue that was made anew is behind the world's own file.
            later = case((worlds.c.epoch > earlier, worlds.c.epoch), else_=earlier) + 1
            epoch = connection.scalar(ours.values(epoch=later, model=model).returning(worlds.c.epoch))
            if epoch is None:
                raise gone
            return int(epoch)

        def fence(connection: Connection) -> None:
            raised = update(worlds).where(its_row, worlds.c.epoch < epoch).values(epoch=epoch, model=model)
            if not connection.execute(raised).rowcount:
                raise gone

        live, earlier = await part.read(known)
        epoch = await database.write(take)
        if part is not database:
            await part.write(fence)
        return cls(part, world, model, live, epoch)

    @classmethod
    def for_looking(cls, database: Database, connection: Connection, world: str) -> Self:
        """Whoever runs the world. It has no vectors, and every write fails."""
        return cls(database, world, "", spaces.spaces_of(connection, world)[LIVE].id, epoch=-1)

    async def write(self, work: Callable[[Connection], T]) -> T:
        def fenced(connection: Connection) -> T:
            # An update rather than a read: it takes the row's lock for the rest of the transaction.
            still_ours = update(worlds).where(worlds.c.id == self.id, worlds.c.epoch == self.epoch)
            if not connection.execute(still_ours.values(epoch=self.epoch)).rowcount:
                raise StoreError(f"The world {self.id!r} has been taken over by another process.")
            return work(connection)

        return await self._database.write(fenced)

    async def commit(self, commit: Commit) -> None:
        def store(connection: Connection) -> None:
            counters = commit.counters
            unchanged = update(worlds).where(worlds.c.id == self.id, worlds.c.commits == counters.commits)
            counted = unchanged.values(
                generation=counters.generation, feed=counters.feed, commits=counters.commits + 1
            )
            if not connection.execute(counted).rowcount:
                raise StoreError("A commit that seemed to have failed has been stored after all.")
            if commit.base != self.live:
                spaces.discard(connection, self.id, spaces.REPLAY_BASE)
                spaces.settle(connection, self.id)
                spaces.overwrite(connection, commit.base, self.live)
            spaces.keep_for_saves(connection, self.id, self.live, commit.changes)
            row_changes.write_changes(connection, self.live, commit.changes)
            if commit.starts_replay:
                spaces.create(connection, self.id, spaces.REPLAY_BASE, copying=True)
            add_outputs(connection, self.id, commit.outputs)
            self.vectors.enqueue(connection, commit.backlog)
            self.vectors.put(connection, commit.vectors)

        await self.write(store)

    async def prove_room(self) -> None:
        """Fails unless a write of some size can be stored. It leaves a discarded space to be cleared."""
        await self.write(lambda connection: spaces.add_ballast(connection, self.id))

    async def switch_model(self, model: str) -> None:
        """Keeps the vectors of the model that is left, for switching back, and drops any others."""
        left = self.vectors.model

        def switch(connection: Connection) -> None:
            connection.execute(
                update(worlds).where(worlds.c.id == self.id).values(model=model, previous_model=left)
            )
            connection.execute(
                delete(vectors).where(vectors.c.world == self.id, vectors.c.model.not_in((model, left)))
            )

        await self.write(switch)
        self.vectors = VectorCache(self.id, model)

    def previous_model(self, connection: Connection) -> str | None:
        model: str | None = connection.scalar(select(worlds.c.previous_model).where(worlds.c.id == self.id))
        return model

    def counters(self, connection: Connection) -> Counters:
        with store_errors():
            return Counters(
                *connection.execute(
                    select(worlds.c.generation, worlds.c.feed, worlds.c.commits).where(worlds.c.id == self.id)
                ).one()
            )

    def outputs_after(self, connection: Connection, seq: int, limit: int) -> list[Output]:
        later = select(outputs.c.body).where(outputs.c.world == self.id, outputs.c.seq > seq)
        bodies = connection.scalars(later.order_by(outputs.c.seq).limit(limit))
        return [_OUTPUT.validate_json(unpacked(OUTPUT, body)) for body in bodies]

    def latest_outputs_holding(self, connection: Connection, texts: Collection[str]) -> Iterator[Output]:
        """Newest first, and read only as far as the caller goes."""
        feed, sought = select(outputs.c.body).where(outputs.c.world == self.id), search_for(texts)
        newest = feed.order_by(outputs.c.seq.desc()).execution_options(yield_per=OUTPUTS_IN_A_FETCH)
        with connection.scalars(newest) as bodies:
            yield from map(_OUTPUT.validate_json, filter(sought, (unpacked(OUTPUT, body) for body in bodies)))

    def outputs_holding(self, connection: Connection, texts: Collection[str]) -> list[Output]:
        return list(self.latest_outputs_holding(connection, texts))[::-1]

    def replace_outputs(self, connection: Connection, items: Sequence[Output]) -> None:
        if items:
            at_seq = delete(outputs).where(outputs.c.world == self.id, outputs.c.seq == bindparam("at"))
            connection.execute(at_seq, [{"at": each.seq} for each in items])
            add_outputs(connection, self.id, items)

    def drop_outputs(self, connection: Connection, up_to: int) -> None:
        connection.execute(delete(outputs).where(outputs.c.world == self.id, outputs.c.seq <= up_to))

    def saves(self, connection: Connection) -> dict[str, spaces.Space]:
        with store_errors():
            return {
                slot: each for slot, each in spaces.spaces_of(connection, self.id).items() if each.is_save
            }
