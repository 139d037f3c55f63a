"""Playing a scenario in a world of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count

from townsfolk.actors.conditions import Stance
from townsfolk.actors.views import MessageOutput, Reply, ReplyOutput, Speech
from townsfolk.memory.units import Model
from townsfolk.scenarios.checks import check, names_in
from townsfolk.scenarios.format import Expectation, ScriptedEvent, ScriptedTalk, Step
from townsfolk.scenarios.loading import ScenarioFile
from townsfolk.scenarios.story import Story
from townsfolk.world import Town, World
from townsfolk.world.answers import WorldView
from townsfolk.world.errors import Conflict, Fault, Invalid, Location, NotFound, suggestion
from townsfolk.world.requests import (
    LARGEST_BATCH,
    BondSpec,
    EventBatch,
    EventSpec,
    FeedQuery,
    Introduction,
    Load,
    NamedNpc,
    NpcBatch,
    Talk,
    Write,
)

DEFAULT_START = datetime(2026, 1, 5, 8)
"""A Monday morning. The real time would make each run differ."""


class Checked(Model):
    line: int
    held: bool
    expected: str
    actual: str
    why: tuple[str, ...]


class Spoken(Model):
    npc: str
    to: str
    """The words that it answers."""
    stance: Stance | None
    voice: str | None
    lines: tuple[str, ...]


class Outcome(Model):
    file: str
    name: str
    seed: int
    passed: bool
    expectations: tuple[Checked, ...]
    replies: tuple[Spoken, ...]


async def run_scenario(
    town: Town,
    file: ScenarioFile,
    *,
    seed: int | None = None,
    tell: Callable[[str], None] | None = None,
    on_steps: Callable[[int], None] = lambda _: None,
) -> Outcome:
    """`tell` gets the story line by line. Bad input raises ScenarioError."""
    run, view = await _staged(town, file, seed, tell, on_steps)
    scenario = file.scenario
    await run.play(scenario.steps, ("steps",))
    return Outcome(
        file=str(file.path),
        name=scenario.name or file.path.stem,
        seed=view.seed,
        passed=all(each.held for each in run.checked),
        expectations=tuple(run.checked),
        replies=tuple(run.spoken),
    )


async def set_stage(town: Town, file: ScenarioFile) -> str:
    """A new world with a scenario's cast and lore, in which nothing has happened. Returns its id."""
    return (await _staged(town, file, None, None, lambda _: None))[1].id


async def _staged(
    town: Town,
    file: ScenarioFile,
    seed: int | None,
    tell: Callable[[str], None] | None,
    on_steps: Callable[[int], None],
) -> tuple["_Run", WorldView]:
    spec = file.scenario.world.model_copy(update={"start": file.scenario.world.start or DEFAULT_START})
    if seed is not None:
        spec = spec.model_copy(update={"seed": seed})
    with _located(file, ("world",)):
        view = await town.put_world(f"scenario-{len(town.world_ids) + 1}", spec)
    world = town.world(view.id)
    run = _Run(file, world, Story(world, view, await world.rules(), tell), on_steps)
    await run.define_cast()
    return run, view


@contextmanager
def _located(file: ScenarioFile, here: Location, skip: int = 0) -> Iterator[None]:
    """Reports refusals at their place in the file. `skip` drops the request's own outer fields."""
    try:
        yield
    except (Invalid, Conflict, NotFound) as refusal:
        faults = [Fault((*here, *fault.location[skip:]), fault.message) for fault in refusal.faults]
        raise file.error(faults or [Fault(here, str(refusal))]) from None


