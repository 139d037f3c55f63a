"""What an NPC means to raise with a player when the moment fits. It lasts across visits."""

from typing import ClassVar, Literal, get_args

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace

Matter = Literal["stood_up", "broken", "concern", "promise_due", "plan"]
"""The most pressing first. The first two do not wait for a fitting moment."""
PRESSING: tuple[Matter, ...] = ("stood_up", "broken")
MOST_ITEMS = 12


@immutable
class Item:
    matter: Matter
    event: str
    not_before: int
    expires_at: int


@immutable
class Agenda(Record):
    shelf: ClassVar[str] = "agenda"
    hot: ClassVar[bool] = True

    player: str
    items: tuple[Item, ...] = ()
    once: tuple[str, ...] = ()
    """What is raised only once, and has been: a designer's line, or the end of a want."""
    rest: int = 0
    """Replies to go before it raises the next."""

    def filing(self) -> Filing:
        return Filing(self.player, self.player)


def agenda_for(npc: Npc, player: str) -> Agenda:
    agenda = npc.records.get(Agenda, player) or Agenda(player)
    return replace(agenda, items=tuple(item for item in agenda.items if item.expires_at > npc.now))


def note(turn: Turn, player: str, matter: Matter, event: str, not_before: int) -> None:
    """Of worry, and of being let down, only the latest is worth raising."""
    agenda = agenda_for(turn, player)
    outdated = PRESSING if matter in PRESSING else ("concern",) if matter == "concern" else ()
    item = Item(
        matter, event, not_before, not_before + turn.memory.player_time(turn.rules.reply.agenda_lasts)
    )
    items = (item, *(each for each in agenda.items if each.matter not in outdated))
    in_order = sorted(items, key=lambda each: get_args(Matter).index(each.matter))
    turn.records.put(replace(agenda, items=tuple(in_order[:MOST_ITEMS])))


def strike(turn: Turn, player: str, event: str | None = None) -> None:
    """Take off what concerns one event; or, without one, every reproach."""
    if agenda := turn.records.get(Agenda, player):
        kept = (
            each for each in agenda.items if (each.event != event if event else each.matter not in PRESSING)
        )
        turn.records.put(replace(agenda, items=tuple(kept)))
