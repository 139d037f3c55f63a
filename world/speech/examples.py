"""Adding and removing a world's own examples of speech."""

from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.words import normalise
from townsfolk.world.api.answers import ExamplesTaught, ExampleView
from townsfolk.world.api.errors import Conflict, Fault, NotFound
from townsfolk.world.api.requests import MOST_EXAMPLES, ExampleBatch, Write
from townsfolk.world.core.step import Step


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
        step.put_examples(changed)
        step.journal("examples", batch)
    added = len(given.keys() - known.keys())
    return ExamplesTaught(added=added, changed=len(changed) - added, same=len(given) - len(changed))


async def drop_example(step: Step, example_id: str) -> None:
    if (example := step.records.get(Example, example_id)) is None:
        raise NotFound(f"There is no example {example_id!r}. `GET /examples` lists their ids.")
    step.put_examples((), drop=[example])
    step.journal("drop_example", Write(), path=(example_id,))
