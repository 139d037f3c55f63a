"""Where an NPC's talk with one player stands: what it has refused, lied about, confided and asked."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from townsfolk.actors.model.conditions import Situation
from townsfolk.actors.model.npc import Npc
from townsfolk.memory.base.records import Filing, Record


@dataclass(frozen=True, slots=True)
class Thread:
    """The NPC's last answer, which the player's next line may press on or follow up."""

    at: int
    situation: Situation
    about: str | None = None
    asked: bool = False
    """Whether it ended on an earnest question."""
    heard: str = ""
    """A fingerprint of the line that it answered."""


@dataclass(frozen=True, slots=True)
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

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def dealings_with(npc: Npc, player: str) -> Dealings:
    """A thread does not outlast a pause that would end a visit."""
    dealings = npc.records.get(Dealings, player) or Dealings(player)
    if dealings.thread and npc.now - dealings.thread.at >= npc.memory.player_time(npc.rules.tiers.visit_idle):
        return replace(dealings, thread=None)
    return dealings


def times_probed(npc: Npc, dealings: Dealings, secret: str) -> int:
    lately = npc.now - npc.memory.player_time(npc.rules.talk.probes_last)
    return sum(at > lately for at in dealings.withheld.get(secret, ()))
