"""Suites measured by what the NPC says: things told and then asked, and subjects known by examples."""

from collections.abc import Callable, Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from townsfolk.actors.model.conditions import When
from townsfolk.actors.model.definition import DesignedLine, Voice
from townsfolk.actors.model.fields import Id, Language, Name, Text
from townsfolk.actors.model.views import Reply
from townsfolk.memory.base.units import Model
from townsfolk.memory.base.words import is_chinese
from townsfolk.world import Town, World
from townsfolk.world.api.requests import Advance, PutNpc, Talk, WorldSpec

NPC = "npc"
START = "2026-03-02T09:00:00"
LONGEST_REPLY: dict[Language, int] = {"en": 260, "zh": 90}
"""Characters within which a reply must hold the answer, or reciting everything would be right."""

Progress = Callable[[int], None]


class Telling(Model):
    id: str | int | None = None
    lines: Annotated[tuple[Text, ...], Field(min_length=1)]
    question: Text
    answer: Annotated[Text, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


class LineOnATopic(Model):
    text: Text
    topic: Id | None = None


class Subjects(Model):
    id: str | int | None = None
    language: Language = "en"
    topics: Annotated[dict[Id, Annotated[tuple[Name, ...], Field(min_length=1)]], Field(min_length=1)]
    lines: Annotated[tuple[LineOnATopic, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _knows_its_topics(self) -> Self:
        if unknown := {line.topic for line in self.lines if line.topic} - self.topics.keys():
            raise ValueError(f"A line has the topic {min(unknown)!r}, which is not in `topics`. Add it.")
        return self


class Share(Model):
    count: int
    of: int
    share: float


class Said(Model):
    line: str
    wanted: str | None
    reply: str


class TalkReport(Model):
    suite: str
    figures: dict[str, Share]
    misses: tuple[Said, ...]


async def evaluate_tellings(
    town: Town, name: str, tellings: Sequence[Telling], advance: Progress
) -> TalkReport:
    results: dict[str, list[bool]] = {}
    misses = []
    for telling in tellings:
        language: Language = "zh" if is_chinese(telling.question) else "en"
        world = await _world_with(town, language, PutNpc(name="Listener"))
        for number, text in enumerate(telling.lines):
            await world.talk(NPC, Talk(id=f"told-{number}", player="player", text=text))
        await world.advance(Advance.model_validate({"by": "1d"}))
        said = _words(await world.talk(NPC, Talk(id="asked", player="player", text=telling.question)))
        is_right = telling.answer.casefold() in said.casefold() and len(said) <= LONGEST_REPLY[language]
        results.setdefault(f"right ({language})", []).append(is_right)
        misses += [] if is_right else [Said(line=telling.question, wanted=telling.answer, reply=said)]
        advance(1)
    return _report(name, results, misses)


async def evaluate_subjects(town: Town, name: str, sets: Sequence[Subjects], advance: Progress) -> TalkReport:
    results: dict[str, list[bool]] = {}
    misses = []
    for subjects in sets:
        lines = (
            DesignedLine(id=each, text=each, when=When(like=like)) for each, like in subjects.topics.items()
        )
        npc = PutNpc(name="Listener", voice=Voice(lines=tuple(lines)))
        world = await _world_with(town, subjects.language, npc)
        for number, line in enumerate(subjects.lines):
            reply = await world.talk(
                NPC, Talk(id=f"line-{number}", player=f"player-{number}", text=line.text)
            )
            brought = next((each.id for each in reply.lines if each.id), None)
            figure = f"{'right' if line.topic else 'false'} ({subjects.language})"
            results.setdefault(figure, []).append(
                brought == line.topic if line.topic else brought is not None
            )
            misses += (
                []
                if brought == line.topic
                else [Said(line=line.text, wanted=line.topic, reply=_words(reply))]
            )
            advance(1)
    return _report(name, results, misses)


async def _world_with(town: Town, language: Language, npc: PutNpc) -> World:
    world_id = f"talk-{len(town.world_ids)}"
    await town.put_world(
        world_id, WorldSpec.model_validate({"seed": 0, "language": language, "start": START})
    )
    await town.world(world_id).cast.put_npc(NPC, npc)
    return town.world(world_id)


def _words(reply: Reply) -> str:
    return " ".join(line.text for line in reply.lines)


def _report(name: str, results: dict[str, list[bool]], misses: list[Said]) -> TalkReport:
    figures = {
        figure: Share(count=sum(each), of=len(each), share=round(sum(each) / len(each), 4))
        for figure, each in sorted(results.items())
    }
    return TalkReport(suite=name, figures=figures, misses=tuple(misses))
