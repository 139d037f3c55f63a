"""What an NPC has grown used to. Repeats are less novel, and move a bond less."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import ClassVar

from townsfolk.actors.model.messages import Event, Reread
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.memory.base.records import Filing, Query, Record
from townsfolk.memory.base.units import fingerprint, halved
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import normalise, say_the_same
from townsfolk.memory.model.memories import Account, Memory

DETAILS_KEPT = 24
HALF_LIVES_KEPT = 6


@immutable
class Habit(Record):
    """How often one party has lately done one kind of thing to another."""

    shelf: ClassVar[str] = "habit"
    hot: ClassVar[bool] = True
    sought_by_subject: ClassVar[bool] = False

    key: str
    actor: str | None
    count: float
    at: int
    details: tuple[str, ...]
    """Fingerprints of the latest instances."""
    expires_at: int

    def filing(self) -> Filing:
        return Filing(self.key, self.actor, due=self.expires_at)


@immutable
class Repeats:
    alike: float = 0.0
    """Recent events with the same kind and parties, the older counting less."""
    identical: int = 0
    """How many of the latest also had the same details."""


def _is_grave(npc: Npc, event: Event) -> bool:
    return event.reading is not None and (event.reading.gravity or 0) >= npc.rules.tiers.routine_importance


def count_repeat(turn: Turn, event: Event) -> Repeats:
    """How used to this event the NPC was before it."""
    account = event.account
    if _is_grave(turn, event):
        return _retellings(turn, event)
    # Only fingerprints are kept, and short ones: a false match merely makes one event seem less new.
    detail = fingerprint(normalise(account.text or ""), account.object)[:8]
    return count(turn, account.kind, account.who, account.whom, event.at, detail)


def _retellings(turn: Turn, event: Event) -> Repeats:
    """Grave news is held against what the NPC has kept already, however long ago it was told, or to whom."""
    account = event.account
    about = account.whom if account.who == turn.id else account.who
    # The NPC's own words to a whole room are filed under nobody.
    held = turn.records.find(Memory, Query(subject=about, tags=("long_term",)))
    told = (memory.account.text or "" for memory in held if _alike(memory.account, account))
    times = _times_told(account.text or "", told)
    return Repeats(times, times)


def _times_told(news: str, earlier: Iterable[str]) -> int:
    return sum(say_the_same(each, news) for each in earlier)


def _alike(earlier: Account, account: Account) -> bool:
    return (earlier.kind, earlier.who) == (account.kind, account.who)


def count(turn: Turn, kind: str, actor: str | None, target: str | None, at: int, detail: str = "") -> Repeats:
    key = f"{kind}/{actor or ''}/{target or ''}"
    half_life = turn.memory.player_time(turn.rules.importance.repeats_half_life)
    repeats = Repeats()
    details: tuple[str, ...] = ()
    if habit := turn.records.get(Habit, key):
        repeats = Repeats(habit.count * halved(at - habit.at, half_life), habit.details.count(detail))
        details, at = habit.details[1 - DETAILS_KEPT :], max(at, habit.at)
    expires_at = at + HALF_LIVES_KEPT * half_life
    turn.records.put(Habit(key, actor, round(repeats.alike + 1, 3), at, (*details, detail), expires_at))
    return repeats


def with_repeats(npc: Npc, lines: Iterable[Event]) -> Iterator[Reread]:
    """Only grave lines are compared: no other comes near long-term memory."""
    told: dict[str | None, list[str]] = defaultdict(list)
    for line in lines:
        if line.reading and (line.reading.hostile or _is_grave(npc, line)):
            yield Reread(line, _times_told(line.gist, told[line.account.who]))
            # What was only overheard was not kept, and leaves the news new.
            if line.account.whom in (None, npc.id) or line.account.who == npc.id:
                told[line.account.who].append(line.gist)
        else:
            yield Reread(line, 0)
