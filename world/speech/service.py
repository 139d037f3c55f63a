"""A world's reading of speech, as its callers see it."""

from collections.abc import Callable

from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.actors.dialogue.understanding.reader import Concern
from townsfolk.actors.model.state.tie import Tie
from townsfolk.world.api import answers, requests
from townsfolk.world.core.lookups import page_of
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.writer import Writer
from townsfolk.world.search.lens import Lens
from townsfolk.world.speech import examples
from townsfolk.world.speech.concerns import people_of, subjects_of
from townsfolk.world.speech.reading import Utterance, WorldReader
from townsfolk.world.store.rows import WORLD
from townsfolk.world.store.world_store import WorldStore


class SpeechService:
    def __init__(
        self, store: WorldStore, writer: Writer, reader: WorldReader, lens: Callable[[], Lens]
    ) -> None:
        self._store = store
        self._writer = writer
        self._reader = reader
        self._lens = lens

    async def read(self, request: requests.TextsInWorld) -> answers.Readings:
        def concerns_of(snapshot: Snapshot) -> list[Concern]:
            if request.npc is None:
                return []
            npc = snapshot.npc(request.npc)
            return subjects_of(npc.profile) + people_of(snapshot.roster, npc.records.every(Tie))

        concerns = await look(self._store, concerns_of)
        lines = [Utterance(text, concerns) for text in request.texts]
        read = await self._reader.read(self._lens(), self._writer.step.roster.examples, lines)
        return answers.Readings(items=tuple(read.readings))

    async def examples(self, paging: requests.Paging) -> answers.Page[answers.ExampleView]:
        return await look(
            self._store, lambda snapshot: page_of(snapshot, WORLD, Example, paging, examples.example_view)
        )

    async def put_examples(self, batch: requests.ExampleBatch) -> answers.ExamplesTaught:
        return await self._writer.submit(lambda step: examples.put_examples(step, batch), batch.generation)

    async def drop_example(self, example: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: examples.drop_example(step, example), request.generation)
