"""Making things happen in a scenario's world, and noting what comes of them."""

from collections import Counter
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from townsfolk.actors.model.definition import RuleOverrides
from townsfolk.actors.model.feed import (
    AsideOutput,
    BondOutput,
    DeedOutput,
    MessageOutput,
    Output,
    ReplyOutput,
)
from townsfolk.actors.model.rules import merged
from townsfolk.actors.model.views import Reply, Speech
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.model.memories import SPEECH
from townsfolk.scenarios.format.steps import (
    Allow,
    Move,
    Noise,
    Refuse,
    ScriptedEvent,
    ScriptedGroupTalk,
    ScriptedSketch,
    ScriptedStage,
    ScriptedStory,
    ScriptedTalk,
    SetBond,
    SetTie,
)
from townsfolk.scenarios.noise import Background, background
from townsfolk.scenarios.reports.outcome import Spoken
from townsfolk.scenarios.story import Story
from townsfolk.world import World
from townsfolk.world.api.answers import WorldView
from townsfolk.world.api.companion_models import StageSpec, StorySpec
from townsfolk.world.api.errors import Conflict, Fault, Invalid, NotFound, Unavailable, suggestion
from townsfolk.world.api.faults import parse
from townsfolk.world.api.requests import (
    LARGEST_BATCH,
    Advance,
    BondSpec,
    EventBatch,
    EventSpec,
    FeedQuery,
    GroupTalk,
    Introduction,
    Load,
    PlayerSpec,
    PutTie,
    StepAnswer,
    Talk,
    WorldSpec,
    Write,
    id_of,
    parse_time,
)
from townsfolk.world.core.clock import jump_fault

LOOK_SECONDS = 2
"""How often a wait for a story looks whether its worker is failing."""


@dataclass(frozen=True, slots=True)
class _Place:
    """Where the script stands, beside the world. A load takes it back too."""

    unnamed: int = 0
    """Draws derive from ids, so two branches number their events alike."""
    reply: Reply | None = None
    background: Background | None = None
    dead: frozenset[str] = frozenset()
    feed: tuple[Output, ...] = ()
    """Without changes of bonds, which are many."""


