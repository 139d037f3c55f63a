"""`townsfolk lifetime`: one NPC lives many busy days, to show what memory keeps and how large it grows."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Annotated

import typer

from townsfolk.actors.model.definition import Intent
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.memories import SUMMARY
from townsfolk.scenarios.checks.finding import all_memories
from townsfolk.tools.scratch import scratch_town
from townsfolk.tools.terminal import progress_bar, run_command
from townsfolk.world import Town
from townsfolk.world.api.requests import LARGEST_BATCH, EventBatch, EventSpec, PutNpc, WorldSpec

NPC = "keeper"
START = datetime(2026, 1, 1, 6)
OPEN_HOURS = timedelta(hours=16)
DAYS_PER_WEIGHTY_EVENT = 6
EXAMPLES_SHOWN = 5

_CONTENT = table_in(__package__, "lifetime.toml")


class Lifetime(Model):
    days: int
    events: int
    planted: int
    planted_kept: int
    long_term: int
    """Other than summaries."""
    summaries: int
    memories: int
    """In every tier."""
    missed: tuple[str, ...]
    wrongly_kept: tuple[str, ...]


def _days(days: int, daily: int, people: int, dice: random.Random) -> Iterator[list[EventSpec]]:
    routine = _CONTENT["routine"]
    for day in range(days):
        drawn = dice.choices(routine, [each["share"] for each in routine], k=daily)
        events = [
            each["event"] | ({"text": dice.choice(each["texts"])} if "texts" in each else {})
            for each in drawn
        ]
        events = [event | {"id": f"routine-{day}-{number}"} for number, event in enumerate(events)]
        if day % DAYS_PER_WEIGHTY_EVENT == 0:
            weighty = _CONTENT["weighty"][day // DAYS_PER_WEIGHTY_EVENT % len(_CONTENT["weighty"])]
            events.insert(dice.randrange(daily), weighty | {"id": f"weighty-{day}"})
        yield [
            _filled(
                event,
                START + timedelta(days=day) + OPEN_HOURS * number / len(events),
                dice.randrange(people),
                dice,
            )
            for number, event in enumerate(events)
        ]


def _filled(event: dict[str, object], at: datetime, person: int, dice: random.Random) -> EventSpec:
    blanks = {name: dice.choice(_CONTENT[f"{name}s"]) for name in ("thing", "place", "when")}
    fields = {
        name: value.format(**blanks) if isinstance(value, str) else value for name, value in event.items()
    }
    seen = {"witnesses": [NPC]} if event["kind"] == "observe" else {"target": NPC}
    return EventSpec.model_validate({**fields, **seen, "actor": f"Guest {person + 1}", "at": at})


async def live(
    town: Town, days: int, daily: int, people: int, seed: int, advance: Callable[[int], None]
) -> Lifetime:
    await town.put_world("lifetime", WorldSpec(seed=seed, start=START))
    world = town.world("lifetime")
    await world.cast.put_npc(
        NPC, PutNpc(name="The keeper", intent=Intent(wants=("a second tavern",), fears=("fire",)))
    )
    planted: dict[str, str] = {}
    sent = 0
    for events in _days(days, daily, people, random.Random(seed)):
        await world.send(EventBatch(events=tuple(events)))
        planted |= {
            event.id: f"{event.kind}: {event.text or event.object}"
            for event in events
            if event.id.startswith("weighty")
        }
        sent += len(events)
        advance(1)
    memories = await all_memories(world, NPC)
    kept = {each.event: each.text for each in memories if each.tier == "long_term" and each.kind != SUMMARY}
    return Lifetime(
        days=days,
        events=sent,
        planted=len(planted),
        planted_kept=len(planted.keys() & kept.keys()),
        long_term=len(kept),
        summaries=sum(each.kind == SUMMARY for each in memories),
        memories=len(memories),
        missed=tuple(text for event, text in planted.items() if event not in kept),
        wrongly_kept=tuple(text for event, text in kept.items() if event not in planted),
    )


def lifetime(
    days: Annotated[int, typer.Option(min=1, max=36_500)] = 180,
    daily: Annotated[int, typer.Option(min=1, max=LARGEST_BATCH - 1, help="Routine events a day.")] = 300,
    people: Annotated[int, typer.Option(min=1, max=100_000)] = 50,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Let one NPC live days of routine, with a weighty event every sixth, and count what it holds."""

    async def work() -> Lifetime:
        async with scratch_town() as town:
            with progress_bar("Days", days, log=True) as advance:
                return await live(town, days, daily, people, seed, advance)

    result = run_command(work)
    if as_json:
        typer.echo(result.model_dump_json(indent=2))
        return
    typer.echo(f"{result.days} days, {result.events:,} events")
    typer.echo(f"Weighty events in long-term memory: {result.planted_kept} of {result.planted}")
    typer.echo(
        f"Long-term memories that are weighty, summaries aside: {result.planted_kept} of {result.long_term}"
    )
    typer.echo(f"Memories in all: {result.memories:,}, of which {result.summaries:,} are summaries")
    for label, texts in (("Missed", result.missed), ("Wrongly kept", result.wrongly_kept)):
        for text, count in Counter(texts).most_common(EXAMPLES_SHOWN):
            typer.echo(f"{label} ({count}): {text}")
