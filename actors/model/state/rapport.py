"""What an NPC has lately said to one player, and the words of its own that it keeps for them."""

import re
from dataclasses import field
from typing import ClassVar

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.edits import update
from townsfolk.memory.lifecycle.selection import reinforce


@immutable
class Rapport(Record):
    shelf: ClassVar[str] = "rapport"
    hot: ClassVar[bool] = True

    player: str
    used: tuple[str, ...] = ()
    """Built-in lines, as "situation/number", oldest first."""
    last_told: dict[str, int] = field(default_factory=dict)
    """When each memory was last spoken of."""
    awaiting: tuple[str, ...] = ()
    """The memories of the last reply, which the player's next line may take up."""

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def rapport_with(npc: Npc, player: str) -> Rapport:
    rapport = npc.records.get(Rapport, player) or Rapport(player)
    matters_for = npc.memory.player_time(max(npc.rules.reply.bring_up_again, npc.rules.clarity.trace_again))
    return replace(
        rapport, last_told={key: at for key, at in rapport.last_told.items() if npc.now - at < matters_for}
    )


def hear_response(turn: Turn, player: str, text: str) -> None:
    rapport = turn.records.get(Rapport, player)
    if rapport is None or not rapport.awaiting:
        return
    # Days later, the next line is no response to it.
    visit_over = turn.now - turn.memory.player_time(turn.rules.tiers.visit_idle)
    for memory in filter(None, map(turn.memory.held, rapport.awaiting)):
        response = text if rapport.last_told[memory.id] > visit_over else ""
        about = re.sub(turn.teller.word("someone"), " ", memory.gist, flags=re.IGNORECASE)
        update(turn.memory, reinforce(turn.memory, memory, response, about=about))
    turn.records.put(replace(rapport, awaiting=()))


@immutable
class Idiom(Record):
    """It stems from one player's chat, so no other meets it, and it is erased with them."""

    shelf: ClassVar[str] = "idiom"
    hot: ClassVar[bool] = True
    player: str
    address: str | None
    sayings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By the situation of the built-in lines that they stand in for."""
    examples: tuple[str, ...] = ()
    """For a language model."""

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def idiom_for(npc: Npc, player: str) -> Idiom | None:
    return npc.records.get(Idiom, player)


def remembered_line(npc: Npc, player: str) -> tuple[str, ...]:
    """Empty for a player who gave none."""
    return idiom.sayings.get("first", ()) if (idiom := idiom_for(npc, player)) else ()
