"""Making an NPC or an entity of an id that was taken for a player. Others keep what they know of it."""

from functools import partial
from typing import TypeVar, cast

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.messages import ReplyDue, ReviewArcs, WriteFirst
from townsfolk.actors.model.npc import Timer
from townsfolk.actors.model.state.bond import Bond
from townsfolk.memory.base.records import Record
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import SPEECH, Access, Party
from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.requests import Recast
from townsfolk.world.core.roster import listings_of
from townsfolk.world.core.state import Definition, Input, Listing, Member, id_in
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.privacy.erasure import start_replay_here
from townsfolk.world.privacy.footprint import fields_of, with_fields
from townsfolk.world.store import row_changes, rows, spaces
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore

T = TypeVar("T")


async def recast(writer: Writer, step: Step, player: str, request: Recast) -> None:
    if (member := step.roster.member(player)) and member.type == request.type:
        return
    before = step.roster.known(player, "player")
    await step.commit()
    try:
        after = Member(player, request.type, before.name, before.faction)
        await step.store.write(partial(_rewrite, step.store, before, after))
    finally:
        writer.start_over()
        writer.new_saves.fire()


def _rewrite(store: WorldStore, before: Member, after: Member, connection: Transaction) -> None:
    spaces.settle(connection, store.id)
    changes: dict[str, dict[type[Record], dict[str, Record | None]]] = {}
    for owner, record in rows.holding(connection, store.live, [after.id]):
        if isinstance(record, Input) and _has_talked(record, after.id):
            # Their words would lose the care that a player's get, and could no longer be erased.
            raise Conflict(f"{after.id!r} has talked with an NPC, as only a player does. Erase them instead.")
        if (changed := _recast(record, after)) != record:
            changes.setdefault(owner, {}).setdefault(type(record), {})[record.filing().key] = changed
    row_changes.write_changes(connection, store.live, changes)
    if after.type == "npc":
        spec = NpcSpec(name=before.name, faction=before.faction, place=before.place)
        defined = (Definition(after.id, spec), *listings_of(after.id, spec))
        row_changes.write_records(connection, store.live, [(rows.WORLD, each) for each in defined])
    start_replay_here(connection, store)


def _has_talked(entry: Input, player: str) -> bool:
    sent = entry.request
    return sent.get("kind") == SPEECH and bool(sent.get("reply")) and id_in(sent.get("actor")) == player


def _recast(record: Record, member: Member) -> Record | None:
    match record:
        case Member() if record.id == member.id:
            return member
        case Listing() if record.npc == member.id:
            return None
        case Timer(message=WriteFirst() | ReplyDue() | ReviewArcs() as due) if due.player == member.id:
            return None
        case Bond() if record.toward == member.id:
            # Only a player's absence is minded.
            return replace(record, last_contact=None, settled_at=None, days_away=0)
    return _retyped(record, member)


def _retyped(value: T, member: Member) -> T:
    def others(people: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in people if each != member.id)

    changed: object
    match value:
        case Party():
            changed = replace(value, type=member.type) if value.id == member.id else value
        case Access():
            players, only = others(value.players), value.only and others(value.only)
            changed = replace(value, players=players, speech=value.speech and bool(players), only=only)
        case tuple():
            changed = tuple(_retyped(each, member) for each in value)
        case _:
            changed = with_fields(
                value, {name: _retyped(each, member) for name, each in fields_of(value).items()}
            )
    return cast("T", changed)
