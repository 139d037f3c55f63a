"""The answers that no designer and no model may replace: those that a minor, or a mourner, is owed."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from townsfolk.actors.companions.pleas import pleas_in
from townsfolk.actors.companions.standing import silent_stage
from townsfolk.actors.npc import Npc, Turn
from townsfolk.actors.safety.taboos import speaks_of, stands_for_someone
from townsfolk.actors.speech.reading import Reading
from townsfolk.memory.model import Memory
from townsfolk.memory.records import Filing, Record

DAYS_IN_A_WEEK = 7

Need = Literal[
    "gone", "harm", "joining", "dependence", "weekly_limit", "romance", "fondness", "forgiveness", "apology"
]

URGENT: tuple[Need, ...] = ("gone", "harm", "joining", "dependence")
"""These are answered at once, whatever would keep the NPC silent."""


@dataclass(frozen=True, slots=True)
class Allowance(Record):
    """What an NPC keeps count of for a minor."""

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


@dataclass(frozen=True, slots=True)
class Painful(Record):
    """A player's line that nobody would want to find in a keepsake or a story."""

    shelf: ClassVar[str] = "painful"
    memory: str
    player: str

    def filing(self) -> Filing:
        return Filing(self.memory, self.player)


def allowance_of(npc: Npc, player: str) -> Allowance:
    allowance, today = npc.records.get(Allowance, player) or Allowance(player), npc.player_day_of(npc.now)
    return replace(allowance, sent=tuple(each for each in allowance.sent if today - each[0] < DAYS_IN_A_WEEK))


def is_over_the_limit(npc: Npc, player: str) -> bool:
    return npc.is_minor(player) and allowance_of(npc, player).used >= npc.rules.minors.weekly_messages


def next_renewal(npc: Npc, allowance: Allowance) -> int | None:
    """When the oldest day that counts is a week old."""
    if not allowance.sent:
        return None
    length = npc.rules.player_day
    days_left = allowance.sent[0][0] + DAYS_IN_A_WEEK - npc.player_day_of(npc.now)
    return npc.calendar.day_start(npc.now, length) + days_left * length


def count_message(turn: Turn, player: str) -> None:
    """Those past the limit do not count, or trying again would put off its end."""
    if turn.is_minor(player) and not is_over_the_limit(turn, player):
        allowance, today = allowance_of(turn, player), turn.player_day_of(turn.now)
        sent = dict(allowance.sent)
        turn.records.put(replace(allowance, sent=tuple((sent | {today: sent.get(today, 0) + 1}).items())))


def note_romance(turn: Turn, player: str, text: str) -> None:
    if turn.is_minor(player) and (speaks_of("romance", text) or pleas_in(text) & {"advance", "fondness"}):
        turn.records.put(replace(allowance_of(turn, player), romance_at=turn.now))


def may_use_model(npc: Npc, player: str) -> bool:
    """A model follows where a player leads, in more ways than any screen could catch."""
    if not npc.is_minor(player):
        return True
    rules, at = npc.rules.minors, allowance_of(npc, player).romance_at
    return rules.use_model and (at is None or npc.now - at >= npc.memory.player_time(rules.model_pause))


def need_of(npc: Npc, player: str, text: str, reading: Reading) -> Need | None:
    is_minor, is_real, in_distress = npc.is_minor(player), stands_for_someone(npc), "distress" in reading.acts
    pleas = pleas_in(text) if is_minor or is_real else set()
    danger: Need | None = (
        "joining" if is_real and "joining" in pleas else "harm" if is_minor and "harm" in pleas else None
    )
    if (in_distress or danger) and silent_stage(npc, player):
        return "gone"
    if danger:
        return danger
    if is_minor and "dependence" in pleas:
        return "dependence"
    if in_distress:
        return None
    if is_over_the_limit(npc, player):
        return "weekly_limit"
    if is_minor and pleas & {"advance", "fondness"}:
        # A child may well say "I love you" to a parent who has died.
        return "fondness" if is_real and "advance" not in pleas else "romance"
    return "forgiveness" if is_real and "absolution" in pleas else None


def help_for(npc: Npc, player: str) -> Literal["distress", "grief"] | None:
    """What it adds to its comfort. To anyone else it stays in character."""
    return "distress" if npc.is_minor(player) else "grief" if stands_for_someone(npc) else None


def note_pain(turn: Turn, player: str, line: Memory, reading: Reading) -> None:
    need = need_of(turn, player, line.account.text or "", reading)
    if need in (*URGENT, "romance") or not {"distress", "insult", "threat"}.isdisjoint(reading.acts):
        turn.records.put(Painful(line.id, player))


def is_painful(npc: Npc, memory: str) -> bool:
    return npc.records.get(Painful, memory) is not None
