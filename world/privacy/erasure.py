"""Erasing players from a world, its saves and its feed, in one transaction."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from townsfolk.actors.companions.diary import Unwritten
from townsfolk.actors.model.npc import Timer
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.records import Query, Record, Records
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Reason
from townsfolk.world.api.errors import Conflict
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import ErasedEvent, Input, event_input, progress_in
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.privacy.footprint import Footprint, footprint_of
from townsfolk.world.privacy.redaction import Scrubber
from townsfolk.world.saves.vectors import texts_in
from townsfolk.world.store import record_json, row_changes, rows, spaces
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore


async def erase(writer: Writer, step: Step, players: Iterable[str]) -> tuple[str, ...]:
    """Returns those of whom there was anything. The files still need their purge."""
    players = tuple(dict.fromkeys(players))
    for player in players:
        if (member := step.roster.member(player)) and member.type != "player":
            raise Conflict(f"{player!r} is the {member.type} {member.name}, not a player. Check the id.")
    blank = Reason("erased", phrase(step.roster.setup.language, "reason.erased"))
    await step.commit()
    try:
        return await step.store.write(lambda connection: _erase(step.store, connection, players, blank))
    finally:
        writer.start_over()
        writer.new_saves.fire()


def _erase(
    store: WorldStore, connection: Transaction, players: tuple[str, ...], blank: Reason
) -> tuple[str, ...]:
    spaces.settle(connection, store.id, clear=True)
    states = [each.id for each in spaces.spaces_of(connection, store.id).values()]
    erased = tuple(player for player in players if _erase_one(store, connection, states, player, blank))
    if erased:
        start_replay_here(connection, store)
        states = [each.id for each in spaces.spaces_of(connection, store.id).values() if not each.copying]
    # A future that a load undid leaves nothing but vectors and backlog to find it by.
    texts = (text for space in states for text, _ in texts_in(connection, space))
    store.vectors.drop(connection, store.vectors.unused(connection, texts))
    return erased


def start_replay_here(connection: Transaction, store: WorldStore) -> None:
    """After a change to the past, which the journal cannot redo."""
    spaces.discard(connection, store.id, spaces.REPLAY_BASE)
    spaces.settle(connection, store.id, clear=True)
    _start_afresh(connection, store.live)
    spaces.create(connection, store.id, spaces.REPLAY_BASE, copying=True)


def _erase_one(
    store: WorldStore, connection: Transaction, states: list[int], player: str, blank: Reason
) -> bool:
    # In an old save, the id may be someone else's.
    members = {space: Roster(_world_in(connection, space)).member(player) for space in states}
    states = [space for space, member in members.items() if member is None or member.type == "player"]
    footprint = footprint_of(connection, states, player)
    scrubber = Scrubber(footprint, blank)
    changed = [space for space in states if _scrub(connection, space, footprint, scrubber)]
    feed = store.outputs_holding(connection, footprint.marks)
    scrubbed = [after for before in feed if (after := scrubber.output(before)) != before]
    store.replace_outputs(connection, scrubbed)
    return bool(changed or scrubbed)


def _scrub(connection: Transaction, space: int, footprint: Footprint, scrubber: Scrubber) -> bool:
    world = _world_in(connection, space)
    # These may stem from the player's events without holding their id or name.
    unnamed = (
        (rows.WORLD, each)
        for each in (
            *world.find(Timer),
            *filter(None, (event_input(world, each) for each in footprint.events)),
        )
    )
    changes: dict[str, dict[type[Record], dict[str, Record | None]]] = defaultdict(lambda: defaultdict(dict))
    unwritten = rows.shelved(connection, space, Unwritten)
    for owner, record in chain(rows.holding(connection, space, footprint.marks), unnamed, unwritten):
        if isinstance(record, Input) and record.id is None and not _names_them(record, footprint):
            continue
        if (scrubbed := scrubber.record(record)) != record:
            changes[owner][type(record)][record.filing().key] = scrubbed
            if isinstance(record, Input) and record.id and scrubbed is None:
                changes[owner][ErasedEvent][fingerprint(record.id)] = ErasedEvent(fingerprint(record.id))
    if changes:
        # A model's words and a designer's corrections may repeat theirs, and say nothing of whose they were.
        changes[rows.WORLD][Input] |= {
            each.filing().key: None
            for each in world.find(Input, Query(tags=("voiced", "diary_words", "edit")))
        }
        row_changes.write_changes(connection, space, changes)
        _start_afresh(connection, space)
    return bool(changes)


def _names_them(entry: Input, footprint: Footprint) -> bool:
    body = record_json.encode(entry)
    return record_json.encode(footprint.player) in body or footprint.is_named_in(body)


def _start_afresh(connection: Transaction, space: int) -> None:
    progress = progress_in(_world_in(connection, space))
    row_changes.write_records(
        connection, space, [(rows.WORLD, replace(progress, replay_from=progress.inputs))]
    )


def _world_in(connection: Transaction, space: int) -> Records:
    return Records(rows.StoredRecords(connection, space, rows.WORLD))
