"""The slow part of reading speech: the embedder's work, and then the reader's, away from the step."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import trio

from townsfolk.actors.dialogue.understanding.chances import Classifier, Sense
from townsfolk.actors.dialogue.understanding.lessons import Example, Lessons
from townsfolk.actors.dialogue.understanding.purport import crux_of
from townsfolk.actors.dialogue.understanding.reader import Concern, Reader, forms_of
from townsfolk.actors.dialogue.understanding.resemblance import Resemblance, examples_in
from townsfolk.actors.model.conditions import Likes
from townsfolk.actors.model.npc import Profile
from townsfolk.actors.model.reading import SOMEONE, Reading, Subject
from townsfolk.actors.model.state.tie import Tie
from townsfolk.actors.perception.focus import ways_to_call
from townsfolk.memory.search.embedder import Vector
from townsfolk.world.core.roster import Roster
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.shared_embedder import Embedding

RESEMBLANCES_KEPT = 256
PRONOUNS = ("he", "he's", "him", "she", "she's", "her", "他", "她")


class Utterance(NamedTuple):
    text: str
    concerns: Sequence[Concern] = ()
    likes: Sequence[Likes] = ()
    """Each hearer's."""
    wants_reply: bool = False


class Read(NamedTuple):
    readings: list[Reading]
    vectors: dict[str, Vector]
    """Of the lines, the concerns and whatever else was asked for."""


class WorldReader:
    """One world's, with its own examples."""

    def __init__(self) -> None:
        self._taught: tuple[str, tuple[Example, ...]] | None = None
        self._lessons: Lessons | None = None
        self._learning = trio.Lock()
        self._resemblances: dict[tuple[str, int, Likes], Resemblance] = {}

    async def read(
        self,
        lens: Lens,
        examples: tuple[Example, ...],
        lines: Sequence[Utterance],
        also: Collection[str] = (),
    ) -> Read:
        model, texts = lens.embedding.reader, {line.text for line in lines}
        forms = {form for text in texts for form in forms_of(text)}
        forms |= {crux_of(line.text) for line in lines if line.wants_reply}
        wanted = {
            *also,
            *(each.text for line in lines for each in line.concerns if each.least_likeness is not None),
        }
        if model:
            senses = await lens.embedding.sense(forms, model)
            vectors = await lens.vectors_for(wanted - forms) | {text: senses[text].vector for text in forms}
        else:
            vectors = await lens.vectors_for(wanted | forms)
            senses = {text: Sense(vectors[text]) for text in forms}
        classifier = Classifier(model, await self._lessons_from(lens, examples))
        reader = Reader(classifier, await lens.embedding.likeness(), senses, vectors)
        likes = {each: await self._resemblance(lens, each) for line in lines for each in line.likes}

        def read(line: Utterance) -> Reading:
            own = [likes[each] for each in line.likes]
            return reader.read(line.text, line.concerns, own, by_its_crux=line.wants_reply)

        readings = await trio.to_thread.run_sync(lambda: list(map(read, lines)))
        return Read(readings, {text: vectors[text] for text in wanted | texts})

    async def _resemblance(self, lens: Lens, likes: Likes) -> Resemblance:
        embedding = lens.embedding
        key = (embedding.name, id(embedding.reader), likes)
        if (found := self._resemblances.pop(key, None)) is None:
            senses = await embedding.sense(examples_in(likes), embedding.reader)
            found = await trio.to_thread.run_sync(Resemblance, likes, senses, await embedding.likeness())
        if len(self._resemblances) >= RESEMBLANCES_KEPT:
            del self._resemblances[next(iter(self._resemblances))]
        self._resemblances[key] = found
        return found

    async def _lessons_from(self, lens: Lens, examples: tuple[Example, ...]) -> Lessons | None:
        if not examples:
            return None
        async with self._learning:
            if self._taught != (lens.embedding.name, examples):
                vectors = await lens.vectors_for([each.text for each in examples])
                self._lessons = await trio.to_thread.run_sync(Lessons, examples, vectors)
                self._taught = (lens.embedding.name, examples)
            return self._lessons


async def read_alone(embedding: Embedding, texts: Sequence[str]) -> list[Reading]:
    """With no world, and so with no hearer."""
    model = embedding.reader
    senses = await embedding.sense({form for text in texts for form in forms_of(text)}, model)
    reader = Reader(Classifier(model), await embedding.likeness(), senses, {})
    return await trio.to_thread.run_sync(lambda: [reader.read(text) for text in texts])


def subjects_of(hearer: Profile) -> list[Concern]:
    intent, rules = hearer.spec.intent, hearer.rules.talk
    kinds: dict[str, Subject] = dict.fromkeys(intent.possible_wants, "want")
    for fear in intent.fears:
        kinds[fear] = "fear"
    return [
        Concern(each, each, kinds.get(each), rules.touch_meaning, rules.touch_words)
        for each in hearer.spec.subjects
    ]


def people_of(roster: Roster, ties: Iterable[Tie]) -> list[Concern]:
    """NPCs only: a player's id must not be recorded with another player's line."""
    tied = [(party, tie) for tie in ties if (party := roster.party(tie.to)) and party.type == "npc"]
    names = (
        (party.id, name)
        for party, tie in tied
        for name in (party.name, *(ways_to_call(tie.label) if tie.label else ()))
    )
    pronouns = ((SOMEONE, each) for each in PRONOUNS if tied)
    return [Concern(key, name, "person") for key, name in (*names, *pronouns)]
