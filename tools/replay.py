"""Replaying an export's journal in a scratch world, and holding the result against the export."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO

from townsfolk.actors.model.npc import Timer
from townsfolk.memory.base.records import Record
from townsfolk.memory.search.embedder import Embedder
from townsfolk.tools.connection import Progress
from townsfolk.tools.scratch import scratch_town
from townsfolk.world import Town, World
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import Load, WorldSpec, Write
from townsfolk.world.cast.setup import CREATION
from townsfolk.world.core import state
from townsfolk.world.core.arrears import Spreading
from townsfolk.world.core.state import Input, Unvoiced
from townsfolk.world.saves import export_file
from townsfolk.world.saves.export_file import RecordLine, SpaceLine
from townsfolk.world.store.record_json import encode
from townsfolk.world.store.rows import WORLD

BASE_SLOT = "base"


@dataclass(frozen=True, slots=True)
class RowDifference:
    where: str
    exported: str | None
    replayed: str | None


@dataclass(frozen=True, slots=True)
class ReplayOutcome:
    first: int
    inputs: int
    is_afresh: bool
    differences: list[RowDifference] | None
    """None when it stopped early, and there is nothing to compare with."""


async def replayed(
    source: IO[bytes],
    result: IO[bytes],
    until: int | None,
    progress: Progress,
    embedder: Embedder | None = None,
) -> ReplayOutcome:
    """Writes the replayed world's export to `result`."""
    export_file.check(source)
    own = [record for owner, record in _records(source, "live") if owner == WORLD]
    end = next(each for each in own if isinstance(each, state.Progress))
    journal = sorted(
        (each for each in own if isinstance(each, Input) and not each.own), key=lambda entry: entry.number
    )
    held = {str(each.request["reply"]) for each in journal if each.type == "voiced"}
    held |= {each.output.id for each in own if isinstance(each, Unvoiced)}
    done = end.replay_from or 1
    if end.pruned_to > done:
        raise Invalid(
            f"This world's `retention.journal` has pruned its journal up to input {end.pruned_to}, "
            "so it cannot be replayed. Replay an export from before that."
        )
    if until is not None and not done <= until <= end.inputs:
        raise Invalid(f"--until: This journal can be replayed up to any input from {done} to {end.inputs}.")
    inputs = [each for each in journal if done < each.number <= (until or end.inputs)]
    is_whole = until in (None, end.inputs)
    if is_whole and any(
        isinstance(each, Spreading) or (isinstance(each, Timer) and each.due <= end.now) for each in own
    ):
        raise Invalid(
            "This export was taken while a large request was still being delivered, so a replay would go "
            "further. It can be restored. Export again once a server has finished the request."
        )
    now = end.now if is_whole else inputs[-1].at if inputs else 0
    async with scratch_town(embedder, voice_url="", voice_model="") as town:
        world = await (_from_base(town, source) if end.replay_from else _from_creation(town, journal))
        with progress(len(inputs)) as advance:
            await world.replay(inputs, now, held, advance)
        await world.export(result)
    return ReplayOutcome(
        done + 1, len(inputs), bool(end.replay_from), _differences(source, result) if is_whole else None
    )


async def _from_creation(town: Town, journal: list[Input]) -> World:
    if not journal or journal[0].type != CREATION:
        raise Invalid("This journal does not begin with the world's creation, so it cannot be replayed.")
    return town.world((await town.put_world("replay", parse(WorldSpec, journal[0].request))).id)


async def _from_base(town: Town, source: IO[bytes]) -> World:
    world = town.world((await town.put_world("replay", WorldSpec())).id)
    await world.slots.fill_slot(BASE_SLOT, list(_records(source, "replay_base")), Write())
    await world.slots.load(BASE_SLOT, Load())
    await world.slots.delete_save(BASE_SLOT, Write())
    return world


def _records(file: IO[bytes], space: str) -> Iterator[tuple[str, Record]]:
    current = None
    for line in export_file.lines_in(file):
        if isinstance(line, SpaceLine):
            current = line.type
        elif isinstance(line, RecordLine) and current == space:
            yield line.owner, line.record


def _differences(source: IO[bytes], result: IO[bytes]) -> list[RowDifference]:
    def bodies(file: IO[bytes]) -> dict[str, str]:
        return {
            f"{owner or 'the world'}: {record.shelf} {record.filing().key}": encode(
                replace(record, rate=0.0) if isinstance(record, state.Progress) else record
            )
            for owner, record in _records(file, "live")
            # They only reword what is shown, and an older export has none.
            if not isinstance(record, state.FormerName)
        }

    before, after = bodies(source), bodies(result)
    return [
        RowDifference(where, before.get(where), after.get(where))
        for where in sorted(before.keys() | after.keys())
        if before.get(where) != after.get(where)
    ]
