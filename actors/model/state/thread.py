"""Where an NPC's talk with one player stands: what it has refused, lied about, confided and asked."""

import json
from dataclasses import field
from typing import ClassVar

from townsfolk.actors.model.conditions import Situation
from townsfolk.actors.model.definition import Action, DesignedLine
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.reading import Reading
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable, replace


@immutable
class Request:
    """One that the NPC has not granted, and that a reason may yet win."""

    event: str
    reading: Reading
    touches: tuple[str, ...]
    about: tuple[str, ...]


@immutable
class Focus:
    """Who and what the talk is about, from both sides' lines."""

    at: int = 0
    subjects: tuple[str, ...] = ()
    """Ids, the main one first."""
    said: tuple[str, ...] = ()
    """Marks of the passages that it has said in this visit, the latest last."""
    is_on_it: bool = False
    """Whether the talk is still at the latest of them."""
    is_own: bool = False
    """Whether that was of its own life."""


@immutable
class Thread:
    """The NPC's last answer, which the player's next line may press on or follow up."""

    at: int
    situation: Situation
    about: str | None = None
    asked: bool = False
    """Whether it ended on an earnest question."""
    heard: str = ""
    """A fingerprint of the line that it answered."""
    request: Request | None = None
    reply: str | None = None
    """Its id in the transcript."""
    turn: int = 0
    """Tells which of several NPCs spoke last."""


@immutable
class Dealings(Record):
    shelf: ClassVar[str] = "dealings"
    hot: ClassVar[bool] = True

    player: str
    thread: Thread | None = None
    lies: dict[str, str] = field(default_factory=dict)
    """The cover story that was told, by its subject."""
    withheld: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The latest times at which each secret was kept back."""
    confided: tuple[str, ...] = ()
    was_silent: bool = False
    silent_at: int | None = None
    wrote_first: tuple[int, ...] = ()
    focus: Focus | None = None
    spent: dict[str, int] = field(default_factory=dict)
    """When the player last had each line or action that has a limit."""

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def dealings_with(npc: Npc, player: str) -> Dealings:
    """A thread does not outlast a pause that would end a visit."""
    dealings = npc.records.get(Dealings, player) or Dealings(player)
    over = npc.now - npc.memory.player_time(npc.rules.tiers.visit_idle)
    if dealings.thread and dealings.thread.at <= over:
        dealings = replace(dealings, thread=None)
    if dealings.focus and dealings.focus.at <= over:
        dealings = replace(dealings, focus=None)
    return dealings


def limit_key(limited: DesignedLine | Action) -> str:
    """Actions of one name differ by their `args`."""
    if isinstance(limited, DesignedLine):
        return f"line/{limited.id}"
    return f"action/{limited.name}/{fingerprint(json.dumps(limited.args, sort_keys=True))[:8]}"


def is_spent(npc: Npc, dealings: Dealings, limited: DesignedLine | Action) -> bool:
    if not (limited.once or limited.cooldown) or (at := dealings.spent.get(limit_key(limited))) is None:
        return False
    return limited.once or npc.now - at < npc.memory.player_time(limited.cooldown or 0)


def spending(npc: Npc, dealings: Dealings, limited: DesignedLine | Action) -> Dealings:
    if not (limited.once or limited.cooldown):
        return dealings
    return replace(dealings, spent=dealings.spent | {limit_key(limited): npc.now})


def times_probed(npc: Npc, dealings: Dealings, secret: str) -> int:
    lately = npc.now - npc.memory.player_time(npc.rules.talk.probes_last)
    return sum(at > lately for at in dealings.withheld.get(secret, ()))