class ScenarioWorld:
    def __init__(self, world: World, view: WorldView, story: Story) -> None:
        self.world = world
        self.said: dict[str, str] = {}
        """The text of each event so far, by its id."""
        self.spoken: list[Spoken] = []
        self._story = story
        self._seed = view.seed
        self._calendar = Calendar(ZoneInfo(view.timezone))
        self._place = _Place()
        self._saved: dict[str, _Place] = {}
        self._feed = 0

    @property
    def reply(self) -> Reply | None:
        return self._place.reply

    @property
    def feed(self) -> tuple[Output, ...]:
        return self._place.feed

    async def send(self, scripted: tuple[ScriptedEvent, ...]) -> None:
        events = tuple(
            EventSpec.model_validate(
                dict(each) | ({} if "id" in each.model_fields_set else {"id": self._new_id()})
            )
            for each in scripted
        )
        if self._place.background is None:
            await self._send(events, 0)
            return
        for position, event in enumerate(events):
            if event.at:
                await self._make_noise(self._calendar.moment(event.at))
            await self._send((event,), position)

    async def talk(self, talk: ScriptedTalk) -> None:
        line = Talk(id=talk.id or self._new_id(), player=talk.player, text=talk.text, reading=talk.reading)
        await self._spoke(line, await self.world.talk(talk.npc, line), target=talk.npc)

    async def talk_to_group(self, talk: ScriptedGroupTalk) -> None:
        line = parse(GroupTalk, dict(talk) | {"id": talk.id or self._new_id()})
        answer = await self.world.talk_to_group(line)
        await self._spoke(line, answer.reply, place=talk.place, witnesses=talk.npcs)

    async def _spoke(self, line: Talk, reply: Reply | None, **hearers: object) -> None:
        self.said[line.id] = line.text
        self._story.meet(line.player, None, "player")
        said = parse(
            EventSpec, {"id": line.id, "kind": SPEECH, "actor": line.player, "text": line.text} | hearers
        )
        self._story.event(said, (await self.world.clock()).now)
        self._heard(reply)
        await self._read_feed()

    async def move(self, move: Move) -> None:
        await self.world.cast.put_player(move.player, PlayerSpec(place=move.place))
        self._story.meet(move.player, None, "player")
        self._story.moved(move, (await self.world.clock()).now)

    async def settle(self, word: Allow) -> None:
        is_refusal = isinstance(word, Refuse)
        answer = word.model_dump(mode="json", include={"retry_in"}) | {"allow": not is_refusal}
        await self.world.cast.settle_step(word.npc, word.step, parse(StepAnswer, answer))
        await self._read_feed()

    async def advance(self, request: Advance) -> None:
        if self._place.background:
            until = self._calendar.moment(request.to) if request.to else await self._now() + (request.by or 0)
            await self._make_noise(until)
            request = parse(Advance, {"to": self._calendar.iso(until)})
        await self.world.advance(request)
        await self._read_feed()

    async def set_noise(self, noise: Noise) -> None:
        drawn = background(noise, self._seed, await self._now(), self._story.cast, self._story.kinds)
        self._place = replace(self._place, background=drawn)

    async def set_bond(self, bond: SetBond) -> None:
        self._story.meet(bond.toward, None, "player")
        values = bond.model_dump(include={"trust", "affection", "familiarity"})
        await self.world.minds.set_bond(bond.npc, bond.toward, BondSpec(**values))

    async def set_tie(self, tie: SetTie) -> None:
        if tie.to not in (cast := self._story.cast):
            raise NotFound(f"The cast has nobody with the id {tie.to!r}.{suggestion(tie.to, cast)}")
        await self.world.cast.put_tie(
            tie.npc, tie.to, PutTie(**tie.model_dump(exclude={"npc", "to"}, exclude_unset=True))
        )

    async def set_stage(self, move: ScriptedStage) -> None:
        spec = StageSpec(stage=move.stage, confirm=move.confirm)
        await self.world.companions.set_stage(move.npc, move.player, move.arc, spec)
        await self._read_feed()

    async def sketch(self, sketch: ScriptedSketch) -> None:
        await self.world.companions.sketch(sketch.npc, sketch)
        self._story.meet(sketch.npc, sketch.name, "npc")
        self._story.meet(sketch.player, None, "player")

    async def write_story(self, wanted: ScriptedStory) -> None:
        companions = self.world.companions
        await companions.start_story(
            wanted.npc, StorySpec(id=wanted.id, outline=wanted.outline, player=wanted.player)
        )
        while (story := await companions.story(wanted.npc, wanted.id, LOOK_SECONDS)).status != "ready":
            if error := (await self.world.health()).worker_errors.get("stories"):
                raise Unavailable(f"The story cannot be written. {error}")
        self._story.side_story(wanted.npc, story)

    async def change_rules(self, overrides: RuleOverrides) -> None:
        rules = merged((await self.world.view()).rules, overrides)
        await self.world.configure(parse(WorldSpec, {"rules": rules}))
        self._story.follow(await self.world.rules())

    async def save(self, slot: str) -> None:
        await self.world.slots.save(slot, Write())
        self._saved[slot] = self._place

    async def load(self, slot: str) -> None:
        self._feed = int((await self.world.slots.load(slot, Load())).cursor)
        self._place = self._saved[slot]
        self._story.follow(await self.world.rules())

    def _new_id(self) -> str:
        self._place = replace(self._place, unnamed=self._place.unnamed + 1)
        return f"#{self._place.unnamed}"

    async def _now(self) -> int:
        return self._calendar.moment(parse_time((await self.world.clock()).now))

    async def _send(self, events: tuple[EventSpec, ...], first: int) -> None:
        """`first` is the place in its step of the first of them."""
        try:
            answer = await self.world.send(EventBatch(events=events))
        except (Invalid, Conflict) as refusal:
            if not first:
                raise
            raise Invalid(
                [Fault(("events", first, *each.location[2:]), each.message) for each in refusal.faults]
            ) from None
        for position, (event, result) in enumerate(zip(events, answer.results, strict=True), first):
            if result.status == "duplicate":
                raise Conflict(
                    [Fault(("events", position, "id"), "This id is used twice. Change it, or leave it out.")]
                )
            self.said[event.id] = event.text or ""
            for role in (event.actor, event.target):
                if isinstance(role, Introduction):
                    self._story.meet(role.id, role.name, role.type)
                elif role:
                    self._story.meet(role, None, "player")
            self._note_death(event.kind, id_of(event.target))
            self._story.event(event, answer.now)
            if event.reply:
                self._heard(result.reply)
        await self._read_feed()

    async def _make_noise(self, until: int) -> None:
        assert self._place.background
        now, made = await self._now(), Counter[str]()
        if fault := jump_fault(now, max(now, until)):
            raise Invalid(fault)
        for day in self._place.background.between(now, until):
            events = tuple(each for each in day if self._place.dead.isdisjoint((each.actor, each.target)))
            if events:
                await self.world.send(EventBatch(events=events))
                await self._read_feed()
                made.update(each.kind for each in events)
        self._story.routine(made, self._calendar.iso(now), self._calendar.iso(until))

    def _note_death(self, kind: str, target: str | None) -> None:
        if target and self._story.kinds[kind].effect == "death" and self._story.cast[target].type == "npc":
            self._place = replace(self._place, dead=self._place.dead | {target})

    def _heard(self, reply: Reply | None) -> None:
        self._place = replace(self._place, reply=reply)
        if reply:
            self._keep(reply.npc or "", reply, " ".join(self.said.get(event, "") for event in reply.answers))

    def _keep(self, npc: str, speech: Speech, prompt: str) -> None:
        self._story.reply(npc, speech)
        if speech.lines:
            words = tuple(line.text for line in speech.lines)
            self.spoken.append(
                Spoken(npc=npc, to=prompt, stance=speech.stance, voice=speech.voice, lines=words)
            )

    async def _read_feed(self) -> None:
        """Late replies arrive here, as they would for a game."""
        while outputs := (await self.world.outputs(FeedQuery(after=self._feed, limit=LARGEST_BATCH))).items:
            self._feed = outputs[-1].seq
            notable = [each for each in outputs if not isinstance(each, BondOutput)]
            self._place = replace(self._place, feed=(*self._place.feed, *notable))
            for output in notable:
                self._take_in(output)

    def _take_in(self, output: Output) -> None:
        if isinstance(output, ReplyOutput):
            if output.status == "later":
                self._heard(output)
        elif isinstance(output, MessageOutput | AsideOutput):
            prompt = self.said.get(output.in_reply_to, "") if isinstance(output, AsideOutput) else ""
            self._keep(output.npc or "", output, prompt)
        else:
            self._story.happened(output)
        if isinstance(output, DeedOutput):
            self.said[output.event] = ""
            self._note_death(output.kind, output.target)
