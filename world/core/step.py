"""A world between two commits: the clock, the timers, the mail, and all that is not stored yet.

Only the writer changes it. After a failure it is thrown away, and a new one starts from the store.
"""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from contextlib import asynccontextmanager
from enum import IntEnum
from math import inf
from typing import Any, Protocol

import trio

from townsfolk.actors.model.feed import MessageOutput, Output, ReplyOutput
from townsfolk.actors.model.messages import Event, Message, Met, Perceive, Retire, TryStep
from townsfolk.actors.model.npc import Direction, Npc, People, Timer
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.runtime.mailbox import Letter
from townsfolk.memory.base.records import ArchiveError, Changes, Records
from townsfolk.memory.base.units import Model
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Party
from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.settings import Settings
from townsfolk.world.core.arrears import Arrears, Spreading
from townsfolk.world.core.clock import Clock
from townsfolk.world.core.company import in_context
from townsfolk.world.core.deeds import discovery_of, entry_for
from townsfolk.world.core.harvest import Harvest
from townsfolk.world.core.indexes import Indexes
from townsfolk.world.core.pace import Pace
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import (
    FormerName,
    Input,
    Member,
    Progress,
    Unvoiced,
    as_sent,
    progress_in,
)
from townsfolk.world.core.supervisor import Supervisor, set_aside
from townsfolk.world.core.timers import TimerQueue
from townsfolk.world.store.rows import WORLD, StoredRecords
from townsfolk.world.store.world_store import Commit, Counters, WorldStore

MEMBERS_AT_HAND = 200_000


class Slicing(IntEnum):
    """What long work allows between two of its strides."""

    NONE = 0
    COMMITTING = 1
    YIELDING = 2
    """A player's line may go first, too."""


class Host(Protocol):
    """The writer, as its step sees it."""

    pace: Pace

    @property
    def slice_size(self) -> int: ...

    @property
    def has_a_line_waiting(self) -> bool: ...

    async def let_lines_in(self) -> None: ...

    def committed(self, commit: Commit | None, handled: Counter[str]) -> None: ...


