"""Expectations of what NPCs have done by themselves, by the feed and by their plans."""

from collections.abc import Sequence

from townsfolk.actors.model.feed import (
    AsideOutput,
    DeedOutput,
    ExchangeOutput,
    MeetingOutput,
    MessageOutput,
    Output,
    SuspicionOutput,
)
from townsfolk.actors.model.views import StepView
from townsfolk.scenarios.checks.finding import EXAMPLES_SHOWN, Finding, listed, whole_trace
from townsfolk.scenarios.format import doings
from townsfolk.scenarios.format.expectations import is_worded
from townsfolk.world import World
from townsfolk.world.api.errors import NotFound, suggestion
from townsfolk.world.api.requests import LARGEST_BATCH, Paging

Feed = Sequence[Output]


async def check_deed(world: World, wanted: doings.ExpectedDeed, feed: Feed) -> Finding:
    steps = [await _step(world, wanted.npc, wanted.step)] if wanted.step else await _steps(world, wanted.npc)
    done = [each for each in feed if isinstance(each, DeedOutput) and each.npc == wanted.npc]
    found = [
        each
        for each in done
        if (wanted.step, wanted.kind, wanted.target)
        == (wanted.step and each.step, wanted.kind and each.kind, wanted.target and each.target)
        and wanted.seen_by in (None, *each.witnesses)
    ]
    conditions = listed(wanted.model_dump(exclude_none=True, exclude={"npc", "count"}))
    why = [f"{each.text} {each.reason.text}" for each in (found or done)[-EXAMPLES_SHOWN:]]
    why += (f"{each.id}: {each.reason.text}" for each in steps if each.status != "done")
    return Finding(
        wanted.count.holds(len(found)),
        f"{wanted.npc} has done {wanted.count} of: {conditions or 'any deed'}",
        f"{len(found)} of its {len(done)} deeds match",
        tuple(why),
    )


async def check_step(world: World, wanted: doings.ExpectedStep) -> Finding:
    step = await _step(world, wanted.npc, wanted.step)
    return Finding(
        wanted.status in (None, step.status) and wanted.because in (None, step.reason.code),
        f"a step with {listed(wanted.model_dump(exclude_none=True))}",
        f"it is {step.status}",
        (f"{step.reason.text} [{step.reason.code}]",),
    )


async def check_quest(world: World, wanted: doings.ExpectedQuest) -> Finding:
    step = await _step(world, wanted.npc, wanted.step)
    status = step.players.get(wanted.player)
    trust = (await world.minds.bond(wanted.npc, wanted.player)).trust
    return Finding(
        status == wanted.status,
        f"a quest with {listed(wanted.model_dump())}",
        f"it is {status}" if status else "it has not been put to them",
        ()
        if status
        else (step.reason.text, f"Trust is {trust:g}. It asks after a greeting, or when asked for work."),
    )


async def check_silence(world: World, wanted: doings.ExpectedSilence) -> Finding:
    made = [each for each in (await whole_trace(world, wanted.event)).silences if each.npc == wanted.npc]
    return Finding(
        any(each.status == wanted.status for each in made),
        f"a promise of silence with {listed(wanted.model_dump())}",
        f"it is {made[-1].status}" if made else "it has made none",
        tuple(each.reason.text for each in made if each.reason),
    )


async def check_suspicion(world: World, wanted: doings.ExpectedSuspicion, feed: Feed) -> Finding:
    expected = f"a suspicion with {listed(wanted.model_dump(exclude_defaults=True))}"
    held = [each for each in feed if isinstance(each, SuspicionOutput) and each.npc == wanted.npc]
    if not held:
        return Finding(False, expected, f"{wanted.npc} has found no loss")
    latest = held[-1]
    return Finding(
        wanted.suspect in (None, latest.suspect)
        and not (wanted.nobody and latest.suspect)
        and wanted.because in (None, latest.reason.code),
        expected,
        f"it suspects {latest.suspect or 'nobody'}",
        (f"{latest.reason.text} [{latest.reason.code}]",),
    )


async def check_meeting(world: World, wanted: doings.ExpectedMeeting, feed: Feed) -> Finding:
    sought = [each for each in feed if isinstance(each, MeetingOutput) and each.npc == wanted.npc]
    found = [
        each for each in sought if wanted.other in (None, each.other) and wanted.kind in (None, each.kind)
    ]
    conditions = listed(wanted.model_dump(exclude_none=True, exclude={"count"}))
    return Finding(
        wanted.count.holds(len(found)),
        f"{wanted.count} meetings with {conditions}",
        f"{len(found)} of the {len(sought)} that it sought match",
    )


async def check_exchange(world: World, wanted: doings.ExpectedExchange, feed: Feed) -> Finding:
    heard = [each for each in feed if isinstance(each, ExchangeOutput) and wanted.player in each.players]
    texts = [" ".join(line.text for line in each.lines) for each in heard]
    found = [
        text
        for each, text in zip(heard, texts, strict=True)
        if wanted.event in (None, *each.told) and is_worded(text, wanted.contains)
    ]
    conditions = listed(wanted.model_dump(exclude_none=True, exclude={"count"}))
    return Finding(
        wanted.count.holds(len(found)),
        f"{wanted.count} exchanges with {conditions}",
        f"{len(found)} of the {len(heard)} overheard match",
        tuple((found or texts)[-EXAMPLES_SHOWN:]),
    )


def check_words(sort: str, wanted: doings.ExpectedWords, said: AsideOutput | MessageOutput | None) -> Finding:
    expected = f"{sort} with {listed(wanted.model_dump(exclude_none=True))}"
    if said is None:
        return Finding(wanted.spoken is False, expected, "there is none")
    words = " ".join(line.text for line in said.lines)
    return Finding(
        wanted.spoken is not False
        and wanted.npc in (None, said.npc)
        and wanted.action in (None, said.action)
        and wanted.because in (None, *(reason.code for reason in said.reasons))
        and wanted.fits(words),
        expected,
        listed({"npc": said.npc, "action": said.action, "words": words}),
        tuple(f"{reason.text} [{reason.code}]" for reason in said.reasons),
    )


async def _steps(world: World, npc: str) -> tuple[StepView, ...]:
    return (await world.cast.steps(npc, Paging(limit=LARGEST_BATCH))).items


async def _step(world: World, npc: str, name: str) -> StepView:
    steps = {each.id: each for each in await _steps(world, npc)}
    if name not in steps:
        raise NotFound(f"{npc!r} has no step {name!r}.{suggestion(name, steps)}")
    return steps[name]
