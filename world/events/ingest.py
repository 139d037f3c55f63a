"""An event's way in: check, read the speech, wait for the writer, and post to those who perceived it."""

from dataclasses import dataclass, field
from functools import partial
from heapq import nlargest

import numpy as np
import trio

from townsfolk.actors.dialogue.answering.inquiry import wants_knowledge
from townsfolk.actors.dialogue.understanding.reader import completed
from townsfolk.actors.model.messages import Ask, Event
from townsfolk.actors.model.patterns.cues import gravity_of_report
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.runtime.rehearsal import rehearse
from townsfolk.actors.safety.care import may_use_model
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import SPEECH
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.question import unframed
from townsfolk.memory.search.ranking import Meaning
from townsfolk.world.api.answers import EventResult, EventResults, FieldProblem
from townsfolk.world.api.authoring_models import BestAnswer, Rehearsal
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.api.requests import EventBatch, EventSpec, id_of
from townsfolk.world.api.settings import Settings
from townsfolk.world.core.clock import Clock
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.core.state import event_input
from townsfolk.world.core.step import Slicing, Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.events.admission import EVERYONE, Admitted, admit, admit_in_strides
from townsfolk.world.events.delivery import CROWD, Asking, deliver
from townsfolk.world.events.hearers import asking_of, nearest_hearers
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.llm.line_reader import read_by_model
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.recall import Recaller
from townsfolk.world.speech.answers import Answers, Asked
from townsfolk.world.speech.reading import Utterance, WorldReader, people_of, subjects_of

LISTENERS_READ_FOR = 20
"""Hearers whose concerns a line is compared with by meaning. For the rest of a crowd, words decide."""
MOST_READINGS = 3
"""Of one request. Each switch of embedders while it waits costs another."""


@dataclass
class _Prepared:
    """What slow work found out before the request reached the writer."""

    answers: Answers
    readings: dict[str, Reading] = field(default_factory=dict)
    vectors: dict[str, Vector] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)
    """Of the lines that ask for a reply."""
    lens: Lens | None = None


def _needs_model(spec: EventSpec) -> bool:
    return spec.kind == SPEECH and spec.reading is None


def _wants_answer(spec: EventSpec) -> bool:
    return spec.kind == SPEECH and spec.reply


def _is_urgent(batch: EventBatch) -> bool:
    """One line that a player waits to have answered, now and among a few."""
    if len(batch.events) != 1 or not _wants_answer(line := batch.events[0]):
        return False
    return line.at is None and line.audience != EVERYONE and len(line.witnesses) <= CROWD


def _minding(line: Admitted) -> tuple[str, ...]:
    """The hearers who may take what it says of people to heart."""
    return line.perceivers[:LISTENERS_READ_FOR] if line.spec.reply else (id_of(line.spec.target) or "",)


