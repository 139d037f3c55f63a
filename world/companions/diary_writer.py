"""The worker that has a language model reword each new diary entry. If it fails, the built-in words stand."""

from collections import defaultdict
from functools import partial

from townsfolk.actors.companions.diary_pages import worded
from townsfolk.actors.companions.prose_prompt import TEMPERATURE, Rewriting, rewriting
from townsfolk.actors.model.feed import DiaryOutput
from townsfolk.actors.model.messages import DiaryReworded
from townsfolk.actors.model.state.diary import Passage, passages_of
from townsfolk.actors.safety.care import may_use_model
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import Access
from townsfolk.world.api.companion_models import DiaryWords
from townsfolk.world.api.requests import LARGEST_BATCH
from townsfolk.world.core.snapshot import Snapshot, detached, look
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.store.world_store import WorldStore

PASSAGES_IN_A_CALL = 4
"""Few enough for the model's limit on tokens."""


class DiaryWording:
    def __init__(self, store: WorldStore, writer: Writer, model: LanguageModel) -> None:
        self._store = store
        self._writer = writer
        self._model = model
        self._read_to = writer.step.feed

    async def run(self) -> None:
        """It follows the feed, which tells of each entry."""
        while True:
            more = self._writer.new_outputs.next
            outputs = await self._store.read(
                lambda connection: self._store.outputs_after(connection, self._read_to, LARGEST_BATCH)
            )
            for output in outputs:
                self._read_to = output.seq
                if isinstance(output, DiaryOutput):
                    await self._reword(output.npc or "", output.date)
            if not outputs:
                await more.wait()

    async def _reword(self, npc: str, day: str) -> None:
        generation, calls = await look(self._store, partial(_calls_for, npc, day))
        for keys, asked in calls:
            if rows := await self._model.ask(
                (self._store.id, "diaries"), asked.messages, TEMPERATURE, asked.read
            ):
                words = DiaryWords(words=dict(zip(keys, rows, strict=True)))
                await self._writer.submit_result(partial(take_in, npc=npc, words=words), generation)


async def take_in(step: Step, npc: str, words: DiaryWords) -> None:
    owner = await step.look_at(npc)
    # Words about a player who has been erased meanwhile must not reach the journal.
    if all(owner.records.get(Passage, key) for key in words.words):
        await step.post(npc, DiaryReworded(words.words))
        step.journal("diary_words", words, path=(npc,))


def _calls_for(npc_id: str, day: str, snapshot: Snapshot) -> tuple[int, list[tuple[list[str], Rewriting]]]:
    """One call holds only passages that the same players may read, so that none can colour another's."""
    if snapshot.roster.member(npc_id) is None:
        return snapshot.generation, []
    npc = snapshot.npc(npc_id)
    passages = passages_of(npc, day)
    by_readers: dict[tuple[Access, frozenset[str]], list[tuple[str, str]]] = defaultdict(list)
    for passage, text in zip(passages, worded(npc, passages), strict=True):
        people = frozenset(party.id for party in passage.memory.account.parties if party.type == "player")
        if passage.words is None and all(may_use_model(npc, each, "writing") for each in people):
            by_readers[passage.memory.access, people].append((passage.memory.id, text))
    parts = (
        dict(drafts[start : start + PASSAGES_IN_A_CALL])
        for drafts in by_readers.values()
        for start in range(0, len(drafts), PASSAGES_IN_A_CALL)
    )
    return snapshot.generation, [
        (list(part), replace(rewriting(npc, "diary", list(part.values())), npc=detached(npc)))
        for part in parts
    ]
