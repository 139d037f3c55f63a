"""The worker that prunes a world's journal, feed and vectors. An NPC prunes its own records by itself."""

from datetime import datetime
from functools import partial
from itertools import takewhile

import trio

from townsfolk.actors.relationships.promises import Promise
from townsfolk.memory.base.records import EVERYTHING
from townsfolk.memory.base.units import DAY
from townsfolk.memory.model.memories import Memory
from townsfolk.memory.model.settings import RetentionRules
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.state import Input
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.saves.vectors import texts_in
from townsfolk.world.store import rows, spaces
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore

SWEEPS_IN_A_SPAN = 8
"""A sweep reads the whole world, so it waits until this share of the shortest span has passed."""
REST_FOR_WORK = 4
"""Seconds of rest for each second that a sweep took, which counts only on a very fast clock."""
ROWS_AT_ONCE = 500


async def keep_pruned(store: WorldStore, writer: Writer) -> None:
    swept_at, swept_by = 0, RetentionRules()
    while True:
        more, now, rules = writer.new_commits.next, writer.step.now, writer.step.roster.rules.retention
        spans = [each for each in (rules.journal, rules.feed, rules.transcript) if each is not None]
        if not spans or (
            rules == swept_by and 0 <= now - swept_at < max(DAY, min(spans) // SWEEPS_IN_A_SPAN)
        ):
            await more.wait()
            continue
        start = trio.current_time()
        await _sweep(store, writer)
        swept_at, swept_by = now, rules
        await trio.sleep(REST_FOR_WORK * (trio.current_time() - start))


async def _sweep(store: WorldStore, writer: Writer) -> None:
    generation, keys = await look(store, lambda snapshot: (snapshot.generation, _expired_inputs(snapshot)))
    for start in range(0, len(keys), ROWS_AT_ONCE):
        await writer.submit_result(partial(_drop_inputs, keys[start : start + ROWS_AT_ONCE]), generation)
    if keys:
        await writer.submit_result(partial(_drop_replay_base, writer), generation)
    while last := await look(store, _last_expired_output):
        await store.write(partial(store.drop_outputs, up_to=last))
        writer.tail.drop(up_to=last)
    stale = await store.read(partial(_unused_vectors, store))
    for start in range(0, len(stale), ROWS_AT_ONCE):
        await store.write(partial(store.vectors.drop, fingerprints=stale[start : start + ROWS_AT_ONCE]))
    await store.shrink()


def _expired_inputs(snapshot: Snapshot) -> list[str]:
    """An event stays while a long-term memory or a promise stems from it, so its id is never used twice."""
    if (lasts := snapshot.roster.rules.retention.journal) is None:
        return []
    connection, live, cutoff = snapshot.connection, snapshot.store.live, snapshot.progress.now - lasts
    journal = snapshot.archive_of(rows.WORLD).in_order(Input, EVERYTHING)
    # An NPC's own entry may be dated before those around it.
    old = takewhile(lambda entry: entry.own or entry.at < cutoff, journal)
    expired = {entry.filing().key: None for entry in old if entry.at < cutoff}
    for kind, tags in ((Memory, ("long_term",)), (Promise, ())) if expired else ():
        for _, record in rows.shelved(connection, live, kind, tags=tags):
            assert isinstance(record, Memory | Promise)
            event = record.event if isinstance(record, Memory) else record.id
            expired.pop(Input.key_for("event", event or ""), None)
    return list(expired)


async def _drop_inputs(keys: list[str], step: Step) -> None:
    if step.roster.rules.retention.journal is not None:
        for entry in filter(None, (step.records.get(Input, key) for key in keys)):
            step.records.drop(entry)
            step.pruned_to = max(step.pruned_to, entry.number)


async def _drop_replay_base(writer: Writer, step: Step) -> None:
    """It is a whole copy of the world, and of no use once the inputs after it are gone."""
    if 0 < step.replay_from < step.pruned_to:
        await step.commit()
        await step.store.write(
            lambda connection: spaces.discard(connection, step.store.id, spaces.REPLAY_BASE)
        )
        writer.new_saves.fire()


def _last_expired_output(snapshot: Snapshot) -> int | None:
    """Among the first few."""
    if (lasts := snapshot.roster.rules.retention.feed) is None:
        return None
    calendar, cutoff = snapshot.roster.calendar, snapshot.progress.now - lasts
    first = snapshot.store.outputs_after(snapshot.connection, 0, ROWS_AT_ONCE)
    old = takewhile(lambda output: calendar.moment(datetime.fromisoformat(output.at)) < cutoff, first)
    return max((output.seq for output in old), default=None)


def _unused_vectors(store: WorldStore, connection: Transaction) -> list[str]:
    states = [each for each in spaces.spaces_of(connection, store.id).values() if not each.is_discarded]
    if any(each.copying for each in states):
        return []
    return store.vectors.unused(
        connection, (text for each in states for text, _ in texts_in(connection, each.id))
    )
