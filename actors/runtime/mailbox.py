"""An awake NPC: a Trio task that works through a bounded mailbox, and restarts when it fails."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

import trio

from townsfolk.actors.model.messages import Message
from townsfolk.actors.model.npc import People, Profile, Turn
from townsfolk.actors.runtime.decide import decide
from townsfolk.memory.base.records import ArchiveError, Changes, Records

ATTEMPTS = 2

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Letter:
    """A message on its way in, and the NPC's answer on the way back."""

    profile: Profile
    message: Message
    now: int
    on_done: Callable[[], None]
    inputs: int = 0
    """How many the world had had when it was posted."""
    turn: Turn | None = None
    changes: Changes = field(default_factory=dict)
    error: Exception | None = None


class Actor:
    __slots__ = ("_cast", "_idle", "_is_put_away", "_mailbox", "_mailbox_size", "records")

    def __init__(self, records: Records, cast: People, mailbox_size: int) -> None:
        self.records = records
        self._cast = cast
        self._mailbox_size = mailbox_size
        self._mailbox: list[Letter] = []
        self._idle: trio.lowlevel.Task | None = None
        """Its task, while that waits for mail."""
        self._is_put_away = False

    @property
    def is_full(self) -> bool:
        return len(self._mailbox) >= self._mailbox_size

    def post(self, letter: Letter) -> None:
        assert not self.is_full, "the sender waits for answers first"
        self._mailbox.append(letter)
        self._rouse()

    def put_away(self) -> None:
        """The task ends once its mailbox is empty."""
        self._is_put_away = True
        self._rouse()

    async def run(self) -> None:
        while self._mailbox or not self._is_put_away:
            if not self._mailbox:
                self._idle = trio.lowlevel.current_task()
                await trio.lowlevel.wait_task_rescheduled(self._stop_waiting)
                continue
            letter = self._mailbox.pop(0)
            self._handle(letter)
            letter.on_done()

    def _rouse(self) -> None:
        if self._idle:
            trio.lowlevel.reschedule(self._idle)
            self._idle = None

    def _stop_waiting(self, _: object) -> trio.lowlevel.Abort:
        self._idle = None
        return trio.lowlevel.Abort.SUCCEEDED

    def _handle(self, letter: Letter) -> None:
        for _ in range(ATTEMPTS):
            turn = Turn(letter.profile, self.records, letter.now, self._cast)
            try:
                decide(turn, letter.message)
            except Exception as error:
                self.records.discard()
                letter.error = error
                if isinstance(error, ArchiveError):
                    return
                logger.exception("NPC %r failed, and restarts from its stored state", turn.id)
            else:
                letter.turn, letter.changes, letter.error = turn, self.records.keep(), None
                return
