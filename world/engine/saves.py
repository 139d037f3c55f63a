"""Saving and loading. Both happen in the writer's turn, so a save is cut between two inputs."""

from dataclasses import replace

from sqlalchemy import Connection

from townsfolk.actors.views import LoadOutput
from townsfolk.memory.lore import Lore
from townsfolk.memory.records import Records
from townsfolk.world.answers import Loaded, SaveView
from townsfolk.world.engine.casting import define
from townsfolk.world.engine.clock import Clock
from townsfolk.world.engine.roster import Roster
from townsfolk.world.engine.setup import change_setup
from townsfolk.world.engine.state import Definition, progress_in
from townsfolk.world.engine.step import Step
from townsfolk.world.engine.writer import Writer
from townsfolk.world.errors import Conflict, NotFound, suggestion
from townsfolk.world.requests import Load
from townsfolk.world.store.rows import WORLD, StoredRecords, copy_space
from townsfolk.world.store.world_store import WorldStore


def space_of(store: WorldStore, connection: Connection, slot: str) -> int:
    slots = store.slots(connection)
    if slot not in slots:
        raise NotFound(f"There is no save {slot!r}.{suggestion(slot, slots) or ' Save to it first.'}")
    return slots[slot]


def save_view(connection: Connection, slot: str, space: int) -> SaveView:
    records = Records(StoredRecords(connection, space, WORLD))
    progress = progress_in(records)
    return SaveView(slot=slot, now=Roster(records).calendar.iso(progress.now), inputs=progress.inputs)


async def save(step: Step, slot: str) -> SaveView:
    def copy(connection: Connection) -> SaveView:
        space = step.store.space_for(connection, slot)
        copy_space(connection, step.store.live, space)
        return save_view(connection, slot, space)

    await step.commit()
    return await step.store.write(copy)


async def load(writer: Writer, today: Step, slot: str, request: Load) -> Loaded:
    """A step of its own runs on the save, and its commit replaces the live world in one transaction."""
    space = space_of(today.store, today.store.instant, slot)
    await today.commit()
    past = writer.step_on(space)
    try:
        past.generation += 1
        past.clock = Clock(past.now, today.clock.rate)
        now = past.roster.calendar.iso(past.now)
        past.announce(LoadOutput(at=now, npc=None, slot=slot, generation=past.generation))
        loaded = Loaded(generation=past.generation, cursor=str(past.feed), now=now)
        if request.keep_definitions:
            await _carry_over(today, past)
        await past.commit()
    finally:
        past.actors.put_away_all()
    writer.start_over()
    return loaded


async def _carry_over(today: Step, past: Step) -> None:
    specs = {definition.id: definition.spec for definition in today.records.find(Definition)}
    for npc in specs:
        if (member := past.roster.member(npc)) and member.type != "npc":
            raise Conflict(
                f"{npc!r} is an NPC today, but a {member.type} in the save. Load it without keep_definitions."
            )
    rules = today.roster.setup.rules
    saved_kinds, kinds = past.roster.setup.rules.get("kinds"), rules.get("kinds", {})
    if isinstance(saved_kinds, dict) and isinstance(kinds, dict):
        # The save's memories may be of kinds that the world no longer has.
        gone = {name: kind for name, kind in saved_kinds.items() if name not in today.roster.rules.kinds}
        rules = rules | {"kinds": gone | kinds} if gone else rules
    await change_setup(past, replace(past.roster.setup, rules=rules, language=today.roster.setup.language))
    await past.put_given(today.records.find(Lore), drop=past.records.find(Lore))
    await define(past, specs)
