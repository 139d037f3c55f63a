"""One open world. Each write returns once it is stored; each read sees only what is stored."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import IO

import trio

from townsfolk.actors.model.rules import Rules
from townsfolk.actors.model.views import Reply
from townsfolk.memory.model.memories import SPEECH
from townsfolk.world.api import answers, requests
from townsfolk.world.api.errors import Conflict, Fault, Interrupted, Unavailable
from townsfolk.world.api.faults import as_one_item
from townsfolk.world.api.history_models import Trace
from townsfolk.world.api.player_export import Dossier
from townsfolk.world.api.settings import Settings
from townsfolk.world.audit.service import Audits
from townsfolk.world.authoring.service import Authoring
from townsfolk.world.cast import setup
from townsfolk.world.cast.service import Cast
from townsfolk.world.companions.diary_writer import DiaryWording
from townsfolk.world.companions.service import Companions
from townsfolk.world.companions.story_writer import StoryWriting
from townsfolk.world.core import advances, lookups
from townsfolk.world.core.feed import FeedReader
from townsfolk.world.core.pace import Traffic
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.state import Input
from townsfolk.world.core.step import Step
from townsfolk.world.core.workers import Workers
from townsfolk.world.core.writer import Writer
from townsfolk.world.events.histories import Histories
from townsfolk.world.events.ingest import Ingest
from townsfolk.world.events.trace import trace_of
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.llm.voice import Voicing
from townsfolk.world.minds.service import Minds
from townsfolk.world.privacy import erasure, recasting
from townsfolk.world.privacy.dossier import dossier_of
from townsfolk.world.privacy.retention import keep_pruned
from townsfolk.world.saves import export_file
from townsfolk.world.saves.copier import finish_saves
from townsfolk.world.saves.service import Slots
from townsfolk.world.search.backlog import work_off_backlog
from townsfolk.world.search.models import Models
from townsfolk.world.search.recall import Recaller
from townsfolk.world.search.reindex import Reindexing
from townsfolk.world.speech.examples import SpeechService
from townsfolk.world.speech.reading import WorldReader
from townsfolk.world.store.world_store import WorldStore
from townsfolk.world.town import replay

SET_ASIDE_SHOWN = 10


class World:
    def __init__(
        self,
        store: WorldStore,
        models: Models,
        llm: LanguageModel | None,
        nursery: trio.Nursery,
        settings: Settings,
        traffic: Traffic,
    ) -> None:
        self.id = store.id
        self.audits = Audits(store)
        self.histories = Histories(store)
        self._store = store
        self._writer = Writer(store, nursery, settings, traffic)
        self._recaller = Recaller(store, self._writer, models, settings)
        self._voicing = Voicing(store, self._writer, llm, self._recaller.lens)
        reader = WorldReader()
        self._ingest = Ingest(
            self._writer, self._recaller, reader, llm if settings.voice_reads else None, settings
        )
        self.cast = Cast(store, self._writer)
        self.minds = Minds(store, self._writer, self._recaller, reader)
        self.speech = SpeechService(store, self._writer, reader, self._recaller.lens)
        self.slots = Slots(store, self._writer)
        self.companions = Companions(store, self._writer, self._ingest, self._voicing)
        self.authoring = Authoring(store, self._writer, self._ingest, self._recaller)
        self.feed = FeedReader(store, self._writer, settings.max_listeners)
        self.reindexing = Reindexing(store, self._writer, self._recaller, models, nursery)
        nursery.start_soon(self._writer.run, name=f"writer {self.id}")
        self._workers = Workers(self.id, nursery)
        self._workers.start("voicing", self._voicing.run)
        self._workers.start("backlog", partial(work_off_backlog, store, self._recaller.lens, self._writer))
        self._workers.start("saves", partial(finish_saves, store, self._writer.new_saves))
        self._workers.start(
            "retention", partial(keep_pruned, store, self._writer, settings.prune_after_seconds)
        )
        self._workers.start("stories", StoryWriting(store, self._writer, self._recaller, llm).run)
        if llm:
            self._workers.start("diaries", DiaryWording(store, self._writer, llm).run)

    def gauges(self) -> answers.Gauges:
        writer = self._writer
        return answers.Gauges(
            healthy=not (writer.failure or self._workers.errors),
            npcs_awake=len(writer.step.actors),
            inputs_waiting=writer.waiting,
            feed_listeners=self.feed.listeners,
            feed_seq=writer.step.feed,
            generation=writer.step.generation,
            events_total=writer.events,
            commits_total=writer.commits,
            failed_commits_total=writer.failures,
        )

    @property
    def messages_handled(self) -> Mapping[str, int]:
        """By type, since the world was opened."""
        return self._writer.handled

    def check_generation(self, generation: int | None) -> None:
        """For a write that does not pass through the writer."""
        self._writer.check_generation(generation)

    async def view(self) -> answers.WorldView:
        return await look(self._store, lookups.world_view)

    async def rules(self) -> Rules:
        """The rules in force: the defaults, with the world's overrides."""
        return await look(self._store, lambda snapshot: snapshot.roster.rules)

    async def configure(self, spec: requests.WorldSpec) -> answers.WorldView:
        await self._writer.submit(lambda step: setup.configure(step, spec), spec.generation)
        return await self.view()

    async def health(self) -> answers.WorldHealth:
        failure, set_aside = self._writer.failure, []
        try:
            # Not by `look`, or each probe would store every running clock.
            set_aside = await self._store.read(lambda each: lookups.set_aside(Snapshot(self._store, each)))
        except Unavailable as error:
            failure = str(error)
        return answers.WorldHealth(
            store_error=failure,
            worker_errors=self._workers.errors,
            embedder=self._recaller.lens().embedding.health(),
            npcs_awake=len(self._writer.step.actors),
            inputs_waiting=self._writer.waiting,
            set_aside=len(set_aside),
            latest_set_aside=tuple(set_aside[-SET_ASIDE_SHOWN:]),
        )

    async def clock(self) -> answers.ClockView:
        """A running clock is stored before it is told, so no restart can take a told time back."""

        async def tell(step: Step) -> answers.ClockView:
            return advances.clock_view(step)

        if self._writer.step.clock.rate:
            return await self._writer.submit(tell, None)
        return answers.ClockView(now=(await self.view()).now, rate=0)

    async def set_clock(self, spec: requests.ClockSpec) -> answers.ClockView:
        return await self._writer.submit(lambda step: advances.set_rate(step, spec), spec.generation)

    async def advance(self, request: requests.Advance) -> answers.ClockView:
        goal: str | None = None

        async def move(step: Step) -> answers.ClockView:
            nonlocal goal
            goal = step.roster.calendar.iso(advances.goal_of(step.roster, step.now, request))
            return await advances.advance(step, request)

        try:
            clock = await self._writer.submit(move, request.generation)
        except Interrupted as error:
            if goal is None or request.id or request.by is None:
                raise
            cure = f"The clock may have moved part of the way. To finish, advance `to` {goal}."
            raise type(error)(error.cause, cure) from None
        await self._voicing.settled()
        return clock

    async def restart(self) -> None:
        """Drop every NPC, timer and cache from memory, and go on from the store, as a new process would."""

        async def start_over(step: Step) -> None:
            await step.commit()
            self._writer.start_over()

        await self._writer.submit(start_over, None)

    async def trace(self, event: str, paging: requests.Paging) -> Trace:
        return await look(self._store, lambda snapshot: trace_of(snapshot, event, paging))

    async def send(self, batch: requests.EventBatch) -> answers.EventResults:
        return await self._voicing.worded(await self._ingest.send(batch))

    async def talk(self, npc: str, talk: requests.Talk) -> Reply:
        self._writer.step.roster.profile(npc)
        said = requests.EventSpec(
            id=talk.id,
            kind=SPEECH,
            actor=talk.player,
            target=npc,
            text=talk.text,
            reading=talk.reading,
            reply=True,
        )
        with as_one_item(actor="player", target="npc"):
            (result,) = (
                await self.send(requests.EventBatch(events=(said,), generation=talk.generation))
            ).results
        if result.reply is None:
            raise Conflict(
                [Fault(("id",), "This line and its reply were erased with their player. Drop it.")]
            )
        return result.reply

    async def talk_to_group(self, talk: requests.GroupTalk) -> answers.EventResult:
        said = requests.EventSpec(
            id=talk.id,
            kind=SPEECH,
            actor=talk.player,
            witnesses=talk.npcs,
            audience=requests.Audience(place=talk.place) if talk.place else None,
            text=talk.text,
            reading=talk.reading,
            reply=True,
        )
        with as_one_item(actor="player", witnesses="npcs", audience="place"):
            return (await self.send(requests.EventBatch(events=(said,), generation=talk.generation))).results[
                0
            ]

    async def outputs(self, query: requests.FeedQuery) -> answers.Feed:
        return await self.feed.read(query)

    async def export(self, file: IO[bytes]) -> None:
        await self._writer.bring_up_to_date()
        await self._store.read(lambda connection: export_file.write(self._store, connection, file))

    async def replay(
        self, journal: Sequence[Input], until: int, held: set[str], advance: Callable[[int], None]
    ) -> None:
        await self._writer.submit(lambda step: replay.replay(step, journal, until, held, advance), None)

    async def dossier(self, player: str) -> Dossier:
        return await look(self._store, lambda snapshot: dossier_of(snapshot, player))

    async def recast(self, player: str, request: requests.Recast) -> None:
        await self._writer.submit(
            lambda step: recasting.recast(self._writer, step, player, request), request.generation
        )

    async def erase(self, request: requests.Erasure) -> answers.Erased:
        # A caller that leaves halfway must not leave the words in the files.
        with trio.CancelScope(shield=True):
            erased = await self._writer.submit(
                lambda step: erasure.erase(self._writer, step, request.players), request.generation
            )
            try:
                await self._store.purge()
            except Unavailable as error:
                cure = "They are erased, but the store's files hold their words until this is sent again."
                raise Interrupted(str(error), cure) from error
        return answers.Erased(players=erased)
