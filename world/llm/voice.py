"""Handing replies to the language model, and taking its words back in as an input.

A reply is stored with its built-in words before the model is asked. It reaches the feed once, when the
model has answered or failed; after a restart or a load, it is asked again.
"""

import logging
from collections.abc import Callable, Collection
from functools import partial

import trio

from townsfolk.actors.dialogue.prompts.budget import BudgetTooSmall
from townsfolk.actors.dialogue.prompts.reply_prompt import Prompt, lines_from, prompt_for, temperature_for
from townsfolk.actors.dialogue.understanding.chances import Classifier
from townsfolk.actors.dialogue.understanding.danger import sounds_romantic
from townsfolk.actors.model.feed import MessageOutput, ReplyOutput
from townsfolk.actors.model.messages import Reworded
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import own_sentences
from townsfolk.actors.model.views import SpokenLine
from townsfolk.actors.safety.care import may_use_model
from townsfolk.actors.safety.taboos import Taboos, taboos_toward
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.units import Model
from townsfolk.memory.base.values import replace
from townsfolk.world.api.answers import EventResult, EventResults
from townsfolk.world.api.errors import Broken, NotFound, Unavailable
from townsfolk.world.core.signals import Signal
from townsfolk.world.core.snapshot import Snapshot, detached, look
from townsfolk.world.core.state import Member, Unvoiced, event_input
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import RETRY_SECONDS, Writer
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.search.lens import Lens
from townsfolk.world.store.world_store import WorldStore

_CAST = Query(tags=("npc", "entity"))
"""Not players: one who took a common word for a name would have everybody's replies refused."""

logger = logging.getLogger(__name__)


class Voiced(Model):
    """How the journal records a language model's words."""

    reply: str
    lines: tuple[SpokenLine, ...] | None


