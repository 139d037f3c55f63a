"""One player's dealings with one NPC, as a scenario that plays them again."""

from collections.abc import Iterator
from io import StringIO
from typing import Any

from ruamel.yaml import YAML

from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.plan_definition import without_steps_for
from townsfolk.actors.model.views import Reply
from townsfolk.memory.base.records import EVERYTHING, Query
from townsfolk.memory.model.lore import Lore
from townsfolk.world.api.errors import Conflict, NotFound
from townsfolk.world.api.requests import EventSpec, id_of
from townsfolk.world.core.lookups import entity_view, lore_view
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import DESCRIBED, Input, Member, hearer_of, id_in
from townsfolk.world.store.rows import WORLD

MOST_STEPS = 5000
_AUTHORING = ("npcs", "entity", "lore", "drop_lore", "examples", "drop_example", "world", "edit", "forget")
"""After one of these, an earlier line may get another answer than it got."""

Document = dict[str, Any]


def scenario_of(snapshot: Snapshot, npc: str, player: str) -> str:
    roster = snapshot.roster
    name = f"{roster.profile(npc).spec.name}, {roster.known(player, 'player').name}"
    entries, settled_from = [], 0
    for entry in snapshot.archive_of(WORLD).in_order(Input, EVERYTHING):
        if entry.type in _AUTHORING:
            settled_from = entry.number
        elif _is_theirs(snapshot, entry, npc, player):
            entries.append(entry)
    if not entries:
        raise NotFound(f"The journal has nothing between {npc!r} and {player!r}.")
    if len(entries) > MOST_STEPS:
        raise Conflict(
            f"They have had {len(entries):,} dealings, and a file takes {MOST_STEPS:,}. Export the world."
        )
    setup, start = roster.setup, roster.calendar.iso(min(roster.setup.start, entries[0].at))
    world = {"seed": setup.seed, "start": start, "timezone": setup.timezone, "language": setup.language}
    people = {
        npc,
        player,
        *roster.profile(npc).spec.ties,
        *(who for each in entries for who in _people_in(each)),
    }
    people.update(who for _, step in roster.profile(npc).spec.intent.steps() for who in step.named)
    people = {who for who in people if _may_appear(snapshot, who, player)}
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
        "steps": list(_steps(snapshot, entries, people, settled_from)),
    }
    yaml, text = YAML(), StringIO()
    yaml.dump({key: part for key, part in document.items() if part}, text)
    return text.getvalue()


def _people_in(entry: Input) -> set[str]:
    if entry.type != "event":
        return set(entry.path)
    event = EventSpec.model_validate(entry.request)
    return set(filter(None, (id_of(event.actor), hearer_of(entry), *event.witnesses)))


def _is_theirs(snapshot: Snapshot, entry: Input, npc: str, player: str) -> bool:
    """No other player's part goes into a file."""
    if entry.type not in ("event", "bond") or entry.own or npc not in (people := _people_in(entry)):
        return False
    sides = entry.path or (id_in(entry.request.get("actor")), hearer_of(entry))
    return all(_may_appear(snapshot, who, player) for who in sides if who in people)


def _may_appear(snapshot: Snapshot, who: str | None, player: str) -> bool:
    member = snapshot.roster.member(who or "")
    return member is not None and (member.type != "player" or who == player)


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


def _steps(
    snapshot: Snapshot, entries: list[Input], people: set[str], settled_from: int
) -> Iterator[Document]:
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
            witnesses = [who for who in EventSpec.model_validate(sent).witnesses if who in people]
            yield {
                "event": {
                    name: part for name, part in (sent | {"witnesses": witnesses}).items() if part != []
                }
            }
        if entry.reply and entry.number > settled_from:
            yield {"expect": {"reply": _expectation(entry.reply)}}


def _expectation(reply: Reply) -> Document:
    """Not all of its words, since which of several built-in lines is said depends on other players too."""
    expected = {"status": reply.status, "stance": reply.stance, "action": reply.action}
    expected["line"] = next((each.id for each in reply.lines if each.id), None)
    return {key: value for key, value in expected.items() if value}
