"""Changes to what is given to a world's NPCs rather than lived: its setup, lore and examples."""

from collections.abc import Iterable

from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.memory.model.lore import Lore
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import Setup
from townsfolk.world.core.step import Step


async def put_given(step: Step, put: Iterable[Setup | Lore] = (), drop: Iterable[Lore] = ()) -> None:
    """Every NPC's profile is made from these."""
    await step.drain()
    for lore in drop:
        step.records.drop(lore)
    for record in put:
        step.records.put(record)
        if isinstance(record, Lore):
            step.harvest.await_vector(record.text)
        else:
            step.indexes.forget_all()
    step.roster = Roster(step.records)
    step.indexes.note_new_lore()


def change_examples(step: Step, put: Iterable[Example], drop: Iterable[Example] = ()) -> None:
    for example in drop:
        step.records.drop(example)
    for example in put:
        step.records.put(example)
        step.harvest.await_vector(example.text)
    step.roster.forget_examples()
