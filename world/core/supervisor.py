"""Waking NPCs when they get mail, and putting them away when they are idle."""

from collections import OrderedDict
from collections.abc import Callable
from math import inf

import trio

from townsfolk.actors.model.messages import Hear, Message, Met, Perceive
from townsfolk.actors.model.npc import People, Profile
from townsfolk.actors.runtime.mailbox import Actor, Letter
from townsfolk.memory.base.records import Archive, Records
from townsfolk.world.api.settings import Settings
from townsfolk.world.core.pace import Pace
from townsfolk.world.core.state import SetAside
from townsfolk.world.store.record_json import encode


class Supervisor:
    def __init__(
        self,
        nursery: trio.Nursery,
        settings: Settings,
        pace: Pace,
        archive_of: Callable[[str], Archive],
        cast: People,
    ) -> None:
        self._pace = pace
        self._nursery = nursery
        self._settings = settings
        self._archive_of = archive_of
        self._cast = cast
        self._awake: OrderedDict[str, tuple[Actor, float]] = OrderedDict()
        """With the real time of their last mail, longest idle first."""
        self._letters: list[Letter] = []
        self._unanswered = 0
        self._all_answered = trio.Event()
        self.touched: dict[str, Records] = {}
        """The state of each NPC that had mail since the last commit. It stays here if the NPC is put away."""

    def __len__(self) -> int:
        return len(self._awake)

    @property
    def is_idle(self) -> bool:
        return not self._unanswered

    def records_of(self, npc: str) -> Records | None:
        """Unless the store has all of it, and it is not awake."""
        return self._awake[npc][0].records if npc in self._awake else self.touched.get(npc)

    async def post(self, profile: Profile, message: Message, now: int, inputs: int) -> Letter:
        actor = self._awake[profile.id][0] if profile.id in self._awake else await self._wake(profile.id)
        self._awake[profile.id] = (actor, trio.current_time())
        self._awake.move_to_end(profile.id)
        self.touched[profile.id] = actor.records
        letter = Letter(profile, message, now, self._answered, inputs)
        self._letters.append(letter)
        self._unanswered += 1
        actor.post(letter)
        # Trio runs every task that is ready before it serves anyone else, so a stride must be short.
        if actor.is_full or self._unanswered >= self._pace.letters:
            await self._wait_for_answers()
        return letter

    async def collect(self) -> list[Letter]:
        """The answered letters, in the order of posting, whatever order the tasks ran in."""
        await self._wait_for_answers()
        letters, self._letters = self._letters, []
        return letters

    def stored(self) -> None:
        for records in self.touched.values():
            records.stored()
        self.touched = {}

    def next_idle(self) -> float:
        """The real time at which the next NPC is to be put away."""
        return next((last + self._settings.idle_seconds for _, last in self._awake.values()), inf)

    def put_away_idle(self) -> None:
        while self.next_idle() <= trio.current_time():
            self._put_away_oldest()

    def put_away_all(self) -> None:
        while self._awake:
            self._put_away_oldest()

    async def _wake(self, npc: str) -> Actor:
        if len(self._awake) >= self._settings.max_awake:
            # An NPC with mail left could be woken again, and then have two tasks.
            await self._wait_for_answers()
            self._put_away_oldest()
        records = self.touched.get(npc) or Records(self._archive_of(npc), resident=True)
        actor = Actor(records, self._cast, self._settings.mailbox_size)
        self._nursery.start_soon(actor.run, name=f"npc {npc}")
        return actor

    def _put_away_oldest(self) -> None:
        _, (actor, _) = self._awake.popitem(last=False)
        actor.put_away()

    def _answered(self) -> None:
        self._unanswered -= 1
        if not self._unanswered:
            self._all_answered.set()

    async def _wait_for_answers(self) -> None:
        if letters := self._unanswered:
            self._all_answered, start = trio.Event(), trio.current_time()
            await self._all_answered.wait()
            self._pace.note(letters, trio.current_time() - start)
            await self._pace.rest()


def set_aside(letter: Letter) -> SetAside:
    message = letter.message
    event = (
        message.event
        if isinstance(message, Perceive | Met)
        else message.story
        if isinstance(message, Hear)
        else None
    )
    return SetAside(
        npc=letter.profile.id,
        at=letter.now,
        message=type(message).__name__,
        event=event.id if event else None,
        content=encode(message),
        error=type(letter.error).__name__,
    )
