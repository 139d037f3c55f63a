"""Expectations of one NPC: what it says, feels, remembers and is owed."""

from collections.abc import Mapping

from townsfolk.actors.model.views import MemoryView, Reply
from townsfolk.scenarios.checks.finding import EXAMPLES_SHOWN, Finding, all_memories, every_page, listed
from townsfolk.scenarios.format.expectations import (
    ExpectedBond,
    ExpectedFact,
    ExpectedMemory,
    ExpectedMind,
    ExpectedPromise,
    ExpectedRecall,
    ExpectedReply,
    MemorySelection,
    is_worded,
)
from townsfolk.world import World
from townsfolk.world.api.requests import LARGEST_BATCH, FactFilter, MindQuery, Paging, Recall


def selected(memories: list[MemoryView], wanted: MemorySelection) -> list[MemoryView]:
    exact = wanted.model_dump(
        include={"event", "kind", "tier", "who", "whom", "clarity", "status"}, exclude_none=True
    )
    return [
        memory
        for memory in memories
        if all(getattr(memory, field) == value for field, value in exact.items())
        and wanted.how in (None, memory.source.how)
        and is_worded(memory.text, wanted.contains)
    ]


def check_reply(wanted: ExpectedReply, reply: Reply | None) -> Finding:
    fields = wanted.model_dump(exclude_none=True)
    expected = f"a reply with {listed(fields | _args_in(wanted.args))}"
    if reply is None:
        return Finding(False, expected, "nobody has been asked for a reply yet")
    words = " ".join(line.text for line in reply.lines)
    recalled = [memory.event for memory in reply.recalled]
    codes = [reason.code for reason in reply.reasons]
    held = (
        wanted.npc in (None, reply.npc)
        and wanted.status in (None, reply.status)
        and wanted.spoken in (None, bool(reply.lines))
        and wanted.stance in (None, reply.stance)
        and wanted.manner in (None, reply.manner)
        and wanted.action in (None, reply.action)
        and wanted.args in (None, reply.args)
        and wanted.about in (None, *reply.about[:1])
        and wanted.line in (None, *(line.id for line in reply.lines))
        and (wanted.bubbles is None or wanted.bubbles.holds(len(reply.lines)))
        and wanted.because in (None, *codes)
        and wanted.not_because not in codes
        and is_worded(words, wanted.contains, wanted.lacks)
        and wanted.recalls in (None, *recalled)
    )
    shown = reply.model_dump(include={"status", "stance", "manner", "action"}, exclude_none=True)
    shown |= {"npc": reply.npc} if wanted.npc else {}
    shown |= {"action": reply.action} if wanted.action else {}
    shown |= _args_in(None if wanted.args is None else reply.args)
    shown |= {"about": list(reply.about)} if wanted.about else {}
    shown |= {"lines": [line.id for line in reply.lines]} if wanted.line else {}
    actual = listed(shown | {"bubbles": len(reply.lines), "words": words, "recalled": recalled})
    return Finding(
        held, expected, actual, tuple(f"{reason.text} [{reason.code}]" for reason in reply.reasons)
    )


def _args_in(args: Mapping[str, object] | None) -> dict[str, str]:
    """As text, since `listed` takes a mapping for a range."""
    return {} if args is None else {"args": ", ".join(f"{name}={value}" for name, value in args.items())}


async def check_mind(world: World, wanted: ExpectedMind) -> Finding:
    mind = await world.minds.mind(wanted.npc, MindQuery())
    ended = [change.want for change in mind.want_changes]
    return Finding(
        wanted.wants in (None, *mind.wants)
        and wanted.no_longer_wants in (None, *ended)
        and (wanted.spirits is None or wanted.spirits.holds(mind.spirits)),
        f"{wanted.npc} with {listed(wanted.model_dump(exclude_none=True, exclude={'npc'}))}",
        listed({"wants": list(mind.wants), "ended": ended, "spirits": mind.spirits}),
        tuple(reason.text for reason in mind.reasons[-EXAMPLES_SHOWN:]),
    )


