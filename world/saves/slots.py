"""Saving and loading. Both happen in the writer's turn, so a save is cut between two inputs."""

from itertools import islice

from townsfolk.actors.model.feed import LoadOutput
from townsfolk.memory.base.records import Records
from townsfolk.memory.base.values import replace
from townsfolk.world.api.answers import Loaded, Page, SaveView
from townsfolk.world.api.errors import NotFound, suggestion
from townsfolk.world.api.requests import Load, Paging
from townsfolk.world.core.clock import Clock
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Progress, Setup, progress_in
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.saves.carrying import carry_over
from townsfolk.world.saves.vectors import enqueue_all
from townsfolk.world.store import row_changes, rows, spaces
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.rows import WORLD, StoredRecords
from townsfolk.world.store.spaces import Space
from townsfolk.world.store.world_store import WorldStore, create_world

MOST_UNFINISHED = 4
"""Saves that are still being copied. Each makes every commit a little slower."""


def save_in(store: WorldStore, connection: Transaction, slot: str) -> Space:
    saves = store.saves(connection)
    if slot not in saves:
        raise NotFound(f"There is no save {slot!r}.{suggestion(slot, saves) or ' Save to it first.'}")
    return saves[slot]


def save_view(store: WorldStore, connection: Transaction, slot: str) -> SaveView:
    space = save_in(store, connection, slot)
    records = Records(StoredRecords(connection, space.id, WORLD))
    progress = progress_in(records)
    now = Roster(records).calendar.iso(progress.now)
    return SaveView(slot=slot, now=now, inputs=progress.inputs, saved_at=space.saved_at)


def listed(store: WorldStore, connection: Transaction, paging: Paging) -> Page[SaveView]:
    later = sorted(slot for slot in store.saves(connection) if slot > (paging.after or ""))
    views = tuple(save_view(store, connection, slot) for slot in later[: paging.limit])
    return Page(items=views, next=views[-1].slot if len(later) > paging.limit else None)


async def save(writer: Writer, step: Step, slot: str) -> SaveView:
    store = step.store

    def begin(connection: Transaction) -> SaveView:
        spaces.discard(connection, store.id, slot)
        if sum(each.copying for each in spaces.spaces_of(connection, store.id).values()) >= MOST_UNFINISHED:
            spaces.settle(connection, store.id)
        space = spaces.create(connection, store.id, slot, copying=True)
        # What a list of saves shows.
        spaces.keep_rows(
            connection, store.live, space, [(WORLD, kind.shelf, "") for kind in (Setup, Progress)]
        )
        return save_view(store, connection, slot)

    await step.commit()
    view = await store.write(begin)
    writer.new_saves.fire()
    return view


async def delete(writer: Writer, step: Step, slot: str) -> None:
    save_in(step.store, step.store.instant, slot)
    await step.commit()
    await step.store.write(lambda connection: spaces.discard(connection, step.store.id, slot))
    writer.new_saves.fire()


async def load(writer: Writer, today: Step, slot: str, request: Load) -> Loaded:
    """A step of its own runs on the save, and its commit replaces the live world in one transaction."""
    store = today.store
    space = save_in(store, store.instant, slot)
    await today.commit()
    if space.copying:
        await store.write(lambda connection: spaces.settle(connection, store.id))
    past = writer.step_on(space.id)
    try:
        past.generation += 1
        past.clock = Clock(past.now, today.clock.rate)
        now = past.roster.calendar.iso(past.now)
        past.announce(LoadOutput(at=now, npc=None, slot=slot, generation=past.generation))
        loaded = Loaded(generation=past.generation, cursor=str(past.feed), now=now)
        if request.keep_definitions:
            await carry_over(today, past)
        if request.keep_definitions or past.replay_from:
            past.start_replay_afresh()
        await past.commit()
    finally:
        past.actors.put_away_all()
    writer.start_over()
    return loaded


def fork(source: WorldStore, slot: str, connection: Transaction, world: str) -> None:
    """Its clock is stopped, its feed is empty, and it has no saves."""
    with source.reading() as origin:
        saved = spaces.rows_in(origin, save_in(source, origin, slot), source.live)
        live = create_world(connection, world)
        while some := list(islice(saved, spaces.ROWS_IN_A_STRIDE)):
            row_changes.write_rows(connection, [(live, *row) for row in some])
        enqueue_all(connection, world, live)
        source.vectors.share(origin, connection, world)
    progress = progress_in(Records(rows.StoredRecords(connection, live, rows.WORLD)))
    progress = replace(progress, rate=0.0, replay_from=progress.inputs if progress.replay_from else 0)
    row_changes.write_records(connection, live, [(rows.WORLD, progress)])
    if progress.replay_from:
        spaces.create(connection, world, spaces.REPLAY_BASE, copying=True)
