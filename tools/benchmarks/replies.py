"""`townsfolk bench replies`: how NPCs answer over many thousands of lines."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from random import Random
from typing import Annotated

import typer

from townsfolk.actors.model.conditions import PUSHING_BACK
from townsfolk.actors.model.feed import ReplyOutput
from townsfolk.actors.model.rules import DEFAULT_RULES
from townsfolk.actors.model.views import Reply
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.model.memories import SPEECH
from townsfolk.tools.scratch import scratch_town
from townsfolk.tools.terminal import print_table, progress_bar, run_command
from townsfolk.world import Town
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import (
    LARGEST_BATCH,
    Advance,
    EventBatch,
    EventSpec,
    FeedQuery,
    NpcBatch,
    WorldSpec,
)

START = datetime(2026, 1, 5, 8)
NPCS, PLAYERS = 20, 10
LINES_IN_A_VISIT = 10
VISITS_APART = timedelta(minutes=30)
VISITS_IN_A_REQUEST = 20
ATTACKED = 0.02
"""Share of the visits that open with an attack, which leaves a grudge."""

_SCRIPT = table_in(__package__, "replies.toml")


@dataclass
class ReplyTally:
    spoken: list[ReplyOutput] = field(default_factory=list)
    answers: dict[tuple[str, str], list[Reply]] = field(default_factory=lambda: defaultdict(list))
    """What each line got at once, for each NPC and player."""

    @property
    def silences(self) -> int:
        return sum(reply.status == "silent" for replies in self.answers.values() for reply in replies)

    @property
    def silences_running(self) -> int:
        pairs = (pair for replies in self.answers.values() for pair in pairwise(replies))
        return sum(first.status == second.status == "silent" for first, second in pairs)

    @property
    def pushback_share(self) -> float:
        return sum(reply.stance in PUSHING_BACK for reply in self.spoken) / len(self.spoken)

    @property
    def bubble_shares(self) -> dict[int, float]:
        return {
            count: times / len(self.spoken)
            for count, times in Counter(len(reply.lines) for reply in self.spoken).items()
        }


def replies(
    count: Annotated[
        int, typer.Option(min=LINES_IN_A_VISIT, help="Lines that players say. A late reply answers several.")
    ] = 10_500,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = 0,
) -> None:
    """Count bubbles, silences and pushing back, over a mix of friendly, idle and rude talk."""

    async def work() -> ReplyTally:
        async with scratch_town(voice_url="", voice_model="") as town:
            with progress_bar("Talking", count, log=True) as advance:
                return await converse(town, count, seed, advance)

    tally = run_command(work)
    stated, shares = DEFAULT_RULES.reply.bubbles, tally.bubble_shares
    print_table(
        ("Bubbles", "Ceiling drawn", "Measured"),
        (
            (str(number), f"{share / sum(stated):.0%}", f"{shares.get(number, 0):.1%}")
            for number, share in enumerate(stated, 1)
        ),
    )
    typer.echo(f"Spoken replies: {len(tally.spoken)}, of which {tally.pushback_share:.1%} push back.")
    typer.echo(f"Silences: {tally.silences}, of which {tally.silences_running} came straight after another.")


async def converse(town: Town, count: int, seed: int, advance: Callable[[int], None]) -> ReplyTally:
    await town.put_world("replies", WorldSpec(seed=seed, start=START))
    world, random, tally = town.world("replies"), Random(seed), ReplyTally()
    await world.cast.put_npcs(
        parse(NpcBatch, {"npcs": [_SCRIPT["npc"] | {"id": f"npc-{each}"} for each in range(NPCS)]})
    )
    visits = range(count // LINES_IN_A_VISIT)
    for start in range(0, len(visits), VISITS_IN_A_REQUEST):
        events = [
            event
            for number in visits[start : start + VISITS_IN_A_REQUEST]
            for event in _visit(number, random)
        ]
        for event, result in zip(
            events, (await world.send(EventBatch(events=tuple(events)))).results, strict=True
        ):
            if result.reply:
                tally.answers[str(event.target), result.reply.player].append(result.reply)
        advance(sum(event.reply for event in events))
    await world.advance(parse(Advance, {"by": "1d"}))
    cursor = 0
    while items := (await world.outputs(FeedQuery(after=cursor, limit=LARGEST_BATCH))).items:
        tally.spoken += (each for each in items if isinstance(each, ReplyOutput) and each.lines)
        cursor = items[-1].seq
    return tally


def _visit(number: int, random: Random) -> list[EventSpec]:
    npc, player = f"npc-{random.randrange(NPCS)}", f"player-{random.randrange(PLAYERS)}"
    at, sorts = START + number * VISITS_APART, _SCRIPT["sorts"]
    attack = EventSpec(id=f"{number}", kind="attack", actor=player, target=npc, at=at)
    lines = (
        random.choice(sort["lines"])
        for sort in random.choices(sorts, [each["share"] for each in sorts], k=LINES_IN_A_VISIT)
    )
    return [attack] * (random.random() < ATTACKED) + [
        EventSpec(
            id=f"{number}.{place}",
            kind=SPEECH,
            actor=player,
            target=npc,
            text=text,
            reply=True,
            at=at + timedelta(minutes=place),
        )
        for place, text in enumerate(lines)
    ]
