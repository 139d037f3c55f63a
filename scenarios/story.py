"""Telling a run as a story that a designer can read. All but the notes comes from the engine."""

from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import datetime
from zoneinfo import ZoneInfo

from townsfolk.actors.model.companion_views import Scene
from townsfolk.actors.model.feed import ExchangeOutput, MessageOutput, Output, ReplyOutput, StageOutput
from townsfolk.actors.model.rules import Rules
from townsfolk.actors.model.views import MemoryView, Speech
from townsfolk.actors.model.wording.accounts import Teller
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.model.memories import SPEECH, Account, Party, PartyType
from townsfolk.scenarios.checks.finding import all_memories, whole_trace
from townsfolk.scenarios.checks.npc import selected
from townsfolk.scenarios.format.expectations import MemorySelection
from townsfolk.scenarios.format.scenario import Cast
from townsfolk.scenarios.format.steps import BondSelection, Move, Show
from townsfolk.scenarios.happenings import lines_for
from townsfolk.world import World
from townsfolk.world.api.answers import WorldView
from townsfolk.world.api.companion_models import DiaryFilter, StoryView
from townsfolk.world.api.requests import EventSpec, Role, id_of

MEMORIES_SHOWN = 5
REASONS_SHOWN = 2
ENTRIES_SHOWN = 3

_WORDING = table_in(__package__, "story.toml")


