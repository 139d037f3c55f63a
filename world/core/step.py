"""A world between two commits: the clock, the timers, the mail, and all that is not stored yet.

Only the writer changes it. After a failure it is thrown away, and a new one starts from the store.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import trio

from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.actors.model.feed import MessageOutput, Output, ReplyOutput
from townsfolk.actors.model.messages import Event, GoOut, Hear, Message, Met, Perceive, Retire, TryStep
from townsfolk.actors.model.npc import Direction, Npc, People, Timer
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.runtime.mailbox import Letter
from townsfolk.memory.base.records import ArchiveError, Records
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.lore import Lore
from townsfolk.memory.model.memories import Line, Memory
from townsfolk.memory.search.documents import meaning_of
from townsfolk.memory.search.embedder import Vector
from townsfolk.world.api.errors import Conflict
from townsfolk.world.api.settings import Settings
from townsfolk.world.core.clock import Clock
from townsfolk.world.core.company import scene_of, with_company
from townsfolk.world.core.deeds import discovery_of, entry_for
from townsfolk.world.core.indexes import Indexes
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import (
    FormerName,
    Input,
    Member,
    Progress,
    SetAside,
    Setup,
    Unvoiced,
    as_sent,
    progress_in,
)
from townsfolk.world.core.supervisor import Supervisor
from townsfolk.world.core.timers import TimerQueue
from townsfolk.world.store.rows import WORLD, StoredRecords, encode
from townsfolk.world.store.world_store import Commit, Counters, WorldStore

MEMBERS_AT_HAND = 200_000


class Step:
    def __init__(
        self,
        store: WorldStore,
        space: int,
        nursery: trio.Nursery,
        settings: Settings,
        on_commit: Callable[[Commit | None, Counter[str]], None],
    ) -> None:
        self.store = store
        self._space = space
        self._settings = settings
        self._on_commit = on_commit
        # First, so that whatever is stored from here on makes this step's commit fail.
        counters = store.counters(store.instant)
        self.generation, self.feed, self._commits = counters.generation, counters.feed, counters.commits
        self.records = Records(self._archive_of(WORLD), MEMBERS_AT_HAND)
        self.roster = Roster(self.records)
        self.timers = TimerQueue(self.records)
        # The roster is replaced when the rules change, and the NPCs stay awake.
        cast = People(lambda who: self.roster.party(who), lambda who: self.roster.is_minor(who))
        self.actors = Supervisor(nursery, settings, self._archive_of, cast)
        self.indexes = Indexes(store, settings.max_indexed)

        self._stored = progress_in(self.records)
        self.now, self.inputs, self.events = self._stored.now, self._stored.inputs, self._stored.events
        self.has_meetings = self._stored.has_meetings
        self.replay_from = self._stored.replay_from
        self._starts_replay = False
        self.is_held: Callable[[str], bool] = lambda _: settings.voice_url is not None
        """Whether the feed waits for a language model to reword an output, by its id."""
        self.clock = Clock(self.now, self._stored.rate)

        self.vectors: dict[str, Vector] = {}
        self._backlog: dict[str, float] = {}
        self._outputs: list[Output] = []
        self.messages = Counter[str]()
        """Posted since the last commit, by type."""

    def journal(self, type: str, request: Model, *, id: str | None = None, **recorded: Any) -> None:
        self.inputs += 1
        fields = as_sent(self.roster.calendar, request)
        self.records.put(Input(number=self.inputs, at=self.now, type=type, id=id, request=fields, **recorded))

    @property
    def progress(self) -> Progress:
        return Progress(
            self.now, self.clock.rate, self.inputs, self.events, self.has_meetings, self.replay_from
        )

    @property
    def turn_after_events(self) -> int:
        """Orders a direct change after the last event and the reply to it."""
        return 2 * self.events + 1

    def start_replay_afresh(self) -> None:
        """For a change that the journal cannot redo. Call it last before the commit."""
        self.replay_from, self._starts_replay = self.inputs, True

    def announce(self, output: Output) -> None:
        self.feed += 1
        self._outputs.append(output.model_copy(update={"seq": self.feed}))

    async def post(self, npc: str, message: Message) -> Letter:
        self.messages[type(message).__name__] += 1
        letter = await self.actors.post(self.roster.profile(npc), message, self.now)
        letter.inputs = self.inputs
        return letter

    async def drain(self) -> None:
        """Wait for every NPC to answer its mail, and take in what they did."""
        for letter in await self.actors.collect():
            if isinstance(letter.error, ArchiveError):
                raise letter.error
            if letter.turn is None:
                self._set_aside(letter)
                continue
            for event in letter.turn.unsaid:
                self.timers.call_off_tellings(letter.profile.id, of=event, after=letter.now)
            for timer in letter.turn.timers:
                self.timers.add(timer)
            for output in letter.turn.outputs:
                self._put_out(output, letter.turn.directions)
            self.indexes.observe(letter.profile.id, letter.changes)
            for record in letter.changes.values():
                if isinstance(record, Memory | Line) and (
                    text := meaning_of(record, letter.profile.rules.tiers)
                ):
                    self._backlog[text] = max(record.importance, self._backlog.get(text, 0.0))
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

    async def run_until(self, target: int, *, in_slices: bool) -> None:
        """Move the clock, running each timer at its own time.

        No timer is set for the current moment, but a stop between two slices may have left some of its own.
        """
        if target <= self.now and self.timers.next_due() != self.now:
            return
        target = max(target, self.now)
        await self.drain()
        while (due := self.timers.next_due()) is not None and due <= target:
            self.now = due
            for timer in self.timers.take_next():
                await self._deliver(timer)
                if in_slices and self.messages.total() >= self._settings.slice_size:
                    await self.commit()
            await self.drain()
        self.now = target

    async def _deliver(self, timer: Timer) -> None:
        message = timer.message
        tellers = message.source.chain[-1:] if isinstance(message, Hear) else ()
        if not all(map(self.roster.is_living_npc, (timer.npc, *tellers))):
            return
        if isinstance(message, GoOut):
            message = with_company(self.roster, timer.npc, message, self.now)
        elif isinstance(message, TryStep):
            message = replace(
                message, scene=scene_of(self.roster, timer.npc, message.people, message.place, self.now)
            )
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

    async def put_given(self, put: Iterable[Setup | Lore] = (), drop: Iterable[Lore] = ()) -> None:
        """Change what every NPC's profile is made from."""
        await self.drain()
        for lore in drop:
            self.records.drop(lore)
        for record in put:
            self.records.put(record)
            if isinstance(record, Lore):
                self._backlog[record.text] = 1.0
            else:
                self.indexes.forget_all()
        self.roster = Roster(self.records)
        self.indexes.note_new_lore()

    def put_examples(self, put: Iterable[Example], drop: Iterable[Example] = ()) -> None:
        for example in drop:
            self.records.drop(example)
        for example in put:
            self.records.put(example)
            self._backlog[example.text] = 1.0
        self.roster.forget_examples()

    def ties_of(self, npc: str) -> list[Tie]:
        """As they were last stored."""
        return Records(self._archive_of(npc)).find(Tie)

    async def look_at(self, npc: str) -> Npc:
        """An NPC as it is after all its mail so far, to check a request against or to answer one."""
        await self.drain()
        return self.glance_at(npc)

    def glance_at(self, npc: str) -> Npc:
        """Without waiting for its mail."""
        records = self.actors.touched.get(npc) or Records(self._archive_of(npc))
        return Npc(self.roster.profile(npc), records, self.now, self.roster.cast)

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
        progress = self.progress
        if progress != self._stored:
            self.records.put(progress)
        self.records.keep()
        changes = {npc: records.pending() for npc, records in self.actors.touched.items()}
        changes[WORLD] = self.records.pending()
        commit = None
        if self._outputs or any(changes.values()):
            backlog = {text: weight for text, weight in self._backlog.items() if text not in self.vectors}
            counters = Counters(self.generation, self.feed, self._commits)
            commit = Commit(
                counters,
                self._space,
                changes,
                self._outputs,
                self.vectors,
                backlog,
                self.events - self._stored.events,
                self.inputs - self._stored.inputs,
                self._starts_replay,
            )
            await self.store.commit(commit)
            self._commits += 1
        self.records.stored()
        self.actors.stored()
        self._stored, handled, self.messages = progress, self.messages, Counter()
        self.vectors, self._backlog, self._outputs, self._starts_replay = {}, {}, [], False
        self._on_commit(commit, handled)

    def _put_out(self, output: Output, directions: Mapping[str, Direction]) -> None:
        if (
            isinstance(output, ReplyOutput | MessageOutput)
            and output.id in directions
            and self.is_held(output.id)
        ):
            self.records.put(Unvoiced(output, directions[output.id], self.inputs))
        else:
            self.announce(output)

    def _archive_of(self, owner: str) -> StoredRecords:
        return StoredRecords(self.store.instant, self._space, owner)

    def _set_aside(self, letter: Letter) -> None:
        message = letter.message
        event = (
            message.event
            if isinstance(message, Perceive | Met)
            else message.story
            if isinstance(message, Hear)
            else None
        )
        self.records.put(
            SetAside(
                npc=letter.profile.id,
                at=letter.now,
                message=type(message).__name__,
                event=event.id if event else None,
                content=encode(message),
                error=type(letter.error).__name__,
            )
        )
