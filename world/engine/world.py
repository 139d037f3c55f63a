"""One open world. Each write returns once it is stored; each read sees only what is stored."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, TypeVar

import trio
from sqlalchemy import Connection

from townsfolk.actors.bonds import bond_view
from townsfolk.actors.brief.shape import Brief
from townsfolk.actors.definition import TieSpec
from townsfolk.actors.mind import mind_view
from townsfolk.actors.rules import Rules
from townsfolk.actors.views import BondView, FactView, MemoryDetail, MemoryView, MindView, PromiseView, Reply
from townsfolk.memory.model import SPEECH
from townsfolk.world import answers, requests
from townsfolk.world.engine import (
    briefing,
    careers,
    casting,
    curation,
    inspection,
    rederiving,
    saves,
    setup,
)
from townsfolk.world.engine.audit.audits import Audits
from townsfolk.world.engine.carrying import export_file, forking, replay, save_file
from townsfolk.world.engine.carrying.save_file import Owned
from townsfolk.world.engine.companions.companions import Companions
from townsfolk.world.engine.companions.diary_wording import DiaryWording
from townsfolk.world.engine.companions.story_writing import StoryWriting
from townsfolk.world.engine.feed import FeedReader
from townsfolk.world.engine.histories import Histories
from townsfolk.world.engine.ingest import Ingest
from townsfolk.world.engine.privacy import erasure
from townsfolk.world.engine.privacy.dossier import Dossier, dossier_of
from townsfolk.world.engine.search.backlog import work_off_backlog
from townsfolk.world.engine.search.models import Models
from townsfolk.world.engine.search.recall import Recaller
from townsfolk.world.engine.search.reindexing import Reindexing
from townsfolk.world.engine.search.showing import recalled
from townsfolk.world.engine.snapshot import Snapshot, look
from townsfolk.world.engine.society.graph import Graph, graph_of
from townsfolk.world.engine.society.trace import Trace, trace_of
from townsfolk.world.engine.society.tying import put_ties
from townsfolk.world.engine.state import Input
from townsfolk.world.engine.step import Step
from townsfolk.world.engine.upkeep import Workers, finish_saves
from townsfolk.world.engine.voice.voicing import Voicing
from townsfolk.world.engine.writer import Writer
from townsfolk.world.errors import Conflict, Fault, Invalid, Unavailable
from townsfolk.world.faults import check_id
from townsfolk.world.settings import Settings
from townsfolk.world.store.world_store import WorldStore

SET_ASIDE_SHOWN = 10

T = TypeVar("T")


class World:
    def __init__(self, store: WorldStore, models: Models, nursery: trio.Nursery, settings: Settings) -> None:
        self.id = store.id
        self.audits = Audits(store)
        self.histories = Histories(store)
        self._store = store
        self._writer = Writer(store, nursery, settings)
        self._recaller = Recaller(store, self._writer, models, settings)
        self._voicing = Voicing(store, self._writer, models.voice, self._recaller.lens)
        self._ingest = Ingest(
            self._writer, self._recaller, models.voice if settings.voice_reads else None, settings
        )
        self.companions = Companions(store, self._writer, self._ingest, self._voicing)
        self.feed = FeedReader(store, self._writer, settings.most_listeners)
        self.reindexing = Reindexing(store, self._writer, self._recaller, models, nursery)
        nursery.start_soon(self._writer.run, name=f"writer {self.id}")
        self._workers = Workers(self.id, nursery)
        self._workers.start("voicing", self._voicing.run)
        self._workers.start(
            "backlog", partial(work_off_backlog, store, self._recaller.lens, self._writer.new_backlog)
        )
        self._workers.start("saves", partial(finish_saves, store, self._writer.new_saves))
        self._workers.start("stories", StoryWriting(store, self._writer, self._recaller, models.voice).run)
        if models.voice:
            self._workers.start("diaries", DiaryWording(store, self._writer, models.voice).run)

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

    async def view(self) -> answers.WorldView:
        return await self._look(inspection.world_view)

    async def rules(self) -> Rules:
        """The rules in force: the defaults, with the world's overrides."""
        return await self._look(lambda snapshot: snapshot.roster.rules)

    async def configure(self, spec: requests.WorldSpec) -> answers.WorldView:
        await self._writer.submit(lambda step: setup.configure(step, spec), spec.generation)
        return await self.view()

    async def health(self) -> answers.WorldHealth:
        failure, set_aside = self._writer.failure, []
        try:
            set_aside = await self._look(inspection.set_aside)
        except Unavailable as error:
            failure = str(error)
        return answers.WorldHealth(
            store_error=failure,
            worker_errors=self._workers.errors,
            embedder=self._recaller.lens().embedding.health(),
            awake=len(self._writer.step.actors),
            waiting=self._writer.waiting,
            set_aside=len(set_aside),
            latest_set_aside=tuple(set_aside[-SET_ASIDE_SHOWN:]),
        )

    async def clock(self) -> answers.ClockView:
        """A running clock is stored before it is told, so no restart can take a told time back."""

        async def tell(step: Step) -> answers.ClockView:
            return setup.clock_view(step)

        if self._writer.step.clock.rate:
            return await self._writer.submit(tell, None)
        return answers.ClockView(now=(await self.view()).now, rate=0)

    async def set_clock(self, spec: requests.ClockSpec) -> answers.ClockView:
        return await self._writer.submit(lambda step: setup.set_rate(step, spec), spec.generation)

    async def advance(self, request: requests.Advance) -> answers.ClockView:
        clock = await self._writer.submit(lambda step: setup.advance(step, request), request.generation)
        await self._voicing.settled()
        return clock

    async def restart(self) -> None:
        """Drop every NPC, timer and cache from memory, and go on from the store, as a new process would."""

        async def start_over(step: Step) -> None:
            await step.commit()
            self._writer.start_over()

        await self._writer.submit(start_over, None)

    async def put_npcs(self, batch: requests.NpcBatch) -> answers.Count:
        size = max(1, len(batch.npcs))
        await self._writer.submit(lambda step: casting.put_npcs(step, batch), batch.generation, size)
        return answers.Count(count=len(batch.npcs))

    async def put_npc(self, npc: str, spec: requests.PutNpc) -> answers.NpcView:
        named = requests.NamedNpc(**dict(spec.definition()), id=check_id(npc))
        with _as_one_item():
            await self.put_npcs(requests.NpcBatch(npcs=(named,), generation=spec.generation))
        return await self.npc(npc)

    async def npc(self, npc: str) -> answers.NpcView:
        return await self._look(lambda snapshot: inspection.npc_view(snapshot, npc))

    async def npcs(self, paging: requests.Paging) -> answers.Page[answers.NpcView]:
        return await self._look(lambda snapshot: inspection.npcs(snapshot, paging))

    async def rename(self, npc: str, request: requests.Rename) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.rename(step, npc, request), request.generation)
        return await self.npc(npc)

    async def retire(self, npc: str, request: requests.Write) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.retire(step, npc), request.generation)
        return await self.npc(npc)

    async def revive(self, npc: str, request: requests.Write) -> answers.NpcView:
        await self._writer.submit(lambda step: careers.revive(step, npc), request.generation)
        return await self.npc(npc)

    async def put_template(self, template: str, spec: requests.PutNpc) -> answers.TemplateView:
        check_id(template)
        made = await self._writer.submit(
            lambda step: careers.put_template(step, template, spec), spec.generation
        )
        return inspection.template_view(made)

    async def template(self, template: str) -> answers.TemplateView:
        return inspection.template_view(
            await self._look(lambda snapshot: careers.template_in(snapshot.records, template))
        )

    async def templates(self, paging: requests.Paging) -> answers.Page[answers.TemplateView]:
        return await self._look(lambda snapshot: inspection.templates(snapshot, paging))

    async def drop_template(self, template: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: careers.drop_template(step, template), request.generation)

    async def spawn(self, template: str, batch: requests.SpawnBatch) -> answers.Spawned:
        size = max(1, len(batch.npcs))
        return await self._writer.submit(
            lambda step: careers.spawn(step, template, batch), batch.generation, size
        )

    async def put_ties(self, batch: requests.TieBatch) -> answers.TieCounts:
        size = max(1, len(batch.ties))
        return await self._writer.submit(lambda step: put_ties(step, batch), batch.generation, size)

    async def put_tie(self, npc: str, to: str, spec: requests.PutTie) -> TieSpec:
        self._writer.step.roster.profile(npc)
        tie = requests.NamedTie(npc=npc, to=check_id(to), closeness=spec.closeness, label=spec.label)
        with _as_one_item():
            await self.put_ties(requests.TieBatch(ties=(tie,), replace=True, generation=spec.generation))
        return TieSpec(closeness=tie.closeness, label=tie.label)

    async def graph(self, *, with_players: bool = False) -> Graph:
        return await self._look(lambda snapshot: graph_of(snapshot, with_players=with_players))

    async def trace(self, event: str, paging: requests.Paging) -> Trace:
        return await self._look(lambda snapshot: trace_of(snapshot, event, paging))

    async def put_player(self, player: str, spec: requests.PlayerSpec) -> answers.PlayerView:
        check_id(player)
        member = await self._writer.submit(
            lambda step: casting.put_member(step, player, spec), spec.generation
        )
        return inspection.player_view(member)

    async def player(self, player: str) -> answers.PlayerView:
        return inspection.player_view(
            await self._look(lambda snapshot: snapshot.roster.known(player, "player"))
        )

    async def players(self, paging: requests.Paging) -> answers.Page[answers.PlayerView]:
        return await self._look(lambda snapshot: inspection.players(snapshot, paging))

    async def put_entity(self, entity: str, spec: requests.EntitySpec) -> answers.EntityView:
        check_id(entity)
        member = await self._writer.submit(
            lambda step: casting.put_member(step, entity, spec), spec.generation
        )
        return inspection.entity_view(member)

    async def entity(self, entity: str) -> answers.EntityView:
        return inspection.entity_view(
            await self._look(lambda snapshot: snapshot.roster.known(entity, "entity"))
        )

    async def entities(self, paging: requests.Paging) -> answers.Page[answers.EntityView]:
        return await self._look(lambda snapshot: inspection.entities(snapshot, paging))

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
        with _as_one_item(actor="player", target="npc"):
            (result,) = (
                await self.send(requests.EventBatch(events=(said,), generation=talk.generation))
            ).results
        if result.reply is None:
            raise Conflict(
                [Fault(("id",), "This line and its reply were erased with their player. Drop it.")]
            )
        return result.reply

    async def outputs(self, query: requests.FeedQuery) -> answers.Feed:
        return await self.feed.read(query)

    async def memories(self, npc: str, wanted: requests.MemoryFilter) -> answers.Page[MemoryView]:
        return await self._look(lambda snapshot: inspection.memories(snapshot, npc, wanted))

    async def memory(self, npc: str, memory: str) -> MemoryDetail:
        return await self._look(lambda snapshot: inspection.memory(snapshot, npc, memory))

    async def edit_memory(self, npc: str, memory: str, edit: requests.MemoryEdit) -> MemoryDetail:
        return await self._writer.submit(
            lambda step: curation.edit_memory(step, npc, memory, edit), edit.generation
        )

    async def forget_memory(self, npc: str, memory: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: curation.forget_memory(step, npc, memory), request.generation)

    async def rederive(self, npc: str, request: requests.Rederivation) -> answers.Rederived:
        return await rederiving.rederive(self._writer, self._recaller.lens(), npc, request)

    async def facts(self, npc: str, wanted: requests.FactFilter) -> answers.Page[FactView]:
        return await self._look(lambda snapshot: inspection.facts(snapshot, npc, wanted))

    async def set_fact(self, npc: str, about: str, key: str, spec: requests.FactSpec) -> FactView:
        about, key = check_id(about), check_id(key)
        return await self._writer.submit(
            lambda step: curation.set_fact(step, npc, about, key, spec), spec.generation
        )

    async def lore(self, paging: requests.Paging) -> answers.Page[answers.LoreView]:
        return await self._look(lambda snapshot: inspection.lore(snapshot, paging))

    async def put_lore(self, lore: str, spec: requests.LoreSpec) -> answers.LoreView:
        check_id(lore)
        return await self._writer.submit(lambda step: curation.put_lore(step, lore, spec), spec.generation)

    async def drop_lore(self, lore: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: curation.drop_lore(step, lore), request.generation)

    async def recall(self, npc: str, request: requests.Recall) -> answers.Recalled:
        found = await self._recaller.search(npc, request)
        return await self._look(lambda snapshot: recalled(snapshot.npc(npc), found, request))

    async def brief(self, npc: str, request: requests.BriefRequest) -> Brief:
        return await briefing.brief(self._store, self._recaller, npc, request)

    async def mind(self, npc: str, query: requests.MindQuery) -> MindView:
        return await self._look(lambda snapshot: mind_view(snapshot.npc(npc), query.player))

    async def bond(self, npc: str, who: str) -> BondView:
        return await self._look(lambda snapshot: bond_view(snapshot.npc(npc), who))

    async def set_bond(self, npc: str, who: str, spec: requests.BondSpec) -> BondView:
        check_id(who)
        return await self._writer.submit(lambda step: casting.set_bond(step, npc, who, spec), spec.generation)

    async def promises(self, npc: str, paging: requests.Paging) -> answers.Page[PromiseView]:
        return await self._look(lambda snapshot: inspection.promises(snapshot, npc, paging))

    async def save(self, slot: str, request: requests.Write) -> answers.SaveView:
        check_id(slot)
        return await self._writer.submit(
            lambda step: saves.save(self._writer, step, slot), request.generation
        )

    async def saves(self, paging: requests.Paging) -> answers.Page[answers.SaveView]:
        return await self._store.read(lambda connection: saves.listed(self._store, connection, paging))

    async def delete_save(self, slot: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: saves.delete(self._writer, step, slot), request.generation)

    def fork_into(self, connection: Connection, slot: str, world: str) -> None:
        forking.fork(self._store, slot, connection, world)

    async def export(self, file: IO[bytes]) -> None:
        await self._store.read(lambda connection: export_file.write(self._store, connection, file))

    async def replay(
        self, journal: Sequence[Input], until: int, held: set[str], advance: Callable[[int], None]
    ) -> None:
        await self._writer.submit(lambda step: replay.replay(step, journal, until, held, advance), None)

    async def dossier(self, player: str) -> Dossier:
        return await self._look(lambda snapshot: dossier_of(snapshot, player))

    async def erase(self, request: requests.Erasure) -> answers.Erased:
        # A caller that leaves halfway must not leave the words in the files.
        with trio.CancelScope(shield=True):
            erased = await self._writer.submit(
                lambda step: erasure.erase(self._writer, step, request.players), request.generation
            )
            await self._store.purge()
        return answers.Erased(players=erased)

    async def load(self, slot: str, request: requests.Load) -> answers.Loaded:
        return await self._writer.submit(
            lambda step: saves.load(self._writer, step, slot, request), request.generation
        )

    async def save_file(self, slot: str) -> bytes:
        return await self._store.read(lambda connection: save_file.pack(self._store, connection, slot))

    async def put_save_file(self, slot: str, content: bytes, request: requests.Write) -> answers.SaveView:
        """Fills the slot. The world itself changes only when that is loaded."""
        check_id(slot)
        return await self.fill_slot(slot, await trio.to_thread.run_sync(save_file.unpack, content), request)

    async def fill_slot(self, slot: str, owned: Owned, request: requests.Write) -> answers.SaveView:

        async def store(_: Step) -> answers.SaveView:
            return await self._store.write(
                lambda connection: save_file.put_in_slot(self._store, connection, slot, owned)
            )

        view = await self._writer.submit(store, request.generation)
        self._writer.new_saves.fire()
        return view

    async def _look(self, work: Callable[[Snapshot], T]) -> T:
        return await look(self._store, work)


@contextmanager
def _as_one_item(**renamed: str) -> Iterator[None]:
    """A request that is run as a batch of one reports its faults under its own fields."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        if not refusal.faults:
            raise
        located = (fault.location[2:] for fault in refusal.faults)
        own = (tuple(renamed.get(str(part), part) for part in location) for location in located)
        raise type(refusal)(
            [Fault(at, fault.message) for at, fault in zip(own, refusal.faults, strict=True)]
        ) from None
