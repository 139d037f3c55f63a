"""A world's own examples of speech, and trying lines against them."""

from collections.abc import Callable

from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.actors.dialogue.understanding.reader import Concern
from townsfolk.actors.model.state.tie import Tie
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.words import normalise
from townsfolk.world.api import answers, requests
from townsfolk.world.api.answers import ExamplesTaught, ExampleView
from townsfolk.world.api.errors import Conflict, Fault, NotFound
from townsfolk.world.api.requests import MOST_EXAMPLES, ExampleBatch, Write
from townsfolk.world.core.givens import change_examples
from townsfolk.world.core.lookups import world_page
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.search.lens import Lens
from townsfolk.world.speech.reading import Utterance, WorldReader, people_of, subjects_of
from townsfolk.world.store.world_store import WorldStore


def example_view(example: Example) -> ExampleView:
    return ExampleView(id=example.id, text=example.text, labels=example.labels)


async def put_examples(step: Step, batch: ExampleBatch) -> ExamplesTaught:
    """An example is known by its text, so sending that again changes its labels."""
    known = {each.id: each for each in step.roster.examples}
    made = (
        Example("x-" + fingerprint(normalise(each.text)), each.text, each.labels) for each in batch.examples
    )
    given = {each.id: each for each in made}
    if len(known | given) > MOST_EXAMPLES:
        cause = f"A world takes {MOST_EXAMPLES} examples, and has {len(known)}. Delete some first."
        raise Conflict([Fault(("examples",), cause)])
    changed = [each for each in given.values() if each != known.get(each.id)]
    if changed:
        change_examples(step, changed)
        step.journal("examples", batch)
    added = len(given.keys() - known.keys())
    return ExamplesTaught(added=added, changed=len(changed) - added, same=len(given) - len(changed))


async def drop_example(step: Step, example_id: str) -> None:
    if (example := step.records.get(Example, example_id)) is None:
        raise NotFound(f"There is no example {example_id!r}. `GET /examples` lists their ids.")
    change_examples(step, (), drop=[example])
    step.journal("drop_example", Write(), path=(example_id,))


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
        return await world_page(self._store, Example, paging, example_view)

    async def put_examples(self, batch: requests.ExampleBatch) -> answers.ExamplesTaught:
        return await self._writer.submit(lambda step: put_examples(step, batch), batch.generation)

    async def drop_example(self, example: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: drop_example(step, example), request.generation)
