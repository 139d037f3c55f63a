"""A side story: a designer's outline, told with what the NPC remembers of one player. Nothing here writes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from townsfolk.actors.dialogue.policy.circumstances import Circumstances
from townsfolk.actors.dialogue.policy.stance import manner_for, tone_toward
from townsfolk.actors.dialogue.rendering.address import address_of
from townsfolk.actors.model.companion_definition import THE_END, Chapter, Choice, Outline
from townsfolk.actors.model.companion_views import Paragraph, Recollection, Scene, SceneChoice
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import is_question, substance
from townsfolk.actors.model.wording.memories import topic_of
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.actors.model.wording.set_lines import with_names
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.safety.care import is_painful
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.records import Query
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import Memory


class _Outcome(NamedTuple):
    choice: str
    paragraphs: tuple[Paragraph, ...]
    to: str


def fitted(npc: Npc, player: str, outline: Outline) -> tuple[str, tuple[Chapter, ...]]:
    """The title, and the chapters and choices that are for this player. Each says where it leads."""
    now, taboos = Circumstances(npc, bond_now(npc, player)), taboos_toward(npc, player)

    def is_open(part: Chapter | Choice, *texts: str | None) -> bool:
        screen = taboos.but_romance() if part.romantic is False else taboos
        return not (part.romantic and npc.is_minor(player)) and screen.allow(*texts) and now.meet(part.when)

    chapters = outline.chapters
    kept = [place for place, each in enumerate(chapters) if is_open(each, each.title, each.text)]
    places = {each.id: place for place, each in enumerate(chapters)} | {THE_END: len(chapters)}

    def leading(start: int, to: str | None) -> str:
        """What is left out is passed through, as if it had been read."""
        place = places[to] if to else start + 1
        if place == len(chapters):
            return THE_END
        return str(place + 1) if place in kept else leading(place, chapters[place].next)

    def resolved(place: int, chapter: Chapter) -> Chapter:
        choices = tuple(
            each.model_copy(update={"to": leading(place, each.to or chapter.next)})
            for each in chapter.choices
            if is_open(each, each.text, each.then)
        )
        return chapter.model_copy(
            update={"id": str(place + 1), "choices": choices, "next": leading(place, chapter.next)}
        )

    first = leading(-1, None) if taboos.allow(outline.title) else THE_END
    reached = (place for place in kept if first != THE_END and place + 1 >= int(first))
    title = with_names(outline.title, address_of(npc, player), npc.spec.name)
    return title, tuple(resolved(place, chapters[place]) for place in reached)


class Storyteller:
    def __init__(self, npc: Npc, player: str, story: str) -> None:
        self._npc = npc
        self._player = player
        self._story = story
        self._name = address_of(npc, player)
        bond = bond_now(npc, player)
        manner = manner_for(npc, None, bond)
        self._tone = manner if manner in ("warm", "plain", "cold") else tone_toward(npc, bond)

    def plan(
        self, chapters: Sequence[Chapter], recalled: Sequence[Iterable[str]]
    ) -> tuple[Recollection | None, ...]:
        """A memory for each chapter, and none twice. `recalled` holds what each calls to mind, best first.

        Chapters that name their subject choose first. The weightiest of the rest are spread over the others.
        """
        planned: dict[int, Recollection] = {}
        for place in sorted(range(len(chapters)), key=lambda each: chapters[each].recalls is None):
            taken = {each.memory for each in planned.values()}
            if apt := next(
                self._tellable(filter(None, map(self._npc.memory.held, recalled[place])), taken), None
            ):
                planned[place] = Recollection(apt.id, is_apt=True)
        free = [place for place in range(len(chapters)) if place not in planned]
        rest = list(
            islice(self._tellable(self._weightiest(), {each.memory for each in planned.values()}), len(free))
        )
        for number, memory in enumerate(rest):
            planned[free[number * len(free) // len(rest)]] = Recollection(memory.id, is_apt=False)
        return tuple(map(planned.get, range(len(chapters))))

    def chapter(self, chapter: Chapter, number: int, planned: Recollection | None) -> tuple[Scene, ...]:
        """A memory that has been removed since the plan is left out."""
        held = self._npc.memory.held(planned.memory) if planned else None
        memory, apt = next(self._tellable(filter(None, [held]), ()), None), planned and planned.is_apt
        title, here, onward = self._named(chapter.title), chapter.id or "", chapter.next or THE_END
        paragraphs = self._narration(chapter.text)
        if memory:
            paragraphs += [
                Paragraph(text=self._line("reminded" if apt else "thoughtful", number)),
                self._remembering(memory, number),
            ]
        else:
            paragraphs.append(Paragraph(text=self._line(f"company.{self._tone}", number), spoken=True))
        outcomes = list(map(self._outcome_of, chapter.choices)) or list(
            self._own_choices(memory, number, onward)
        )
        scenes, turnings = [], []
        for place, (text, said, to) in enumerate(outcomes, 1):
            turnings.append(SceneChoice(text=text, to=f"{here}.{place}" if said else to))
            if said:
                go_on = SceneChoice(text=phrase(self._npc.language, "story.go_on"), to=to)
                scenes.append(Scene(id=f"{here}.{place}", title=title, paragraphs=said, choices=(go_on,)))
        opening = Scene(id=here, title=title, paragraphs=tuple(paragraphs), choices=tuple(turnings))
        return (opening, *scenes)

    def ending(self) -> Scene:
        said = Paragraph(text=self._line(f"ending.{self._tone}", 0), spoken=True)
        return Scene(
            id=THE_END, title=phrase(self._npc.language, "story.end"), paragraphs=(said,), choices=()
        )

    def _outcome_of(self, choice: Choice) -> _Outcome:
        return _Outcome(self._named(choice.text), tuple(self._narration(choice.then)), choice.to or THE_END)

    def _own_choices(self, memory: Memory | None, number: int, onward: str) -> Iterator[_Outcome]:
        matter = "none" if memory is None else _matter_of(memory)
        for way in ("speak", "quiet"):
            text = self._line(f"{matter}.{way}", number)
            # Each way of speaking has the answer that stands at its own place.
            said = self._line(f"{matter}.{way}_answer", number)
            yield _Outcome(text, (Paragraph(text=said, spoken=way == "speak"),), onward)

    def _narration(self, text: str | None) -> list[Paragraph]:
        return [Paragraph(text=self._named(row)) for row in (text or "").splitlines() if row.strip()]

    def _weightiest(self) -> list[Memory]:
        npc = self._npc
        held = npc.records.find(Memory, Query(subject=self._player))
        worthy = (
            each
            for each in held
            if not is_routine(npc.memory, each) or each.hold.precious or each.account.object
        )
        return sorted(worthy, key=lambda each: (-npc.memory.weight(each), -each.at))

    def _tellable(self, memories: Iterable[Memory], told: Collection[str]) -> Iterator[Memory]:
        """Of the two of them, so that a story holds nothing of any other player."""
        npc, discretion = self._npc, Discretion(self._npc, self._player)
        for memory in memories:
            account, words = memory.account, memory.account.text or ""
            players = {party.id for party in account.parties if party.type == "player"}
            is_chatter = memory.has_line and (
                account.who == npc.id
                or is_question(words)
                or substance(words) < npc.rules.talk.real_exchange_words
            )
            is_fresh = memory.id not in told and not memory.digest and memory.status != "superseded"
            is_held = npc.memory.clarity(memory) != "trace"
            if (
                players == {self._player}
                and is_fresh
                and is_held
                and not (is_chatter or is_painful(npc, memory.id))
                and discretion.may_hear(memory)
            ):
                yield memory

    def _remembering(self, memory: Memory, number: int) -> Paragraph:
        npc = self._npc
        teller = npc.addressing(self._player)
        if npc.memory.clarity(memory) == "clear":
            what = teller.learned(memory.account, memory.source)
            text = self._line(f"{_matter_of(memory)}.memory", number, what=what)
        else:
            text = self._line("hazy", number, what=topic_of(teller, memory))
        return Paragraph(text=text, spoken=True, event=memory.event)

    def _line(self, situation: str, number: int, **values: object) -> str:
        names = {"name": self._name, "me": self._npc.spec.name}
        return self._npc.drawn_line(f"story.{situation}", self._story, skip=number, **names, **values)

    def _named(self, text: str) -> str:
        return with_names(text, self._name, self._npc.spec.name)


def _matter_of(memory: Memory) -> str:
    if memory.valence >= 0:
        return "words" if memory.has_line else "good"
    actor = memory.account.actor
    is_theirs = actor is not None and actor.type == "player"
    return "wrong" if is_theirs and memory.weight_class in ("conflict", "betrayal", "promise") else "sorrow"
