"""What an NPC keeps count of for a minor: this week's messages, and when they last spoke of romance."""

from typing import ClassVar

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.safety.taboos import speaks_of
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace

DAYS_IN_A_WEEK = 7


@immutable
class Allowance(Record):
    shelf: ClassVar[str] = "allowance"
    hot: ClassVar[bool] = True
    player: str
    sent: tuple[tuple[int, int], ...] = ()
    """The number of each recent day, with its count of messages."""
    romance_at: int | None = None

    def filing(self) -> Filing:
        return Filing(self.player, self.player)

    @property
    def used(self) -> int:
        return sum(count for _, count in self.sent)


def allowance_of(npc: Npc, player: str) -> Allowance:
    allowance, today = npc.records.get(Allowance, player) or Allowance(player), npc.player_day_of(npc.now)
    return replace(allowance, sent=tuple(each for each in allowance.sent if today - each[0] < DAYS_IN_A_WEEK))


def is_over_the_limit(npc: Npc, player: str) -> bool:
    return npc.is_minor(player) and allowance_of(npc, player).used >= npc.rules.minors.weekly_messages


def next_renewal(npc: Npc, allowance: Allowance) -> int | None:
    """When the oldest day that counts is a week old."""
    if not allowance.sent:
        return None
    return npc.calendar.start_of_day(allowance.sent[0][0] + DAYS_IN_A_WEEK, npc.rules.player_day)


def count_message(turn: Turn, player: str) -> None:
    """Those past the limit do not count, or trying again would put off its end."""
    if turn.is_minor(player) and not is_over_the_limit(turn, player):
        allowance, today = allowance_of(turn, player), turn.player_day_of(turn.now)
        sent = dict(allowance.sent)
        turn.records.put(replace(allowance, sent=tuple((sent | {today: sent.get(today, 0) + 1}).items())))


def note_romance(turn: Turn, player: str, text: str, reading: Reading) -> None:
    if turn.is_minor(player) and (speaks_of("romance", text) or reading.pleads("advance", "fondness")):
        turn.records.put(replace(allowance_of(turn, player), romance_at=turn.now))
