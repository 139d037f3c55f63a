"""Holding an expectation against a world."""

from collections.abc import Iterator
from dataclasses import dataclass

from townsfolk.actors.views import MemoryView, Reply
from townsfolk.memory.model import SUMMARY
from townsfolk.scenarios.format import (
    Expectation,
    ExpectedBond,
    ExpectedLie,
    ExpectedMemory,
    ExpectedMind,
    ExpectedPromise,
    ExpectedRecall,
    ExpectedReply,
    ExpectedRumour,
    MemorySelection,
)
from townsfolk.world import World
from townsfolk.world.engine.society.trace import Trace
from townsfolk.world.requests import LARGEST_BATCH, MemoryFilter, MindQuery, Paging, Recall

EXAMPLES_SHOWN = 3
KNOWERS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Finding:
    held: bool
    expected: str
    actual: str
    why: tuple[str, ...] = ()


async def check(world: World, expectation: Expectation, reply: Reply | None) -> Finding:
    if expectation.reply:
        return _reply(expectation.reply, reply)
    if expectation.bond:
        return await _bond(world, expectation.bond)
    if expectation.memory:
        return await _memory(world, expectation.memory)
    if expectation.recall:
        return await _recall(world, expectation.recall)
    if expectation.mind:
        return await _mind(world, expectation.mind)
    if expectation.rumour:
        return _rumour(await whole_trace(world, expectation.rumour.event), expectation.rumour)
    if expectation.lie:
        return _lie(await whole_trace(world, expectation.lie.event), expectation.lie)
    assert expectation.promise
    return await _promise(world, expectation.promise)


def names_in(expectation: Expectation) -> Iterator[tuple[str, str, str]]:
    """The events, people and kinds that it names, as (sort, field, id). A misspelt one matches nothing."""
    sorts = {
        "event": "event",
        "recalls": "event",
        "first": "event",
        "finds": "event",
        "id": "event",
        "kind": "kind",
    }
    sorts |= dict.fromkeys(("toward", "who", "whom", "player", "caught_by"), "person")
    if expectation.rumour or expectation.lie:
        sorts["npc"] = "person"
    if expectation.recall:
        sorts["lacks"] = "event"
    expected = next(value for _, value in expectation if value)
    for field, value in expected:
        if field in sorts and value and (field, value) != ("kind", SUMMARY):
            yield sorts[field], field, value


async def all_memories(world: World, npc: str) -> list[MemoryView]:
    page = await world.memories(npc, MemoryFilter(limit=LARGEST_BATCH))
    found = list(page.items)
    while page.next:
        page = await world.memories(npc, MemoryFilter(limit=LARGEST_BATCH, after=page.next))
        found += page.items
    return found


async def whole_trace(world: World, event: str) -> Trace:
    trace = await world.trace(event, Paging(limit=LARGEST_BATCH))
    while trace.next:
        page = await world.trace(event, Paging(limit=LARGEST_BATCH, after=trace.next))
        trace = page.model_copy(update={"items": trace.items + page.items})
    return trace


def selected(memories: list[MemoryView], wanted: MemorySelection) -> list[MemoryView]:
    exact = wanted.model_dump(
        include={"event", "kind", "tier", "who", "whom", "clarity", "status"}, exclude_none=True
    )
    return [
        memory
        for memory in memories
        if all(getattr(memory, field) == value for field, value in exact.items())
        and wanted.how in (None, memory.source.how)
        and _holds(memory.text, wanted.contains or "")
    ]


def _holds(text: str, part: str) -> bool:
    return part.casefold() in text.casefold()


def _listed(fields: dict[str, object]) -> str:
    return ", ".join(f"{name} {value!r}" for name, value in fields.items())


def _reply(wanted: ExpectedReply, reply: Reply | None) -> Finding:
    expected = f"a reply with {_listed(wanted.model_dump(exclude_none=True))}"
    if reply is None:
        return Finding(False, expected, "nobody has been asked for a reply yet")
    words = " ".join(line.text for line in reply.lines)
    recalled = [memory.event for memory in reply.recalled]
    codes = [reason.code for reason in reply.reasons]
    held = (
        wanted.status in (None, reply.status)
        and wanted.spoken in (None, bool(reply.lines))
        and wanted.stance in (None, reply.stance)
        and wanted.manner in (None, reply.manner)
        and wanted.action in (None, reply.action)
        and wanted.line in (None, *(line.id for line in reply.lines))
        and (wanted.bubbles is None or wanted.bubbles.holds(len(reply.lines)))
        and wanted.because in (None, *codes)
        and wanted.not_because not in codes
        and _holds(words, wanted.contains or "")
        and not (wanted.lacks and _holds(words, wanted.lacks))
        and wanted.recalls in (None, *recalled)
    )
    shown = reply.model_dump(include={"status", "stance", "manner", "action"}, exclude_none=True)
    actual = _listed(shown | {"bubbles": len(reply.lines), "words": words, "recalled": recalled})
    return Finding(
        held, expected, actual, tuple(f"{reason.text} [{reason.code}]" for reason in reply.reasons)
    )