class Ingest:
    def __init__(
        self,
        writer: Writer,
        recaller: Recaller,
        reader: WorldReader,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self._reader = reader
        self._model = model
        self._writer = writer
        self._recaller = recaller
        self._settings = settings

    async def send(self, batch: EventBatch) -> EventResults:
        self._writer.check_generation(batch.generation)
        is_slow = any(_wants_answer(spec) or _needs_model(spec) for spec in batch.events)
        # Speech that is still being read when a save is loaded belongs to the future that was left.
        generation = self._writer.step.generation if is_slow else batch.generation
        for _ in range(MOST_READINGS):
            step = self._writer.step
            admitted = admit(step.roster, step.progress, batch) if is_slow else []
            new = [each for each in admitted if each.event]
            apply, is_urgent = partial(self._apply, batch, await self._prepare(new)), _is_urgent(batch)
            if results := await self._writer.submit(apply, generation, len(batch.events), urgent=is_urgent):
                return results
        raise Unavailable(
            f"The world or its embedder changed each of the {MOST_READINGS} times that this speech was read. "
            "No event was applied. Send the request again."
        )

    async def rehearse(self, line: EventSpec) -> Rehearsal:
        """It goes the way of a line as far as the NPC's decision, and changes nothing."""
        batch, step = EventBatch(events=(line,)), self._writer.step
        prepared = await self._prepare(admit(step.roster, step.progress, batch))

        async def try_it(step: Step) -> Rehearsal:
            (admitted,) = await admit_in_strides(step, batch, prepared.readings)
            assert admitted.event, "its id is new"
            reading, npc = prepared.readings[line.id], id_of(line.target) or ""
            event, owner = replace(admitted.event, reading=reading), await step.look_at(npc)
            ask = await self._search(event, prepared, npc)
            found = ask.answer
            best = (
                BestAnswer(origin=found.origin, text=found.words, score=round(found.score, 2))
                if found
                else None
            )
            return Rehearsal(
                reading=reading,
                best_answer=best,
                reply=rehearse(owner, step.copy_of(npc), step.roster.cast, event, ask),
            )

        return await self._writer.submit(try_it, None)

    async def _prepare(self, admitted: list[Admitted]) -> _Prepared:
        lines = [each for each in admitted if _needs_model(each.spec)]
        prepared = _Prepared(Answers(self._writer, self._recaller))
        asked = {each.spec.id: await self._asked(each) for each in admitted}
        if lines:
            prepared = await self._read(prepared.answers, lines, self._needed_by_replies(admitted, asked))
        if self._model:
            asking = await look(self._writer.step.store, partial(_fit_for_a_model, lines, prepared.readings))
            await _read_again(self._model, asking, prepared.readings)
        said: dict[str | None, list[Admitted]] = {}
        for npc, player, by_meaning in dict.fromkeys(
            (npc, id_of(each.spec.actor), _needs_model(each.spec))
            for each in admitted
            for npc in asked[each.spec.id]
        ):
            texts = (each.spec.text or "" for each in admitted if npc in asked[each.spec.id])
            await self._recaller.prepare(npc, self._recaller.talk(player, " ".join(texts)), embed=by_meaning)
        for line in admitted:
            assert line.event
            account, reading = line.event.account, prepared.readings.get(line.spec.id)
            earlier = said.setdefault(account.who, [])
            if prepared.lens and reading and wants_knowledge(reading):
                for npc in asked[line.spec.id]:
                    question = Asked(npc, account, reading.move, prepared.meanings[line.spec.id])
                    heard = (each.spec.text or "" for each in earlier if npc in each.perceivers)
                    await prepared.answers.prepare(prepared.lens, question, heard)
            if account.kind == SPEECH:
                earlier.append(line)
        return prepared

    async def _asked(self, line: Admitted) -> tuple[str, ...]:
        """Those who may have to answer it."""
        if not (line.event and _wants_answer(line.spec)):
            return ()
        target = line.event.account.whom
        return (
            (target,)
            if target
            else tuple(await nearest_hearers(self._writer.step, line.event, line.perceivers))
        )

    async def _read(self, answers: Answers, lines: list[Admitted], other_texts: list[str]) -> _Prepared:
        lens, step = self._recaller.lens(), self._writer.step
        queries = {line.spec.id: unframed(line.spec.text or "") for line in lines if line.spec.reply}
        hearers = {npc for line in lines for npc in line.perceivers[:LISTENERS_READ_FOR]}
        spoken_to = {npc for line in lines for npc in _minding(line)}
        people = {
            npc: people_of(step.roster, step.ties_of(npc))
            for npc in filter(step.roster.is_living_npc, spoken_to)
        }
        subjects = {npc: subjects_of(step.roster.profile(npc)) for npc in hearers}
        likes = {npc: step.roster.profile(npc).likes for npc in hearers}

        def utterance(line: Admitted) -> Utterance:
            listeners = line.perceivers[:LISTENERS_READ_FOR]
            concerns = [each for npc in listeners for each in subjects[npc]]
            minding = _minding(line)
            concerns += dict.fromkeys(each for npc in minding for each in people.get(npc, []))
            if len(minding) > 1:
                concerns += people_of(
                    step.roster, [Tie(npc, 0) for npc in minding if npc != id_of(line.spec.target)]
                )
            own = [likes[npc] for npc in listeners if likes[npc]]
            return Utterance(line.spec.text or "", concerns, own, line.spec.reply)

        also = [*queries.values(), *other_texts]
        readings, vectors = await self._reader.read(
            lens, step.roster.examples, list(map(utterance, lines)), also
        )
        scales = await lens.embedding.scales()
        asked = vectors | await lens.embedding.as_questions(queries.values())
        return _Prepared(
            answers,
            {line.spec.id: reading for line, reading in zip(lines, readings, strict=True)},
            vectors,
            {event: Meaning(asked[query][np.newaxis], scales.of(query)) for event, query in queries.items()},
            lens,
        )

    def _needed_by_replies(self, admitted: list[Admitted], asked: dict[str, tuple[str, ...]]) -> list[str]:
        """The request's own earlier events, so that a reply finds them as if they had been sent before."""
        earlier: dict[str, dict[str, float]] = {}
        for each in reversed(admitted):
            assert each.event
            if not _needs_model(each.spec) and (weight := self._likely_weight(each.event)):
                for npc in earlier.keys() & each.perceivers:
                    earlier[npc][each.event.gist] = max(weight, earlier[npc].get(each.event.gist, 0.0))
            if each.spec.reply and _needs_model(each.spec):
                earlier |= {npc: earlier.get(npc, {}) for npc in asked[each.spec.id]}
        limit = self._settings.recall_embeds
        return [
            text for weights in earlier.values() for text in nlargest(limit, weights, key=weights.__getitem__)
        ]

    def _likely_weight(self, event: Event) -> float:
        """Nobody has scored it yet. 0 for what cannot be more than routine."""
        rules, account = self._writer.step.roster.rules, event.account
        kind = rules.kinds[account.kind]
        weight = max(kind.gravity(event.intensity), gravity_of_report(account.text or ""))
        return weight if account.text or account.object or weight >= rules.tiers.filler_importance else 0.0

    async def _apply(self, batch: EventBatch, prepared: _Prepared, step: Step) -> EventResults | None:
        """None if its speech must be read again: with another embedder, or for a line that now counts."""
        if prepared.lens and not prepared.lens.is_current:
            return None
        admitted = await admit_in_strides(step, batch, prepared.readings)
        if any(
            each.event and _needs_model(each.spec) and each.spec.id not in prepared.readings
            for each in admitted
        ):
            return None
        results, is_urgent = [], _is_urgent(batch)
        first = next((each for each in admitted if each.event), None)
        for each in admitted:
            if each.faults:
                errors = tuple(map(FieldProblem.of, each.faults))
                results.append(EventResult(id=each.spec.id, status="rejected", errors=errors))
                continue
            if each.event is None:
                stored = event_input(step.records, each.spec.id)
                reply, aside = (stored.reply, stored.aside_said) if stored else (None, None)
                results.append(EventResult(id=each.spec.id, status="duplicate", reply=reply, aside=aside))
                continue
            if each.event.at > step.now:
                # Once an event of the request is in, a commit would break "all or none".
                await step.run_until(each.event.at, Slicing.COMMITTING if each is first else Slicing.NONE)
                step.clock = Clock(step.now, 0)
            if each is first:
                step.harvest.vectors |= prepared.vectors
            results.append(await self._deliver(step, each, each.event, prepared, is_urgent))
            await step.pace.rest()
        return EventResults(now=step.roster.calendar.iso(step.now), results=tuple(results))

    async def _deliver(
        self, step: Step, admitted: Admitted, event: Event, prepared: _Prepared, is_urgent: bool
    ) -> EventResult:
        spec = admitted.spec
        if spec.kind == SPEECH:
            reading = completed(spec.reading, spec.text or "") if spec.reading else prepared.readings[spec.id]
            event = replace(event, reading=reading)

        async def find(line: Event, hearers: tuple[str, ...]) -> Asking | None:
            return await asking_of(step, line, hearers, partial(self._search, line, prepared))

        return await deliver(step, admitted, event, find, first=is_urgent)

    async def _search(self, event: Event, prepared: _Prepared, npc: str) -> Ask:
        account, reading, meaning = event.account, event.reading, prepared.meanings.get(event.id)
        cues = await self._recaller.cues(npc, account.who or "", account.text or "", meaning)
        if reading is None or not wants_knowledge(reading):
            return Ask(cues)
        return Ask(cues, await prepared.answers.find(Asked(npc, account, reading.move, meaning)))


def _fit_for_a_model(
    lines: list[Admitted], readings: dict[str, Reading], snapshot: Snapshot
) -> list[EventSpec]:
    """The lines that ask for a reply. Care waits for no model."""
    return [
        spec
        for spec in (line.spec for line in lines)
        if spec.reply
        and not readings[spec.id].is_alarming
        and may_use_model(snapshot.npc(id_of(spec.target) or ""), id_of(spec.actor) or "")
    ]


async def _read_again(model: LanguageModel, lines: list[EventSpec], readings: dict[str, Reading]) -> None:
    async def read_one(line: EventSpec) -> None:
        readings[line.id] = await read_by_model(model, id_of(line.target), line.text or "", readings[line.id])

    async with trio.open_nursery() as nursery:
        for line in lines:
            nursery.start_soon(read_one, line)