class Story:
    def __init__(
        self, world: World, view: WorldView, rules: Rules, tell: Callable[[str], None] | None
    ) -> None:
        self.cast: dict[str, Party] = {}
        self._world = world
        self._zone = ZoneInfo(view.timezone)
        self._words: dict[str, str] = _WORDING[view.language]
        self._language = view.language
        self._tell = tell
        self._sides: dict[str, tuple[Party | None, Party | None]] = {}
        self._routine: Counter[str] | None = None
        self._is_quiet = False
        self.follow(rules)

    def follow(self, rules: Rules) -> None:
        self.kinds = rules.kinds
        self._teller = Teller(rules.kinds, self._language)

    def meet_cast(self, cast: Cast) -> None:
        for npc, spec in cast.npcs.items():
            self.meet(npc, spec.name, "npc")
        for player, given in cast.players.items():
            self.meet(player, given.name, "player")
        for entity, described in cast.entities.items():
            self.meet(entity, described.name, "entity")

    def meet(self, who: str, name: str | None, type: PartyType) -> None:
        if name or who not in self.cast:
            self.cast[who] = Party(who, name or who, type)

    @asynccontextmanager
    async def in_brief(self, *, quiet: bool = True) -> AsyncIterator[None]:
        """Events are counted rather than told. Unless it is `quiet`, all else is still told."""
        if self._routine is not None:
            yield
            return
        start, routine = (await self._world.clock()).now, Counter[str]()
        self._routine, self._is_quiet = routine, quiet
        yield
        self._routine, self._is_quiet = None, False
        self.routine(routine, start, (await self._world.clock()).now)

    def routine(self, kinds: Counter[str], start: str, until: str) -> None:
        if self._routine is not None:
            self._routine.update(kinds)
        elif kinds:
            counts = self._teller.word("comma").join(
                self._words["count"].format(count=count, kind=kind) for kind, count in kinds.most_common()
            )
            self._say("routine", time=self._time(start), until=self._time(until), counts=counts)

    def heading(self, form: str, **values: str) -> None:
        self._say(form, **values)

    async def loaded(self, slot: str) -> None:
        self._say("loaded", time=self._time((await self._world.clock()).now), slot=slot)

    def event(self, event: EventSpec, now: str) -> None:
        if self._routine is not None:
            self._routine[event.kind] += 1
            return
        sides = self._sides.get(event.promise or "") or (self._party(event.actor), self._party(event.target))
        self._sides[event.id] = sides
        if event.promise and self.kinds[event.kind].effect != "kept":
            sides = (sides[1], sides[0])
        account = Account(
            event.kind,
            *sides,
            event.text,
            event.object,
            event.place,
        )
        text = self._teller.sentence(account)
        if event.unnoticed:
            text += self._words["unnoticed"].format(name=self._name(id_of(event.target) or ""))
        if event.witnesses:
            names = self._teller.word("list").join(self.cast[each].name for each in event.witnesses)
            text += self._words["heard_by" if event.kind == SPEECH else "seen_by"].format(names=names)
        self._say("event", time=self._time(event.at or now), text=text)

    def reply(self, npc: str, reply: Speech) -> None:
        name = self.cast[npc].name
        why = self._teller.word("semicolon").join(reason.text for reason in reply.reasons)
        if isinstance(reply, ReplyOutput | MessageOutput):
            form = self._words["late" if isinstance(reply, ReplyOutput) else "first"]
            self._say("event", time=self._time(reply.at), text=form.format(name=name))
        if reply.lines:
            words = self._teller.joined(line.text for line in reply.lines)
            self._say("reply", name=name, words=words.replace("\n", " / "))
            self._say("why", stance=" ".join(filter(None, (reply.stance, reply.action))), why=why)
        else:
            self._say(
                "silent" if getattr(reply, "status", None) == "silent" else "no_reply", name=name, why=why
            )

    def happened(self, output: Output) -> None:
        """A deed is told even amid routine."""
        was_quiet, self._is_quiet = (
            self._is_quiet,
            self._is_quiet and isinstance(output, StageOutput | ExchangeOutput),
        )
        for form, values in lines_for(output, self._teller, self._words, self._name):
            self._say(form, time=self._time(output.at), **values)
        self._is_quiet = was_quiet

    def moved(self, move: Move, now: str) -> None:
        place = self._teller.with_article(move.place or "")
        text = self._words["goes_to" if move.place else "leaves"].format(
            name=self._name(move.player), place=place
        )
        self._say("event", time=self._time(now), text=text)

    def side_story(self, npc: str, story: StoryView) -> None:
        """By the first choice at each turn."""
        self._say("side_story", title=story.title, name=self.cast[story.player].name)
        scenes, title = {scene.id: scene for scene in story.scenes}, None
        scene: Scene | None = story.scenes[0]
        while scene:
            if scene.title != title:
                self._say("chapter", title=(title := scene.title))
            for paragraph in scene.paragraphs:
                self._say(
                    "spoken" if paragraph.spoken else "narrated",
                    name=self.cast[npc].name,
                    text=paragraph.text,
                )
            if len(scene.choices) > 1:
                self._say("chosen", text=scene.choices[0].text)
            scene = scenes[scene.choices[0].to] if scene.choices else None

    async def _show_diary(self, npc: str) -> None:
        diary = await self._world.companions.diary(npc, DiaryFilter(order="newest", limit=ENTRIES_SHOWN))
        for entry in reversed(diary.items):
            self._say("entry", title=diary.title, date=entry.date)
            for row in entry.text.splitlines():
                self._say("narrated", text=row)

    async def show(self, show: Show) -> None:
        if show.memories:
            await self._show_memories(show.memories)
        elif show.bond:
            await self._show_bond(show.bond)
        elif show.diary:
            await self._show_diary(show.diary)
        else:
            await self._show_knowers(show.who_knows or "")

    async def _show_knowers(self, event: str) -> None:
        """By the trace, as `expect` goes: one still knows what has been folded into a summary."""
        trace = await whole_trace(self._world, event)
        knowers = {each.npc: each for each in trace.items}
        for npc in (party for party in self.cast.values() if party.type == "npc"):
            if (knower := knowers.get(npc.id)) is None:
                self._say("unaware", name=npc.name)
                continue
            text = knower.version.text
            if knower.memory:
                text = (await self._world.minds.memory(npc.id, knower.memory)).text
            self._say(knower.how, name=npc.name, text=text, confidence=knower.confidence)
        for lie in trace.lies:
            names = self._teller.word("list").join(self.cast[each].name for each in lie.caught_by)
            caught = self._words["caught_by"].format(names=names) if names else ""
            self._say("lie", name=self.cast[lie.npc].name, why=lie.reason.text, caught=caught)
        for silence in trace.silences:
            why = silence.reason.text if silence.reason else None
            form = "silence_broken" if why else "silence_kept" if silence.status == "open" else "silence_over"
            self._say(form, name=self._name(silence.npc), to=self._name(silence.to), why=why)

    async def _show_memories(self, wanted: MemorySelection) -> None:
        memories = selected(await all_memories(self._world, wanted.npc), wanted)
        self._say("holds", name=self.cast[wanted.npc].name, count=len(memories))
        for memory in sorted(memories, key=_prominence, reverse=True)[:MEMORIES_SHOWN]:
            clarity = self._teller.word(memory.clarity)
            self._say(
                "memory",
                text=memory.text,
                tier=self._words[memory.tier],
                weight=memory.weight,
                clarity=clarity,
            )
        if len(memories) > MEMORIES_SHOWN:
            self._say("more", count=len(memories) - MEMORIES_SHOWN)

    async def _show_bond(self, wanted: BondSelection) -> None:
        bond = await self._world.minds.bond(wanted.npc, wanted.toward)
        toward = self._name(wanted.toward)
        self._say(
            "bond", name=self.cast[wanted.npc].name, toward=toward, trust=bond.trust, affection=bond.affection
        )
        for reason in [reason for reason in bond.reasons if reason.code != "contact"][-REASONS_SHOWN:]:
            self._say("reason", text=reason.text)

    def _name(self, who: str) -> str:
        return self.cast[who].name if who in self.cast else who

    def _party(self, role: Role | None) -> Party | None:
        return self.cast.get(id_of(role) or "")

    def _time(self, time: str | datetime) -> str:
        moment = datetime.fromisoformat(time) if isinstance(time, str) else time
        return f"{moment.astimezone(self._zone) if moment.tzinfo else moment:%m-%d %H:%M}"

    def _say(self, form: str, /, **values: object) -> None:
        if self._tell and not self._is_quiet:
            self._tell(self._words[form].format(**values))


def _prominence(memory: MemoryView) -> tuple[float, int]:
    return round(memory.weight, 1), memory.summary.count if memory.summary else 0
