"""Doing a journal's inputs again. What slow work found is taken from the record, so no model is needed."""

from collections.abc import Callable, Sequence

from townsfolk.actors.model.messages import Rederive
from townsfolk.memory.base.values import replace
from townsfolk.world.api import requests
from townsfolk.world.api.companion_models import Beginning, DiaryWords, StageSpec, StorySpec, WrittenChapter
from townsfolk.world.api.errors import Conflict, Invalid, NotFound
from townsfolk.world.api.faults import parse
from townsfolk.world.cast import careers, definitions, removal, setup
from townsfolk.world.cast.steps import settle_step
from townsfolk.world.cast.ties import drop_tie, put_ties
from townsfolk.world.companions import arcs, diary_writer, sketches, stories
from townsfolk.world.core.clock import Clock
from townsfolk.world.core.state import Input, Setup
from townsfolk.world.core.step import Slicing, Step
from townsfolk.world.events.delivery import waits_its_turn
from townsfolk.world.events.redoing import redo_event
from townsfolk.world.llm.voice import Voiced, take_in
from townsfolk.world.minds import edits
from townsfolk.world.speech import examples

INPUTS_IN_A_COMMIT = 500


async def replay(
    step: Step, journal: Sequence[Input], until: int, held: set[str], advance: Callable[[int], None]
) -> None:
    """`held` names the outputs that waited for a language model."""
    step.is_held = held.__contains__
    for entry in journal:
        if not _moves_start(step.roster.setup, entry):
            await step.run_until(entry.at, Slicing.COMMITTING, leaving=entry.overtook)
        # Events are left to spread for as long as they can be, since a later line may have overtaken them.
        if entry.type != "event" or waits_its_turn(parse(requests.EventSpec, entry.request)):
            await step.settle(leaving=entry.overtook, slicing=Slicing.COMMITTING)
        try:
            await _redo(step, entry)
        except (Invalid, Conflict, NotFound) as refusal:
            raise Conflict(f"Input {entry.number} ({entry.type}) is refused this time: {refusal}") from None
        step.records.keep()
        if entry.number % INPUTS_IN_A_COMMIT == 0:
            await step.commit()
        advance(1)
    await step.settle(slicing=Slicing.COMMITTING)
    await step.run_until(until, Slicing.COMMITTING)
    step.clock = Clock(step.now, 0)


def _moves_start(before: Setup, entry: Input) -> bool:
    if entry.type != "world":
        return False
    return setup.changed(before, parse(requests.WorldSpec, entry.request)).start != before.start


async def _redo(step: Step, entry: Input) -> None:
    sent = entry.request
    match entry.type, entry.path:
        case "event", _:
            await redo_event(step, entry)
        case "clock" | "advance", _:
            # The next input says how far the clock really got.
            _copy(step, entry)
        case "world", _:
            await setup.configure(step, parse(requests.WorldSpec, sent))
        case "npcs", _:
            await definitions.put_npcs(step, parse(requests.NpcBatch, sent))
        case "ties", _:
            await put_ties(step, parse(requests.TieBatch, sent))
        case "drop_tie", (npc, to):
            await drop_tie(step, npc, to)
        case "player", (who,):
            await definitions.put_member(step, who, parse(requests.PlayerSpec, sent))
        case "entity", (who,):
            await definitions.put_member(step, who, parse(requests.EntitySpec, sent))
        case "bond", (npc, who):
            await definitions.set_bond(step, npc, who, parse(requests.BondSpec, sent))
        case "step", (npc, name):
            await settle_step(step, npc, name, parse(requests.StepAnswer, sent))
        case "template", (template,):
            await careers.put_template(step, template, parse(requests.PutNpc, sent))
        case "drop_template", (template,):
            await careers.drop_template(step, template)
        case "rename", (npc,):
            await careers.change(step, npc, parse(requests.Rename, sent))
        case "drop_npc", (npc,):
            await removal.remove(step, npc)
        case "retire", (npc,):
            await careers.retire(step, npc)
        case "revive", (npc,):
            await careers.revive(step, npc)
        case "edit", (npc, memory):
            await edits.edit_memory(step, npc, memory, parse(requests.MemoryEdit, sent))
        case "forget", (npc, memory):
            await edits.forget_memory(step, npc, memory)
        case "fact", (npc, about, key):
            await edits.set_fact(step, npc, about, key, parse(requests.FactSpec, sent))
        case "lore", (lore,):
            await edits.put_lore(step, lore, parse(requests.LoreSpec, sent))
        case "drop_lore", (lore,):
            await edits.drop_lore(step, lore)
        case "examples", _:
            await examples.put_examples(step, parse(requests.ExampleBatch, sent))
        case "drop_example", (example,):
            await examples.drop_example(step, example)
        case "rederive", (npc,):
            await step.instruct(npc, Rederive(entry.lines))
            _copy(step, entry)
        case "voiced", _:
            await take_in(step, parse(Voiced, sent))
        case "stage", (npc, player, arc):
            await arcs.set_stage(step, npc, player, arc, parse(StageSpec, sent))
        case "begin", (npc, player):
            await sketches.begin(step, npc, player, parse(Beginning, sent))
        case "story", (npc,):
            await stories.start(step, npc, parse(StorySpec, sent))
        case "chapter", (npc, story, player):
            await stories.add_chapter(step, npc, story, player, parse(WrittenChapter, sent))
        case "drop_story", (npc, story):
            await stories.drop(step, npc, story)
        case "diary_words", (npc,):
            await diary_writer.take_in(step, npc, parse(DiaryWords, sent))
        case _:
            raise Invalid("This version knows no such input. Upgrade Townsfolk.")


def _copy(step: Step, entry: Input) -> None:
    step.inputs += 1
    step.records.put(replace(entry, number=step.inputs))
