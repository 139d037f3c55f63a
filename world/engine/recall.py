"""Searching one NPC's memory, for a caller or for a reply; and working off the vectors that are pending."""

import logging
from collections.abc import Collection, Iterator
from itertools import islice

import trio

from townsfolk.actors.messages import Cue
from townsfolk.actors.npc import Npc
from townsfolk.actors.recollection import hit
from townsfolk.memory.model import Mode
from townsfolk.memory.records import Records
from townsfolk.memory.search.documents import Document
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.index import Match, SearchIndex
from townsfolk.memory.search.words import normalise
from townsfolk.world.answers import Recalled
from townsfolk.world.engine.embedding import CHUNK, Embedding, Lane
from townsfolk.world.engine.snapshot import Snapshot, look
from townsfolk.world.engine.writer import Writer
from townsfolk.world.errors import Fault, Invalid, TownsfolkError
from townsfolk.world.requests import Recall
from townsfolk.world.settings import Settings
from townsfolk.world.store.world_store import WorldStore

CUES_FOR_A_REPLY = 8
LOOKUPS_IN_A_SEARCH = 2000
BACKLOG_RETRY_SECONDS = 60

logger = logging.getLogger(__name__)


class Recaller:
    def __init__(self, store: WorldStore, writer: Writer, embedding: Embedding, settings: Settings) -> None:
        self._store = store
        self._writer = writer
        self._embedding = embedding
        self._settings = settings

    async def vectors_for(self, texts: Collection[str], lane: Lane | None = None) -> dict[str, Vector]:
        """A text that the world has met before costs no call to the model."""
        known = self._store.vectors.known(self._store.instant, texts)
        return known | await self._embedding.embed([text for text in texts if text not in known], lane)

    async def prepare(self, npc: str, *, embed: bool) -> None:
        """The slow part, outside the step: build the index, and embed the weightiest of what is pending."""
        index = await self._index(npc)
        if not embed or not (awaited := index.awaited(self._settings.recall_embeds)):
            return
        vectors = await self.vectors_for(awaited, Lane.LIVE)
        index.attach(vectors)
        # After a save file or another model, the rest are not on the backlog yet.
        rest = index.awaited(LOOKUPS_IN_A_SEARCH)
        await self._store.write(lambda connection: self._store.vectors.put(connection, vectors))
        if rest:
            await self._store.write(lambda connection: self._store.vectors.enqueue(connection, rest))
            self._writer.new_backlog.fire()

    async def cues(self, npc: str, player: str, text: str, vector: Vector | None) -> tuple[Cue, ...]:
        """In the step, so that a reply sees all earlier inputs however batched. It waits for no model."""
        index = await self._index(npc)
        owner, mode = self._owner(npc, player, None)
        matches = index.search(text, vector, owner.rules.recall, firsthand_meaning=True)
        good = (match for match in _admitted(matches, owner, player, mode) if not match.document.voiced)
        best = islice(good, CUES_FOR_A_REPLY)
        return tuple(_cue(match) for match in best if match.score >= owner.rules.recall.reply_score)

    async def recall(self, npc: str, request: Recall) -> Recalled:
        roster = self._writer.step.roster
        roster.profile(npc)
        if request.player and (member := roster.member(request.player)) and member.type != "player":
            raise Invalid(
                [Fault(("player",), f"{member.id!r} is not a player. Give a player's id, or `all: true`.")]
            )
        vector = (await self._embedding.embed([request.query]))[request.query]
        await self.prepare(npc, embed=True)
        index = await self._index(npc)
        owner, mode = self._owner(npc, request.player, request.mode)
        matches = _admitted(
            index.search(request.query, vector, owner.rules.recall), owner, request.player, mode
        )
        cues, pending = [_cue(match) for match in islice(matches, request.k)], index.pending

        def show(snapshot: Snapshot) -> Recalled:
            """The index may be ahead of the store. Only what is stored is shown."""
            stored = snapshot.npc(npc)
            found = ((memory, cue.score) for cue in cues if (memory := stored.known(cue.id)))
            hits = (
                hit(stored, memory, score, stored.memory.clarity(memory) if mode == "human" else "clear")
                for memory, score in found
                if stored.may_tell(memory.access, request.player)
            )
            return Recalled(items=tuple(hits), pending=pending)

        return await look(self._store, show)

    async def work_off_backlog(self) -> None:
        while True:
            more = self._writer.new_backlog.next
            try:
                if not await self._embed_heaviest():
                    await more.wait()
            except TownsfolkError as error:
                logger.warning("World %r: vectors stay pending for now. %s", self._store.id, error)
                await trio.sleep(BACKLOG_RETRY_SECONDS)

    async def _embed_heaviest(self) -> bool:
        cache = self._store.vectors
        texts = await self._store.read(lambda connection: cache.heaviest_waiting(connection, CHUNK))
        if texts:
            vectors = await self.vectors_for(texts, Lane.BACKGROUND)
            await self._store.write(lambda connection: cache.put(connection, vectors))
        return bool(texts)

    async def _index(self, npc: str) -> SearchIndex:
        while True:
            step = self._writer.step
            index = await step.indexes.current(npc, step.roster, step.actors.touched.get(npc))
            # An index that was being built while a save was loaded belongs to the old generation.
            if index is not None and step is self._writer.step:
                awaited = index.awaited(LOOKUPS_IN_A_SEARCH)
                index.attach(self._store.vectors.known(self._store.instant, awaited) | step.vectors)
                return index

    def _owner(self, npc: str, player: str | None, mode: Mode | None) -> tuple[Npc, Mode]:
        step = self._writer.step
        owner = Npc(step.roster.profile(npc), Records(), step.now, step.roster.name)
        member = step.roster.member(player) if player else None
        return owner, mode or (member.memory_mode if member else None) or owner.rules.memory_mode


def _cue(match: Match) -> Cue:
    return Cue(match.document.id, match.score)


def _admitted(matches: Iterator[Match], owner: Npc, player: str | None, mode: Mode) -> Iterator[Match]:
    """In human mode, a line that was said again and again shows once."""
    said = set()
    for match in matches:
        document = match.document
        if not owner.may_tell(document.access, player):
            continue
        if mode == "human" and document.is_line:
            if _has_faded(owner, document) or normalise(document.words) in said:
                continue
            said.add(normalise(document.words))
        yield match


def _has_faded(owner: Npc, document: Document) -> bool:
    """Filler leaves human recall when routine is folded, though the transcript keeps it."""
    tiers = owner.rules.tiers
    is_filler = not document.locked and document.importance < tiers.filler_importance
    return is_filler and owner.now - document.at >= owner.memory.paced(tiers.routine_lasts, document.access)