async def check_bond(world: World, wanted: ExpectedBond) -> Finding:
    bond = await world.minds.bond(wanted.npc, wanted.toward)
    telling = [reason for reason in bond.reasons if reason.code != "contact"]
    ranges = {name: getattr(wanted, name) for name in wanted.checks if getattr(wanted, name)}
    return Finding(
        all(amount.holds(getattr(bond, name)) for name, amount in ranges.items()),
        f"{wanted.npc} toward {wanted.toward}: "
        + ", ".join(f"{name} {amount}" for name, amount in ranges.items()),
        ", ".join(f"{name} {getattr(bond, name):g}" for name in ranges),
        tuple(reason.text for reason in telling[-EXAMPLES_SHOWN:])
        or (f"Nothing has moved {wanted.npc}'s opinion of {wanted.toward}",),
    )


async def check_memory(world: World, wanted: ExpectedMemory) -> Finding:
    memories = await all_memories(world, wanted.npc)
    found = selected(memories, wanted)
    nearest = found or [memory for memory in memories if wanted.event and memory.event == wanted.event]
    conditions = listed(wanted.model_dump(exclude_none=True, exclude={"npc", "count"}))
    unperceived = (
        f"{wanted.npc} holds nothing of {wanted.event!r}: it never learned of it, or has folded it",
    )
    return Finding(
        wanted.count.holds(len(found)),
        f"{wanted.npc} holds {wanted.count} of: {conditions or 'any memory'}",
        f"{len(found)} of {len(memories)} memories match",
        tuple(
            f"{memory.text} [{memory.tier}, {memory.source.how}, {memory.clarity}, {memory.status}] "
            + "; ".join(reason.text for reason in memory.reasons)
            for memory in nearest[:EXAMPLES_SHOWN]
        )
        or unperceived * bool(wanted.event),
    )


async def check_recall(world: World, wanted: ExpectedRecall) -> Finding:
    request = Recall(query=wanted.query, mode=wanted.mode, player=wanted.player, all=wanted.player is None)
    hits = (await world.minds.recall(wanted.npc, request)).items
    events = [hit.event for hit in hits]
    held = (
        wanted.first in (None, *events[:1])
        and wanted.finds in (None, *events)
        and (wanted.lacks is None or wanted.lacks not in events)
        and not (wanted.nothing and hits)
    )
    conditions = listed(wanted.model_dump(include=set(wanted.checks), exclude_defaults=True))
    return Finding(
        held,
        f"{wanted.npc} recalls {wanted.query!r} with {conditions}",
        f"it brought up {events or 'nothing'}",
        tuple(f"{hit.text} [score {hit.score:g}]" for hit in hits[:EXAMPLES_SHOWN]),
    )


async def check_promise(world: World, wanted: ExpectedPromise) -> Finding:
    expected = f"the promise {wanted.id!r} is {wanted.status}"
    promises = await every_page(
        lambda after: world.minds.promises(wanted.npc, Paging(limit=LARGEST_BATCH, after=after))
    )
    promise = next((each for each in promises if each.id == wanted.id), None)
    if promise is None:
        others = ", ".join(repr(each.id) for each in promises[-EXAMPLES_SHOWN:]) or "none"
        return Finding(False, expected, f"{wanted.npc} is no party to it", (f"Its promises: {others}",))
    due = f"is due at {promise.due}" if promise.due else "has no due time"
    return Finding(
        promise.status == wanted.status, expected, f"it is {promise.status}", (f"“{promise.text}” {due}",)
    )


async def check_fact(world: World, wanted: ExpectedFact) -> Finding:
    expected = f"{wanted.npc} holds that {wanted.about}'s {wanted.key} is {wanted.value!r}"
    facts = await every_page(
        lambda after: world.minds.facts(
            wanted.npc, FactFilter(about=wanted.about, limit=LARGEST_BATCH, after=after)
        )
    )
    fact = next((each for each in facts if each.key == wanted.key), None)
    if fact is None:
        keys = ", ".join(each.key for each in facts) or "nothing"
        return Finding(False, expected, "it holds no such fact", (f"Of {wanted.about} it knows: {keys}",))
    source = f"Since {fact.at} ({fact.source.how}{f', in {fact.event!r}' if fact.event else ''})"
    return Finding(fact.value == wanted.value, expected, f"it is {fact.value!r}", (source,))
