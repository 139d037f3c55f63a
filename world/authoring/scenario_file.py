"""One player's dealings with one NPC, as a scenario that plays them again."""

from collections.abc import Iterator
from io import StringIO
from typing import Any

from ruamel.yaml import YAML

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.plan_definition import without_steps_for
from townsfolk.actors.model.views import Reply
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.records import Query
from townsfolk.memory.model.lore import Lore
from townsfolk.world.api.errors import Conflict, NotFound
from townsfolk.world.authoring.dealings import Dealings, dealings_of
from townsfolk.world.authoring.unanswered import UNKNOWN
from townsfolk.world.core.lookups import entity_view, lore_view
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import DESCRIBED, Member, hearer_of

MOST_STEPS = 5000

Document = dict[str, Any]


def scenario_of(snapshot: Snapshot, npc: str, player: str) -> str:
    roster = snapshot.roster
    name = f"{roster.profile(npc).spec.name}, {roster.known(player, 'player').name}"
    dealings = dealings_of(snapshot, npc, player)
    entries, people = dealings.entries, dealings.people
    if not dealings.have_met:
        raise NotFound(f"The journal has nothing between {npc!r} and {player!r}.")
    if len(entries) > MOST_STEPS:
        raise Conflict(
            f"{len(entries):,} events bear on their chat, and a file takes {MOST_STEPS:,}. Export the world."
        )
    setup, start = roster.setup, roster.calendar.iso(min(roster.setup.start, entries[0].at))
    world = {"seed": setup.seed, "start": start, "timezone": setup.timezone, "language": setup.language}
    document = {
        "name": name,
        "world": world | ({"rules": setup.rules} if setup.rules else {}),
        "cast": _cast(snapshot, people, player),
        "lore": {
            each.id: lore_view(each).model_dump(mode="json", exclude={"id"}, exclude_none=True)
            for each in snapshot.records.find(Lore)
            if each.npc in (None, *people)
        },
        "examples": [{"text": each.text, "labels": list(each.labels)} for each in roster.examples],
        "steps": list(_steps(snapshot, dealings, npc)),
    }
    yaml, text = YAML(), StringIO()
    for omission, count in (+dealings.left_out).items():
        text.write(f"# {phrase(setup.language, f'rehearsal.left_out.{omission}', count=count)}\n")
    yaml.dump({key: part for key, part in document.items() if part}, text)
    return text.getvalue()


def _cast(snapshot: Snapshot, people: set[str], player: str) -> Document:
    roster = snapshot.roster
    members = [each for who in sorted(people) if (each := roster.member(who))]
    things = [*members, *snapshot.records.find(Member, Query(subject=DESCRIBED))]
    npcs = {each.id: _within(roster.profile(each.id).spec, people) for each in members if each.type == "npc"}
    speaker = roster.known(player, "player")
    traits = {"faction": speaker.faction, "minor": speaker.minor, "memory_mode": speaker.memory_mode}
    cast = {
        "npcs": {who: spec.model_dump(mode="json", exclude_defaults=True) for who, spec in npcs.items()},
        "players": {player: {"name": speaker.name} | {key: each for key, each in traits.items() if each}},
        "entities": {
            each.id: entity_view(each).model_dump(
                mode="json", exclude={"id"}, exclude_defaults=True, exclude_none=True
            )
            for each in things
            if each.type == "entity"
        },
    }
    return {key: part for key, part in cast.items() if part}


def _within(spec: NpcSpec, people: set[str]) -> NpcSpec:
    """A scenario's ties and plans may name only its cast."""
    plans = spec.intent.plans
    for absent in sorted({who for _, step in spec.intent.steps() for who in step.named} - people):
        plans = without_steps_for(plans, absent)
    ties = {who: tie for who, tie in spec.ties.items() if who in people}
    return spec.model_copy(update={"ties": ties, "intent": spec.intent.model_copy(update={"plans": plans})})


def _steps(snapshot: Snapshot, dealings: Dealings, npc: str) -> Iterator[Document]:
    entries, people, events = dealings.entries, dealings.people, {each.id for each in dealings.entries}
    now, calendar = snapshot.roster.setup.start, snapshot.roster.calendar
    for entry in entries:
        if entry.at > now:
            now = entry.at
            yield {"advance": {"to": calendar.iso(now)}}
        sent = entry.request
        if entry.type == "bond":
            yield {"bond": {"npc": entry.path[0], "toward": entry.path[1]} | sent}
        elif (
            sent.keys() == {"id", "kind", "actor", "target", "text", "reply"}
            and entry.reading
            and isinstance(sent["actor"], str)
        ):
            yield {
                "talk": {
                    "id": entry.id,
                    "npc": hearer_of(entry),
                    "player": sent["actor"],
                    "text": sent["text"],
                }
            }
        else:
            yield {"event": _event_among(people, sent)}
        if (reply := entry.reply) and reply.npc == npc and entry.number > dealings.settled_from:
            yield {"expect": {"reply": _expectation(reply, events)}}
    if snapshot.progress.now > now:
        yield {"advance": {"to": calendar.iso(snapshot.progress.now)}}


def _event_among(people: set[str], sent: Document) -> Document:
    witnesses = [who for who in sent.get("witnesses", ()) if who in people]
    facts = [fact for fact in sent.get("facts", ()) if fact.get("about") in (None, *people)]
    event = sent | {"witnesses": witnesses, "facts": facts}
    return {name: part for name, part in event.items() if part != []}


def _expectation(reply: Reply, events: set[str | None]) -> Document:
    """Not all of its words, since which of several built-in lines is said depends on other players too."""
    expected = {"status": reply.status, "stance": reply.stance, "action": reply.action}
    expected["line"] = next((each.id for each in reply.lines if each.id), None)
    drawn_on = [each.event for each in reply.recalled if each.event]
    if events.issuperset(drawn_on):
        expected["recalls"] = next(iter(drawn_on), None)
        expected["not_because"] = None if UNKNOWN in (each.code for each in reply.reasons) else UNKNOWN
    return {key: value for key, value in expected.items() if value}
