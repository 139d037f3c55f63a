"""Choosing from the journal what a replay of one player's chat with one NPC needs."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from townsfolk.memory.base.records import EVERYTHING
from townsfolk.memory.model.memories import SPEECH, Line
from townsfolk.world.api.requests import EventSpec
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import Input, hearer_of, id_in
from townsfolk.world.store.rows import WORLD

WHOLE_CAST_UP_TO = 50
"""NPCs. In a larger world only this one's ties come along, so gossip from further off is missing."""
_AUTHORING = ("entity", "lore", "drop_lore", "examples", "drop_example", "world")
_BY_HAND = ("fact", "edit", "forget", "begin", "stage", "rederive")

Omission = Literal["others", "forgotten", "by_hand", "far"]


@dataclass
class Dealings:
    entries: list[Input] = field(default_factory=list)
    people: set[str] = field(default_factory=set)
    settled_from: int = 0
    """Before this entry, a line may get another answer today than it got."""
    left_out: Counter[Omission] = field(default_factory=Counter)
    have_met: bool = False


def dealings_of(snapshot: Snapshot, npc: str, player: str) -> Dealings:
    roster, found = snapshot.roster, Dealings()
    spec, everyone = roster.profile(npc).spec, set(roster.npc_ids())
    near = everyone if len(everyone) <= WHOLE_CAST_UP_TO else {npc, *spec.ties}
    found.left_out["far"] = len(everyone - near)
    found.people = {
        player,
        *near,
        *spec.ties,
        *(who for _, step in spec.intent.steps() for who in step.named),
    }
    for entry in snapshot.archive_of(WORLD).in_order(Input, EVERYTHING):
        is_by_hand = entry.type in _BY_HAND and npc in entry.path[:1]
        if is_by_hand or entry.type in _AUTHORING or _defines(entry, npc):
            found.settled_from = entry.number
            found.left_out["by_hand"] += is_by_hand
        if entry.type not in ("event", "bond") or entry.own:
            continue
        people = _people_in(entry)
        if not ({npc, player} & people or entry.request.get("audience") or (people and people <= near)):
            continue
        sides = entry.path or (id_in(entry.request.get("actor")), hearer_of(entry))
        if not all(may_appear(snapshot, who, player) for who in sides if who):
            found.left_out["others"] += 1
        elif _is_forgotten(snapshot, entry):
            found.left_out["forgotten"] += 1
        else:
            found.entries.append(entry)
            found.people |= people
            found.have_met |= {npc, player} <= people
    found.people = {who for who in found.people if may_appear(snapshot, who, player)}
    return found


def may_appear(snapshot: Snapshot, who: str, player: str) -> bool:
    """No other player's part goes into a file."""
    member = snapshot.roster.member(who)
    return member is not None and (member.type != "player" or who == player)


def _defines(entry: Input, npc: str) -> bool:
    npcs = entry.request.get("npcs") if entry.type == "npcs" else None
    return isinstance(npcs, list) and npc in map(id_in, npcs)


def _people_in(entry: Input) -> set[str]:
    if entry.type != "event":
        return set(entry.path)
    event = EventSpec.model_validate(entry.request)
    return set(filter(None, (id_in(entry.request.get("actor")), hearer_of(entry), *event.witnesses)))


def _is_forgotten(snapshot: Snapshot, entry: Input) -> bool:
    hearer = hearer_of(entry) or ""
    if entry.request.get("kind") != SPEECH or not (entry.id and snapshot.roster.is_living_npc(hearer)):
        return False
    owner = snapshot.npc(hearer)
    line = owner.records.get(Line, owner.memory.id_for(entry.id))
    return line is None or line.words.strip() != str(entry.request.get("text")).strip()