class Voicing:
    def __init__(
        self, store: WorldStore, writer: Writer, model: LanguageModel | None, lens: Callable[[], Lens]
    ) -> None:
        self._lens = lens
        self._store = store
        self._writer = writer
        self._model = model
        self._under_way: set[tuple[int, str]] = set()
        self._finished = Signal()

    async def run(self) -> None:
        self._under_way.clear()
        async with trio.open_nursery() as nursery:
            while True:
                more = self._writer.new_jobs.next
                try:
                    generation, waiting = await look(self._store, self._waiting)
                except Unavailable:
                    await trio.sleep(RETRY_SECONDS)
                    continue
                for each in waiting:
                    if (generation, each.output.id) not in self._under_way:
                        self._under_way.add((generation, each.output.id))
                        nursery.start_soon(self._voice, generation, each)
                await more.wait()

    async def settled(self, replies: Collection[str] | None = None) -> None:
        """Returns when these have their final words, which the model's deadline bounds.

        Without any named, it waits for all that a timer has brought so far.
        """
        while self._model:
            finished = self._finished.next
            waiting = {each.output.id: each.output for each in (await look(self._store, self._waiting))[1]}
            if replies is None:
                replies = [
                    key for key, output in waiting.items() if isinstance(output, MessageOutput) or output.due
                ]
            if self._writer.failure or waiting.keys().isdisjoint(replies):
                return
            await finished.wait()

    async def worded(self, answer: EventResults) -> EventResults:
        """With the final words of the replies that were spoken at once."""
        spoken = {
            result.id: result.reply.id for result in answer.results if result.reply and result.reply.lines
        }
        if self._model is None or not spoken:
            return answer
        await self.settled(set(spoken.values()))

        def final(snapshot: Snapshot, result: EventResult) -> EventResult:
            entry = event_input(snapshot.records, result.id) if result.id in spoken else None
            return result.model_copy(update={"reply": entry.reply}) if entry else result

        results = await look(
            self._store, lambda snapshot: tuple(final(snapshot, each) for each in answer.results)
        )
        return answer.model_copy(update={"results": results})

    def _waiting(self, snapshot: Snapshot) -> tuple[int, list[Unvoiced]]:
        return snapshot.generation, snapshot.records.find(Unvoiced)

    async def _voice(self, generation: int, unvoiced: Unvoiced) -> None:
        try:
            lines = await self._words(self._model, unvoiced) if self._model else None
        except Exception as error:
            logger.exception("World %r: a reply could not be put to the model", self._store.id)
            assert self._model
            self._model.fail(
                f"The prompt failed with {type(error).__name__}; the server's log has the details."
            )
            lines = None
        try:
            await self._submit(generation, unvoiced, lines)
        except Broken:
            await self._submit(generation, unvoiced, None)
        self._under_way.discard((generation, unvoiced.output.id))
        self._finished.fire()

    async def _submit(self, generation: int, held: Unvoiced, lines: tuple[SpokenLine, ...] | None) -> None:
        work = partial(_hand_in, unvoiced=held, voiced=Voiced(reply=held.output.id, lines=lines))
        await self._writer.submit_result(work, generation, on_delay=self._finished.fire)

    async def _words(self, model: LanguageModel, unvoiced: Unvoiced) -> tuple[SpokenLine, ...] | None:
        output, direction = unvoiced.output, unvoiced.direction

        def prepare(snapshot: Snapshot) -> tuple[Npc, Prompt, Taboos]:
            npc = snapshot.npc(output.npc or "")
            cast = [member.name for member in snapshot.records.find(Member, _CAST)]
            prompt = prompt_for(npc, output, direction, cast, model.room)
            return detached(npc), prompt, taboos_toward(npc, output.player)

        try:
            npc, prompt, taboos = await look(self._store, prepare)
        except BudgetTooSmall as error:
            model.fail(f"The rule brief.budget is too small. {error}")
            return None
        except NotFound:
            return None
        caller, temperature = (self._store.id, npc.id), temperature_for(output, direction)
        lines = await model.ask(
            caller,
            prompt.messages,
            temperature,
            lambda text: lines_from(npc, text, output, taboos, prompt.grounds),
        )
        if lines and "romance" in taboos.matters and await self._sound_romantic(lines):
            model.refuse("it sounds romantic, and the player is a minor.")
            return None
        return lines

    async def _sound_romantic(self, lines: tuple[SpokenLine, ...]) -> bool:
        """By meaning, for what no pattern names."""
        embedding = self._lens().embedding
        sentences = [sentence for line in lines for sentence in own_sentences(line.text)]
        model = embedding.reader
        senses = await embedding.sense(sentences, model)
        return any(sounds_romantic(Classifier(model).chances(each, senses[each])) for each in sentences)


async def _hand_in(step: Step, unvoiced: Unvoiced, voiced: Voiced) -> None:
    """A player may have been marked as a minor, or told of danger, while the model was at work."""
    output = unvoiced.output
    if voiced.lines and not may_use_model(await step.look_at(output.npc or ""), output.player):
        voiced = Voiced(reply=voiced.reply, lines=None)
    await take_in(step, voiced)


async def take_in(step: Step, voiced: Voiced) -> None:
    # In a replay, the NPC may not yet have got to the event that made it speak.
    await step.drain()
    if (unvoiced := step.records.get(Unvoiced, voiced.reply)) is None:
        return
    output = unvoiced.output
    npc = await step.look_at(output.npc or "") if voiced.lines else None
    if (
        npc
        and voiced.lines
        and taboos_toward(npc, output.player).allow(*(each.text for each in voiced.lines))
    ):
        words = {"lines": voiced.lines, "voice": "model"}
        output = output.model_copy(update=words)
        await step.post(
            npc.id, Reworded(unvoiced.direction.line, npc.teller.joined(line.text for line in voiced.lines))
        )
        entry = event_input(step.records, output.in_reply_to) if isinstance(output, ReplyOutput) else None
        if entry and entry.reply and entry.reply.lines:
            step.records.put(replace(entry, reply=entry.reply.model_copy(update=words)))
    step.records.drop(unvoiced)
    step.announce(output)
    step.journal("voiced", voiced)
