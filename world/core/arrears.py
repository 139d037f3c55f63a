"""Events that are in the journal, and have yet to reach some of those who perceived them.

They are stored only if a commit comes first: in a very large request, or when a player's line overtakes them.
"""

from collections import deque
from collections.abc import Iterator
from typing import ClassVar

from townsfolk.actors.model.messages import Event
from townsfolk.memory.base.records import Filing, Record, Records
from townsfolk.memory.base.values import immutable


@immutable
class Spreading(Record):
    shelf: ClassVar[str] = "spreading"

    event: Event
    npcs: tuple[str, ...]
    inputs: int
    """How many the world had had before it."""
    newcomers: tuple[str, ...] = ()
    """The players whom it introduced. Nobody may know of them while at an earlier event."""
    in_group: bool = False

    def filing(self) -> Filing:
        return Filing(self.event.id, turn=self.event.number)


@immutable
class Reach(Record):
    """How far the spreading has got."""

    shelf: ClassVar[str] = "reach"

    done: int
    """NPCs of the first event."""
    ahead: dict[str, int]
    """The NPCs that were served out of turn, and up to which event's number."""

    def filing(self) -> Filing:
        return Filing("")


class Arrears:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._queue = deque(records.find(Spreading))
        self._stored = len(self._queue)
        """Those at the front that are records."""
        self._reach = records.get(Reach, "")
        self._done, self._ahead = (self._reach.done, dict(self._reach.ahead)) if self._reach else (0, {})
        self.owed = sum(len(each.npcs) for each in self._queue) - self._done
        """Places in the queue, with those of NPCs that are ahead."""
        self.newcomers = {who: each.event.number for each in self._queue for who in each.newcomers}

    def add(self, spreading: Spreading) -> None:
        if spreading.npcs:
            self._queue.append(spreading)
            self.owed += len(spreading.npcs)
            self.newcomers |= dict.fromkeys(spreading.newcomers, spreading.event.number)

    def take(self) -> tuple[Spreading, str | None]:
        """The next place. It has no NPC if that is ahead."""
        spreading = self._queue[0]
        npc = spreading.npcs[self._done]
        is_ahead = self._ahead.get(npc, 0) >= spreading.event.number
        self._done, self.owed = self._done + 1, self.owed - 1
        if self._done == len(spreading.npcs):
            self._queue.popleft()
            self._done = 0
            if self._stored:
                self._records.drop(spreading)
                self._stored -= 1
        return spreading, None if is_ahead else npc

    def take_out_of_turn(self, npc: str) -> Iterator[Spreading]:
        for place, spreading in enumerate(self._queue):
            number, left = spreading.event.number, spreading.npcs[0 if place else self._done :]
            if self._ahead.get(npc, 0) < number and npc in left:
                self._ahead[npc] = number
                yield spreading

    def note_settled(self) -> None:
        """Once all its letters are answered."""
        if not self._queue:
            self._ahead, self.newcomers = {}, {}

    def write(self) -> None:
        for place in range(self._stored, len(self._queue)):
            self._records.put(self._queue[place])
        self._stored = len(self._queue)
        reach = Reach(self._done, dict(self._ahead)) if self._queue else None
        if reach and reach != self._reach:
            self._records.put(reach)
        elif self._reach and not reach:
            self._records.drop(self._reach)
        self._reach = reach
