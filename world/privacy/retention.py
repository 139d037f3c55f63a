"""The worker that prunes a world's journal, feed and vectors. An NPC prunes its own records by itself."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import takewhile

import trio

from townsfolk.actors.model.messages import FindLoss
from townsfolk.actors.model.npc import Timer
from townsfolk.actors.relationships.promises import Promise
from townsfolk.actors.society.suspicion import Loss
from townsfolk.memory.base.records import EVERYTHING
from townsfolk.memory.base.units import DAY
from townsfolk.memory.model.memories import Line, Memory, Verdict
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


async def keep_pruned(store: WorldStore, writer: Writer, grace_seconds: float) -> None:
    swept_at, swept_by = 0, RetentionRules()
    while True:
        more, step = writer.new_commits.next, writer.step
        now, generation, rules = step.now, step.generation, step.roster.rules.retention
        spans = [each for each in (rules.journal, rules.feed, rules.transcript) if each is not None]
        if not spans or (
            rules == swept_by and 0 <= now - swept_at < max(DAY, min(spans) // SWEEPS_IN_A_SPAN)
        ):
            await more.wait()
            continue
        # One advance may pass a whole limit, while a game retries and reads its feed in real time.
        await trio.sleep(grace_seconds)
        if writer.step.generation == generation:
            start = trio.current_time()
            # A sweep sees what is stored, and the step may be ahead of that.
            now = min(now, await look(store, lambda snapshot: snapshot.progress.now))
            await _sweep(store, writer, generation, now)
            swept_at, swept_by = now, rules
            await trio.sleep(REST_FOR_WORK * (trio.current_time() - start))


async def _sweep(store: WorldStore, writer: Writer, generation: int, as_of: int) -> None:
    keys = await look(store, partial(_expired_inputs, as_of))
    for start in range(0, len(keys), ROWS_AT_ONCE):
        await writer.submit_result(partial(_drop_inputs, keys[start : start + ROWS_AT_ONCE]), generation)
    if keys:
        await writer.submit_result(partial(_drop_replay_base, writer), generation)
    for last in await look(store, partial(_expired_outputs, as_of)):
        await store.write(partial(store.drop_outputs, up_to=last))
        writer.tail.drop(up_to=last)
    stale = await store.read(partial(_unused_vectors, store))
    for start in range(0, len(stale), ROWS_AT_ONCE):
        await store.write(partial(store.vectors.drop, fingerprints=stale[start : start + ROWS_AT_ONCE]))
    await store.shrink()


def _expired_inputs(as_of: int, snapshot: Snapshot) -> list[str]:
    """An event stays while anything stems from it: its id must not be used twice, and erasure needs it."""
    if (lasts := snapshot.roster.rules.retention.journal) is None:
        return []
    cutoff, expired, causes = min(as_of, snapshot.progress.now) - lasts, dict[str, None](), dict[str, str]()
    for entry in snapshot.archive_of(rows.WORLD).in_order(Input, EVERYTHING):
        if (entry.until or entry.at) < cutoff:
            expired[entry.filing().key] = None
        if entry.type == "event" and (cause := entry.request.get("cause")):
            causes[entry.filing().key] = Input.key_for("event", str(cause))
    for event in _events_held(snapshot) if expired else ():
        expired.pop(Input.key_for("event", event), None)
    while needed := [cause for key, cause in causes.items() if key not in expired and cause in expired]:
        for cause in needed:
            expired.pop(cause, None)
    return list(expired)


def _events_held(snapshot: Snapshot) -> Iterator[str]:
    kinds = (Memory, Line, Verdict, Promise, Loss, Timer)
    for _, record in rows.shelved(snapshot.connection, snapshot.store.live, *kinds):
        match record:
            case Memory(event=str(event)) | Line(event=event) | Verdict(event=event) | Loss(event=event):
                yield event
            case Promise(id=event) | Timer(message=FindLoss(cause=event)):
                yield event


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


def _expired_outputs(as_of: int, snapshot: Snapshot) -> list[int]:
    """The last of each page. What is dated in a future that a load undid goes with those after it."""
    if (lasts := snapshot.roster.rules.retention.feed) is None:
        return []
    calendar, now = snapshot.roster.calendar, snapshot.progress.now
    cutoff, after, ends = min(as_of, now) - lasts, 0, list[int]()
    while page := snapshot.store.outputs_after(snapshot.connection, after, ROWS_AT_ONCE):
        dated = [(each.seq, calendar.moment(datetime.fromisoformat(each.at))) for each in page]
        passed = list(takewhile(lambda each: not cutoff <= each[1] <= now, dated))
        ends += [seq for seq, at in passed if at < cutoff][-1:]
        if len(passed) < len(page):
            break
        after = page[-1].seq
    return ends


def _unused_vectors(store: WorldStore, connection: Transaction) -> list[str]:
    states = [each for each in spaces.spaces_of(connection, store.id).values() if not each.is_discarded]
    if any(each.copying for each in states):
        return []
    return store.vectors.unused(
        connection, (text for each in states for text, _ in texts_in(connection, each.id))
    )
