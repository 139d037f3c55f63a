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
    def __init__(self, records: Records, cast: People, mailbox_size: int) -> None:
        self.records = records
        self._cast = cast
        self._slot, self._mailbox = trio.open_memory_channel[Letter](mailbox_size)

    def post(self, letter: Letter) -> None:
        """The sender keeps count, and waits for answers before the mailbox overflows."""
        self._slot.send_nowait(letter)

    def put_away(self) -> None:
        """The task ends once its mailbox is empty."""
        self._slot.close()

    async def run(self) -> None:
        async for letter in self._mailbox:
            self._handle(letter)
            letter.on_done()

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
