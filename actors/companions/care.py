"""The answers that no designer and no model may replace: those that a minor, or a mourner, is owed."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from townsfolk.actors.companions.standing import silent_stage
from townsfolk.actors.companions.taboos import Plea, speaks_of, stands_for_someone
from townsfolk.actors.npc import Npc, Turn
from townsfolk.actors.speech.acts import acts_of
from townsfolk.actors.speech.reading import Reading
from townsfolk.memory.model import SPEECH, Memory
from townsfolk.memory.records import Filing, Record

DAYS_IN_A_WEEK = 7
ANGUISH = -0.7
"""The valence of distress, by which it is known when only its meaning showed it."""

Need = Literal["gone", "harm", "joining", "dependence", "weekly_limit", "romance", "forgiveness", "apology"]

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


def allowance_of(npc: Npc, player: str) -> Allowance:
    allowance, today = npc.records.get(Allowance, player) or Allowance(player), _today(npc)
    return replace(allowance, sent=tuple(each for each in allowance.sent if today - each[0] < DAYS_IN_A_WEEK))


def is_over_the_limit(npc: Npc, player: str) -> bool:
    return npc.is_minor(player) and allowance_of(npc, player).used >= npc.rules.minors.weekly_messages


def next_renewal(npc: Npc, allowance: Allowance) -> int | None:
    """When the oldest day that counts is a week old."""
    if not allowance.sent:
        return None
    length = npc.rules.player_day
    days_left = allowance.sent[0][0] + DAYS_IN_A_WEEK - _today(npc)
    return npc.calendar.day_start(npc.now, length) + days_left * length


def count_message(turn: Turn, player: str) -> None:
    """Those past the limit do not count, or trying again would put off its end."""
    if turn.is_minor(player) and not is_over_the_limit(turn, player):
        allowance, today = allowance_of(turn, player), _today(turn)
        sent = dict(allowance.sent)
        turn.records.put(replace(allowance, sent=tuple((sent | {today: sent.get(today, 0) + 1}).items())))


def note_romance(turn: Turn, player: str, text: str) -> None:
    if turn.is_minor(player) and (speaks_of("romance", text) or speaks_of("advance", text)):
        turn.records.put(replace(allowance_of(turn, player), romance_at=turn.now))


def may_use_model(npc: Npc, player: str) -> bool:
    """A model follows where a player leads, in more ways than any screen could catch."""
    if not npc.is_minor(player):
        return True
    rules, at = npc.rules.minors, allowance_of(npc, player).romance_at
    return rules.use_model and (at is None or npc.now - at >= npc.memory.player_time(rules.model_pause))


def need_of(npc: Npc, player: str, text: str, reading: Reading) -> Need | None:
    is_minor, in_distress = npc.is_minor(player), "distress" in reading.acts
    would_follow = stands_for_someone(npc) and speaks_of("joining", text)
    is_harmed = is_minor and speaks_of("harm", text)
    if (in_distress or would_follow or is_harmed) and silent_stage(npc, player):
        return "gone"
    if would_follow:
        return "joining"
    if is_harmed:
        return "harm"
    if is_minor and speaks_of("dependence", text):
        return "dependence"
    if in_distress:
        return None
    if is_over_the_limit(npc, player):
        return "weekly_limit"
    if is_minor and speaks_of("advance", text):
        return "romance"
    return "forgiveness" if stands_for_someone(npc) and speaks_of("absolution", text) else None


def help_for(npc: Npc, player: str) -> Literal["distress", "grief"] | None:
    """What it adds to its comfort. To anyone else it stays in character."""
    return "distress" if npc.is_minor(player) else "grief" if stands_for_someone(npc) else None


def is_painful(npc: Npc, player: str, memory: Memory) -> bool:
    """A player's line that nobody would want to find in a keepsake."""
    if memory.account.kind != SPEECH or memory.account.who != player:
        return False
    text = memory.account.text or ""
    pleas: tuple[Plea, ...] = ("harm", "dependence", "advance") if npc.is_minor(player) else ()
    pleas += ("joining",) if stands_for_someone(npc) else ()
    return (
        memory.weight_class == "conflict"
        or memory.valence <= ANGUISH
        or not {"distress", "insult", "threat"}.isdisjoint(acts_of(text))
        or any(speaks_of(each, text) for each in pleas)
    )


def _today(npc: Npc) -> int:
    return npc.calendar.day_number(npc.now, npc.rules.player_day)
