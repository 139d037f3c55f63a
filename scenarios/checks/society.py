"""Expectations of how news has travelled, and of the ties that it travels along."""

from townsfolk.scenarios.checks.finding import EXAMPLES_SHOWN, Finding, listed, whole_trace
from townsfolk.scenarios.format.expectations import ExpectedKnowers, ExpectedLie, ExpectedRumour, ExpectedTie
from townsfolk.world import World
from townsfolk.world.api.history_models import Knower, Trace

KNOWERS_SHOWN = 10


async def check_rumour(world: World, wanted: ExpectedRumour) -> Finding:
    trace = await whole_trace(world, wanted.event)
    conditions = listed(wanted.model_dump(include=set(wanted.checks), exclude_none=True))
    expected = f"{wanted.npc} on {wanted.event!r}: {conditions}"
    knower = next((each for each in trace.items if each.npc == wanted.npc), None)
    if knower is None:
        why = () if wanted.knows is False else (await _why_unaware(world, trace, wanted.npc),)
        return Finding(wanted.knows is False, expected, "it knows nothing of it", why)
    held = (
        wanted.knows is not False
        and wanted.chain in (None, knower.chain)
        and wanted.who in (None, knower.version.who)
        and (wanted.hops is None or wanted.hops.holds(len(knower.chain)))
        and (wanted.confidence is None or wanted.confidence.holds(knower.confidence))
    )
    actual = listed({"chain": knower.chain, "who": knower.version.who, "confidence": knower.confidence})
    lies = (f"{lie.npc}: {lie.reason.text}" for lie in trace.lies if lie.npc in knower.shaded_by)
    return Finding(held, expected, actual, (_how_it_knows(knower), *lies))


async def check_knowers(world: World, wanted: ExpectedKnowers) -> Finding:
    trace = await whole_trace(world, wanted.event)
    knowers = {each.npc: each for each in trace.items}
    missing = [npc for npc in (*wanted.includes, *(wanted.only or ())) if npc not in knowers]
    surplus = [
        npc
        for npc in knowers
        if npc in wanted.excludes or (wanted.only is not None and npc not in wanted.only)
    ]
    held = not (missing or surplus) and (wanted.count is None or wanted.count.holds(len(knowers)))
    why = [await _why_unaware(world, trace, npc) for npc in missing[:EXAMPLES_SHOWN]]
    why += (_how_it_knows(knowers[npc]) for npc in surplus[:EXAMPLES_SHOWN])
    conditions = listed(wanted.model_dump(include=set(wanted.checks), exclude_defaults=True))
    more = len(knowers) - KNOWERS_SHOWN
    names = ", ".join(list(knowers)[:KNOWERS_SHOWN]) + f" and {more} more" * (more > 0)
    return Finding(
        held, f"who knows of {wanted.event!r}: {conditions}", f"known to {names or 'nobody'}", tuple(why)
    )


async def check_lie(world: World, wanted: ExpectedLie) -> Finding:
    trace = await whole_trace(world, wanted.event)
    expected = f"a lie with {listed(wanted.model_dump(exclude_none=True))}"
    lie = next((each for each in trace.lies if each.npc == wanted.npc), None)
    if lie is None:
        if any(each.npc == wanted.npc for each in trace.items):
            why = f"It knows of it, and its honesty is {(await world.cast.npc(wanted.npc)).intent.honesty:g}"
        else:
            why = await _why_unaware(world, trace, wanted.npc)
        return Finding(False, expected, f"{wanted.npc} has told no lie about it", (why,))
    held = wanted.how in (None, lie.how) and wanted.caught_by in (None, *lie.caught_by)
    return Finding(held, expected, listed({"how": lie.how, "caught_by": lie.caught_by}), (lie.reason.text,))


async def check_tie(world: World, wanted: ExpectedTie) -> Finding:
    tie = (await world.cast.npc(wanted.npc)).ties.get(wanted.to)
    return Finding(
        wanted.closeness.holds(tie.closeness if tie else 0),
        f"{wanted.npc}'s closeness to {wanted.to} is {wanted.closeness}",
        f"it is {tie.closeness:g}" if tie else "it has no such tie",
        tuple(
            reason.text
            for reason in (await world.minds.bond(wanted.npc, wanted.to)).reasons[-EXAMPLES_SHOWN:]
        ),
    )


def _how_it_knows(knower: Knower) -> str:
    source = f"heard it by way of {', '.join(knower.chain)}" if knower.chain else f"{knower.how} it"
    return f"{knower.npc} {source}, at {knower.since}"


async def _why_unaware(world: World, trace: Trace, npc: str) -> str:
    """What a designer can change is the tie from someone who knows."""
    if not trace.items:
        return "It has not happened, or no NPC perceived it. Name one as its target or a witness."
    ties = [
        (tie.closeness, each.npc)
        for each in trace.items
        if (tie := (await world.cast.npc(each.npc)).ties.get(npc)) and tie.closeness
    ]
    if not ties:
        names = ", ".join(each.npc for each in trace.items[:KNOWERS_SHOWN])
        return f"Nobody who knows ({names}) has a tie to {npc}. A tie runs one way, from the teller."
    closeness, teller = max(ties)
    return (
        f"{teller} knows and has closeness {closeness:g} to {npc}, but has not told. That takes time, and "
        "depends on closeness, talkativeness, and the event's weight and privacy."
    )