async def _mind(world: World, wanted: ExpectedMind) -> Finding:
    mind = await world.mind(wanted.npc, MindQuery())
    ended = [change.want for change in mind.story]
    return Finding(
        wanted.wants in (None, *mind.wants)
        and wanted.no_longer_wants in (None, *ended)
        and (wanted.spirits is None or wanted.spirits.holds(mind.spirits)),
        f"{wanted.npc} with {_listed(wanted.model_dump(exclude_none=True, exclude={'npc'}))}",
        _listed({"wants": list(mind.wants), "ended": ended, "spirits": mind.spirits}),
        tuple(reason.text for reason in mind.reasons[-EXAMPLES_SHOWN:]),
    )


async def _bond(world: World, wanted: ExpectedBond) -> Finding:
    bond = await world.bond(wanted.npc, wanted.toward)
    ranges = {name: getattr(wanted, name) for name in wanted.checks if getattr(wanted, name)}
    return Finding(
        all(amount.holds(getattr(bond, name)) for name, amount in ranges.items()),
        f"{wanted.npc} toward {wanted.toward}: "
        + ", ".join(f"{name} {amount}" for name, amount in ranges.items()),
        ", ".join(f"{name} {getattr(bond, name):g}" for name in ranges),
        tuple(reason.text for reason in bond.reasons[-EXAMPLES_SHOWN:]),
    )


async def _memory(world: World, wanted: ExpectedMemory) -> Finding:
    memories = await all_memories(world, wanted.npc)
    found = selected(memories, wanted)
    nearest = found or [memory for memory in memories if wanted.event and memory.event == wanted.event]
    conditions = _listed(wanted.model_dump(exclude_none=True, exclude={"npc", "count"}))
    return Finding(
        wanted.count.holds(len(found)),
        f"{wanted.npc} holds {wanted.count} of: {conditions or 'any memory'}",
        f"{len(found)} of {len(memories)} memories match",
        tuple(
            f"{memory.text} [{memory.tier}, {memory.source.how}, {memory.clarity}, {memory.status}] "
            + "; ".join(reason.text for reason in memory.reasons)
            for memory in nearest[:EXAMPLES_SHOWN]
        ),
    )


async def _recall(world: World, wanted: ExpectedRecall) -> Finding:
    request = Recall(query=wanted.query, mode=wanted.mode, player=wanted.player, all=wanted.player is None)
    hits = (await world.recall(wanted.npc, request)).items
    events = [hit.event for hit in hits]
    held = (
        wanted.first in (None, *events[:1])
        and wanted.finds in (None, *events)
        and (wanted.lacks is None or wanted.lacks not in events)
        and not (wanted.nothing and hits)
    )
    conditions = _listed(wanted.model_dump(include=set(wanted.checks), exclude_defaults=True))
    return Finding(
        held,
        f"{wanted.npc} recalls {wanted.query!r} with {conditions}",
        f"it brought up {events or 'nothing'}",
        tuple(f"{hit.text} [score {hit.score:g}]" for hit in hits[:EXAMPLES_SHOWN]),
    )


async def _promise(world: World, wanted: ExpectedPromise) -> Finding:
    page = await world.promises(wanted.npc, Paging(limit=LARGEST_BATCH))
    while page.next and wanted.id not in (promise.id for promise in page.items):
        page = await world.promises(wanted.npc, Paging(limit=LARGEST_BATCH, after=page.next))
    status = next((promise.status for promise in page.items if promise.id == wanted.id), None)
    actual = f"it is {status}" if status else f"{wanted.npc} is no party to it"
    return Finding(status == wanted.status, f"the promise {wanted.id!r} is {wanted.status}", actual)


def _rumour(trace: Trace, wanted: ExpectedRumour) -> Finding:
    conditions = _listed(wanted.model_dump(include=set(wanted.checks), exclude_none=True))
    expected = f"{wanted.npc} on {wanted.event!r}: {conditions}"
    knower = next((each for each in trace.items if each.npc == wanted.npc), None)
    if knower is None:
        others = ", ".join(each.npc for each in trace.items[:KNOWERS_SHOWN]) or "nobody"
        return Finding(wanted.knows is False, expected, "it knows nothing of it", (f"Known to {others}",))
    held = (
        wanted.knows is not False
        and wanted.chain in (None, knower.chain)
        and wanted.who in (None, knower.version.who)
        and (wanted.hops is None or wanted.hops.holds(len(knower.chain)))
        and (wanted.confidence is None or wanted.confidence.holds(knower.confidence))
    )
    actual = _listed({"chain": knower.chain, "who": knower.version.who, "confidence": knower.confidence})
    lies = (f"{lie.npc}: {lie.reason.text}" for lie in trace.lies if lie.npc in knower.shaded_by)
    return Finding(held, expected, actual, tuple(lies))


def _lie(trace: Trace, wanted: ExpectedLie) -> Finding:
    expected = f"a lie with {_listed(wanted.model_dump(exclude_none=True))}"
    lie = next((each for each in trace.lies if each.npc == wanted.npc), None)
    if lie is None:
        return Finding(False, expected, f"{wanted.npc} has told no lie about it")
    held = wanted.how in (None, lie.how) and wanted.caught_by in (None, *lie.caught_by)
    return Finding(held, expected, _listed({"how": lie.how, "caught_by": lie.caught_by}), (lie.reason.text,))