class Step:
    def __init__(
        self,
        store: WorldStore,
        space: int,
        nursery: trio.Nursery,
        settings: Settings,
        host: Host,
    ) -> None:
        self.store = store
        self._space = space
        self._settings = settings
        self._host = host
        self.pace = host.pace
        # First, so that whatever is stored from here on makes this step's commit fail.
        counters = store.counters(store.instant)
        self.generation, self.feed, self._commits = counters.generation, counters.feed, counters.commits
        self.records = Records(self._archive_of(WORLD), MEMBERS_AT_HAND, resident=True)
        self.roster = Roster(self.records)
        self.timers = TimerQueue(self.records)
        # The roster is replaced when the rules change, and the NPCs stay awake.
        cast = People(
            self._party, lambda who: self.roster.is_minor(who), lambda text: self.roster.players_named(text)
        )
        self.actors = Supervisor(nursery, settings, host.pace, self._archive_of, cast)
        self._arrears = Arrears(self.records)
        self._spreading: float = inf
        """The number of the event whose letters are out, while later ones are in the journal already."""
        self._is_overtaking = False
        self.indexes = Indexes(store, settings.max_indexed)

        self._stored = progress_in(self.records)
        self.now, self.inputs, self.events = self._stored.now, self._stored.inputs, self._stored.events
        self.has_meetings = self._stored.has_meetings
        self.replay_from, self.pruned_to = self._stored.replay_from, self._stored.pruned_to
        self.is_held: Callable[[str], bool] = lambda _: settings.voice_url is not None
        """Whether the feed waits for a language model to reword an output, by its id."""
        self.clock = Clock(self.now, self._stored.rate)

        self.harvest = Harvest()

    def journal(self, type: str, request: Model, *, id: str | None = None, **recorded: Any) -> None:
        self.inputs += 1
        fields = as_sent(self.roster.calendar, request)
        self.records.put(Input(number=self.inputs, at=self.now, type=type, id=id, request=fields, **recorded))

    @property
    def progress(self) -> Progress:
        return Progress(
            self.now,
            float(self.clock.rate),
            self.inputs,
            self.events,
            self.has_meetings,
            self.replay_from,
            self.pruned_to,
        )

    @property
    def turn_after_events(self) -> int:
        """Orders a direct change after the last event and the reply to it."""
        return 2 * self.events + 1

    def start_replay_afresh(self) -> None:
        """For a change that the journal cannot redo. Call it last before the commit."""
        self.replay_from, self.harvest.starts_replay = self.inputs, True

    def announce(self, output: Output) -> None:
        self.feed += 1
        self.harvest.outputs.append(output.model_copy(update={"seq": self.feed}))

    async def post(self, npc: str, message: Message, inputs: int | None = None) -> Letter:
        self.harvest.messages[type(message).__name__] += 1
        self.harvest.letters += 1
        before = self.inputs if inputs is None else inputs
        return await self.actors.post(self.roster.profile(npc), message, self.now, before)

    def spread(self, spreading: Spreading) -> None:
        """Its NPCs get it when the step next settles."""
        self._arrears.add(spreading)

    @property
    def owed(self) -> int:
        """The letters of this moment that are still to be delivered."""
        return self._arrears.owed + self.timers.left_now

    async def settle(self, *, leaving: int = 0, slicing: Slicing = Slicing.NONE) -> None:
        """Deliver what is owed. A line that overtakes leaves that to the work that it overtook."""
        while self.owed > leaving and not self._is_overtaking:
            if self.timers.left_now:
                await self._deliver(self.timers.take())
            else:
                await self._tell(*self._arrears.take())
            if slicing and (self.actors.is_idle or self._is_slice_over):
                await self._between_strides(slicing)
        await self._rest_from_spreading()

    @asynccontextmanager
    async def overtaking(self, npcs: Collection[str]) -> AsyncIterator[None]:
        """For an input that goes before what is owed. Its own NPCs get their part of that first."""
        self._is_overtaking = True
        try:
            await self.catch_up(npcs)
            yield
        finally:
            self._is_overtaking = False

    async def catch_up(self, npcs: Collection[str]) -> None:
        for timer in self.timers.take_out_of_turn(set(npcs)):
            await self._deliver(timer)
        for npc in npcs:
            for spreading in self._arrears.take_out_of_turn(npc):
                await self._tell(spreading, npc)
        await self._rest_from_spreading()

    async def _tell(self, spreading: Spreading, npc: str | None) -> None:
        number = spreading.event.number
        if number != self._spreading and (spreading.newcomers or self._is_overtaking):
            await self.drain()
        self._spreading = number
        if npc:
            await self.post(npc, Perceive(spreading.event, None, spreading.in_group), spreading.inputs)

    async def _rest_from_spreading(self) -> None:
        await self.drain()
        self._spreading = inf
        self._arrears.note_settled()

    def _party(self, who: str) -> Party | None:
        return None if self._arrears.newcomers.get(who, 0) > self._spreading else self.roster.party(who)

    @property
    def _is_slice_over(self) -> bool:
        """A commit would have to store what is left of a request, which is not worth it near its end."""
        size = self._host.slice_size
        return self.harvest.letters >= size and not 0 < self._arrears.owed <= size

    async def _between_strides(self, slicing: Slicing) -> None:
        await self.drain()
        if slicing is Slicing.YIELDING and self._host.has_a_line_waiting:
            await self._rest_from_spreading()
            await self._host.let_lines_in()
        elif self._is_slice_over:
            await self.commit()

    async def drain(self) -> None:
        """Wait for every NPC to answer its mail, and take in what they did."""
        for letter in await self.actors.collect():
            if isinstance(letter.error, ArchiveError):
                raise letter.error
            if letter.turn is None:
                self.records.put(set_aside(letter))
                continue
            for event in letter.turn.unsaid:
                self.timers.call_off_tellings(letter.profile.id, of=event, after=letter.now)
            for timer in letter.turn.timers:
                self.timers.add(timer)
            for output in letter.turn.outputs:
                self._put_out(output, letter.turn.directions, letter.inputs)
            self.indexes.observe(letter.profile.id, letter.changes)
            self.harvest.await_vectors_of(letter)
            for deed in letter.turn.deeds:
                await self._carry_out(deed, letter)

    async def _carry_out(self, deed: Event, letter: Letter) -> None:
        self.records.put(entry_for(self.roster, deed, letter.inputs))
        self.has_meetings = True
        if others := [
            npc for npc in deed.witnesses if npc != letter.profile.id and self.roster.is_living_npc(npc)
        ]:
            for npc in others:
                await self.post(npc, Perceive(deed))
            await self.drain()
        if others or deed.account.unnoticed:
            await self.take_effect(deed)

    async def take_effect(self, event: Event) -> None:
        """Once it has been posted to those who perceive it."""
        victim = self.roster.member(event.account.whom) if event.account.whom else None
        is_deadly = self.roster.rules.kinds[event.account.kind].effect == "death"
        if is_deadly and victim and victim.type == "npc" and victim.died_at is None:
            if event.account.unnoticed and victim.is_living_npc:
                await self.post(victim.id, Retire(has_died=True))
            await self.put_member(replace(victim, died_at=event.at))
        if discovery := discovery_of(self.roster, event, self.now):
            self.timers.add(discovery)

    async def run_until(self, target: int, slicing: Slicing, leaving: int = 0) -> None:
        """Move the clock, running each timer at its own time, but for `leaving` of the last moment's.

        No timer is set for the current moment, but a stop between two slices may have left some of its own.
        """
        target = max(target, self.now)
        if target > self.now or self.timers.left_now:
            await self.settle(leaving=leaving if target == self.now else 0, slicing=slicing)
        while not self.timers.left_now and (due := self.timers.next_due()) is not None and due <= target:
            self.now = due
            self.timers.begin_moment()
            await self.settle(leaving=leaving if due == target else 0, slicing=slicing)
            if slicing:
                await self._between_strides(slicing)
        self.now = target

    async def _deliver(self, timer: Timer) -> None:
        if (message := in_context(self.roster, timer)) is None:
            return
        self.has_meetings |= isinstance(message, Met)
        await self.post(timer.npc, message)
        # Others may see a deed, and that must not come sooner or later with the size of a slice.
        if isinstance(message, TryStep):
            await self.drain()

    async def put_member(self, member: Member) -> None:
        """A new face, name, age or description must not reach an NPC that is still at an earlier message."""
        earlier = self.roster.member(member.id)
        if earlier is None or replace(earlier, died_at=member.died_at, retired=member.retired) != member:
            await self.drain()
        if earlier and earlier.name != member.name:
            self.records.put(FormerName(earlier.party))
            self.indexes.note_renaming(member.id)
        self.roster.put_member(member)

    def ties_of(self, npc: str) -> list[Tie]:
        return sorted(self.glance_at(npc).records.every(Tie), key=lambda tie: tie.to)

    async def look_at(self, npc: str) -> Npc:
        """An NPC as it is after all its mail so far, to check a request against or to answer one."""
        await self.drain()
        return self.glance_at(npc)

    def glance_at(self, npc: str) -> Npc:
        """Without waiting for its mail."""
        return Npc(self.roster.profile(npc), self.records_of(npc), self.now, self.roster.cast)

    def records_of(self, npc: str) -> Records:
        return self.actors.records_of(npc) or Records(self._archive_of(npc))

    def copy_of(self, npc: str) -> Records:
        """Nothing that is done to it is kept."""
        return Records(self._archive_of(npc), pending=self.unstored_of(npc))

    def unstored_of(self, npc: str) -> Changes:
        return self.actors.touched[npc].pending() if npc in self.actors.touched else {}

    async def instruct(self, npc: str, message: Message) -> Npc:
        """For a caller's direct change, which must not be acknowledged if the NPC failed on it."""
        letter = await self.post(npc, message)
        owner = await self.look_at(npc)
        if letter.turn is None:
            raise Conflict(
                f"The NPC {npc!r} failed on this request, and is unchanged. See /healthz and the log."
            )
        return owner

    async def commit(self) -> None:
        await self.drain()
        self._arrears.write()
        progress = self.progress
        if progress != self._stored:
            self.records.put(progress)
        self.records.keep()
        changes = {npc: records.pending_by_shelf() for npc, records in self.actors.touched.items()}
        changes[WORLD] = self.records.pending_by_shelf()
        commit, harvest = None, self.harvest
        if harvest.outputs or any(changes.values()):
            commit = Commit(
                Counters(self.generation, self.feed, self._commits),
                self._space,
                changes,
                harvest.outputs,
                harvest.vectors,
                harvest.backlog,
                self.events - self._stored.events,
                self.inputs - self._stored.inputs,
                harvest.starts_replay,
            )
            await self.store.commit(commit)
            self._commits += 1
        self.records.stored()
        self.actors.stored()
        self._stored, self.harvest = progress, Harvest()
        self._host.committed(commit, harvest.messages)

    def _put_out(self, output: Output, directions: Mapping[str, Direction], inputs: int) -> None:
        if (
            isinstance(output, ReplyOutput | MessageOutput)
            and output.id in directions
            and self.is_held(output.id)
        ):
            self.records.put(Unvoiced(output, directions[output.id], inputs))
        else:
            self.announce(output)

    def _archive_of(self, owner: str) -> StoredRecords:
        return StoredRecords(self.store.instant, self._space, owner)