class _Run:
    def __init__(
        self, file: ScenarioFile, world: World, story: Story, on_steps: Callable[[int], None]
    ) -> None:
        self._file = file
        self._world = world
        self._story = story
        self._on_steps = on_steps
        self._unnamed = (f"#{number}" for number in count(1))
        self._said: dict[str, str] = {}
        """The text of each event so far, by its id."""
        self.spoken: list[Spoken] = []
        self._feed = 0
        self._reply: Reply | None = None
        self.checked: list[Checked] = []

    async def define_cast(self) -> None:
        cast = self._file.scenario.cast
        for npc, spec in cast.npcs.items():
            with _located(self._file, ("cast", "npcs", npc), skip=2):
                await self._world.put_npcs(NpcBatch(npcs=(NamedNpc(**dict(spec), id=npc),)))
                if unknown := [
                    who for who in spec.ties if who not in {*cast.npcs, *cast.players, *cast.entities}
                ]:
                    message = f"The cast has nobody with this id.{suggestion(unknown[0], cast.npcs)}"
                    raise Invalid([Fault(("npcs", 0, "ties", unknown[0]), message)])
            self._story.meet(npc, spec.name, "npc")
        for player, given in cast.players.items():
            with _located(self._file, ("cast", "players", player)):
                self._story.meet(player, (await self._world.put_player(player, given)).name, "player")
        for entity, described in cast.entities.items():
            with _located(self._file, ("cast", "entities", entity)):
                self._story.meet(entity, (await self._world.put_entity(entity, described)).name, "entity")
        for lore, spec_of_lore in self._file.scenario.lore.items():
            with _located(self._file, ("lore", lore)):
                await self._world.put_lore(lore, spec_of_lore)

    async def play(self, steps: tuple[Step, ...], within: Location) -> None:
        for position, step in enumerate(steps):
            here = (*within, position, next(name for name, value in step if value is not None))
            if step.repeat:
                async with self._story.in_brief():
                    for _ in range(step.repeat.times):
                        await self.play(step.repeat.steps, (*here, "steps"))
                continue
            with _located(self._file, here, skip=2 if step.event else 1 if step.events else 0):
                await self._perform(step, here)
            self._on_steps(1)

    async def _perform(self, step: Step, here: Location) -> None:
        if step.note:
            self._story.note(step.note)
        elif step.show:
            await self._story.show(step.show)
        elif step.expect:
            await self._expect(step.expect, here)
        elif step.save:
            await self._world.save(step.save, Write())
        else:
            await self._act(step)
            await self._read_feed()

    async def _act(self, step: Step) -> None:
        if step.talk:
            await self._talk(step.talk)
        elif step.advance:
            await self._world.advance(step.advance)
        elif step.restart:
            await self._world.restart()
        elif step.bond:
            self._story.meet(step.bond.toward, None, "player")
            values = step.bond.model_dump(include={"trust", "affection", "familiarity"})
            await self._world.set_bond(step.bond.npc, step.bond.toward, BondSpec(**values))
        elif step.load:
            await self._world.load(step.load, Load())
            await self._story.loaded(step.load)
        else:
            await self._send((step.event,) if step.event else step.events or ())

    async def _send(self, scripted: tuple[ScriptedEvent, ...]) -> None:
        ids = (each.id if "id" in each.model_fields_set else next(self._unnamed) for each in scripted)
        events = tuple(EventSpec.model_validate({**dict(each), "id": next(ids)}) for each in scripted)
        answer = await self._world.send(EventBatch(events=events))
        for position, (event, result) in enumerate(zip(events, answer.results, strict=True)):
            if result.status == "duplicate":
                raise Conflict(
                    [Fault(("events", position, "id"), "This id is used twice. Change it, or leave it out.")]
                )
            self._said[event.id] = event.text or ""
            for role in (event.actor, event.target):
                if isinstance(role, Introduction):
                    self._story.meet(role.id, role.name, role.type)
                elif role:
                    self._story.meet(role, None, "player")
            self._story.event(event, answer.now)
            if result.reply:
                self._heard(str(event.target), result.reply)

    async def _talk(self, talk: ScriptedTalk) -> None:
        event = talk.id or next(self._unnamed)
        reply = await self._world.talk(
            talk.npc, Talk(id=event, player=talk.player, text=talk.text, reading=talk.reading)
        )
        self._said[event] = talk.text
        self._story.meet(talk.player, None, "player")
        said = EventSpec(id=event, kind="say", actor=talk.player, target=talk.npc, text=talk.text)
        self._story.event(said, (await self._world.clock()).now)
        self._heard(talk.npc, reply)

    def _heard(self, npc: str, reply: Reply) -> None:
        self._reply = reply
        self._keep(npc, reply, " ".join(self._said.get(event, "") for event in reply.answers))
        self._story.reply(npc, reply)

    def _keep(self, npc: str, speech: Speech, prompt: str) -> None:
        if speech.lines:
            words = tuple(line.text for line in speech.lines)
            self.spoken.append(
                Spoken(npc=npc, to=prompt, stance=speech.stance, voice=speech.voice, lines=words)
            )

    async def _read_feed(self) -> None:
        """Late replies arrive here, as they would for a game."""
        while outputs := (await self._world.outputs(FeedQuery(after=self._feed, limit=LARGEST_BATCH))).items:
            self._feed = outputs[-1].seq
            for output in outputs:
                if isinstance(output, ReplyOutput) and output.status == "later":
                    self._heard(output.npc or "", output)
                elif isinstance(output, MessageOutput):
                    self._keep(output.npc or "", output, "")
                    self._story.reply(output.npc or "", output)

    async def _expect(self, expectation: Expectation, here: Location) -> None:
        known = {
            "event": self._said.keys(),
            "person": self._story.cast.keys(),
            "kind": self._story.kinds.keys(),
        }
        subject = next(name for name, value in expectation if value)
        for sort, field, name in names_in(expectation):
            if name not in known[sort]:
                message = f"No {sort} {name!r} has come up by this step.{suggestion(name, known[sort])}"
                raise Invalid([Fault((subject, field), message)])
        found = await check(self._world, expectation, self._reply)
        line = self._file.line_of(here)
        self.checked.append(
            Checked(line=line, held=found.held, expected=found.expected, actual=found.actual, why=found.why)
        )
