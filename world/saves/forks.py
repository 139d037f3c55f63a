"""Starting a new world from a save."""

from dataclasses import replace

from sqlalchemy import Connection

from townsfolk.memory.base.records import Records
from townsfolk.world.core.state import progress_in
from townsfolk.world.saves.slots import save_in
from townsfolk.world.saves.vectors import enqueue_all
from townsfolk.world.store import rows, spaces
from townsfolk.world.store.world_store import WorldStore, create_world


def fork(source: WorldStore, slot: str, connection: Connection, world: str) -> None:
    """Its clock is stopped, its feed is empty, and it has no saves."""
    save = save_in(source, connection, slot)
    spaces.settle(connection, source.id)
    live = create_world(connection, world)
    spaces.overwrite(connection, save.id, live)
    progress = progress_in(Records(rows.StoredRecords(connection, live, rows.WORLD)))
    progress = replace(progress, rate=0.0, replay_from=progress.inputs if progress.replay_from else 0)
    rows.write_records(connection, live, [(rows.WORLD, progress)])
    if progress.replay_from:
        spaces.create(connection, world, spaces.REPLAY_BASE, copying=True)
    enqueue_all(connection, world, live)
    source.vectors.share_with(connection, world)
