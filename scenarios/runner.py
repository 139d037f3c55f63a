"""Playing a scenario's steps, in a world of its own."""

from collections.abc import Callable, Collection
from dataclasses import replace

from townsfolk.actors.intent.deeds import deed_id
from townsfolk.memory.base.units import format_duration
from townsfolk.scenarios.checks.dispatch import Sort, check, check_names
from townsfolk.scenarios.checks.finding import Finding
from townsfolk.scenarios.format.expectation import Expectation
from townsfolk.scenarios.format.steps import Step, Wait
from townsfolk.scenarios.loader import ScenarioFile
from townsfolk.scenarios.reports.outcome import Checked, Ending, Outcome
from townsfolk.scenarios.setup import set_stage
from townsfolk.scenarios.stage import ScenarioWorld
from townsfolk.scenarios.story import Story
from townsfolk.world import Town, World
from townsfolk.world.api.errors import Fault, Location
from townsfolk.world.api.requests import Advance, Paging, Write

Tell = Callable[[str], None]
OnSteps = Callable[[int], None]

_OUTER_FIELDS = {"event": 2, "events": 1, "rules": 1}
"""Those that a step's request has, and the step itself does not."""


async def run_scenario(
    town: Town,
    file: ScenarioFile,
    *,
    seed: int | None = None,
    tell: Tell | None = None,
    on_steps: OnSteps = lambda _: None,
) -> Outcome:
    """`tell` gets the story line by line. Bad input raises ScenarioError."""
    return await play(await set_stage(town, file, seed), file, tell, on_steps)


async def play(world: World, file: ScenarioFile, tell: Tell | None, on_steps: OnSteps) -> Outcome:
    """In a world that `set_stage` has made."""
    view = await world.view()
    story = Story(world, view, await world.rules(), tell)
    story.meet_cast(file.scenario.cast)
    stage = ScenarioWorld(world, view, story)
    run = _Run(file, stage, story, on_steps)
    await run.play(file.scenario.steps, ("steps",), ())
    return Outcome(
        file=str(file.path),
        name=file.name,
        seed=view.seed,
        passed=all(each.held for each in run.checked),
        expectations=tuple(run.checked),
        endings=tuple(run.endings),
        replies=tuple(stage.spoken),
    )


def _by(span: int) -> Advance:
    return Advance.model_validate({"by": format_duration(span)})


class _Run:
    def __init__(self, file: ScenarioFile, stage: ScenarioWorld, story: Story, on_steps: OnSteps) -> None:
        self.checked: list[Checked] = []
        self.endings: list[Ending] = []
        self._file = file
        self._stage = stage
        self._story = story
        self._on_steps = on_steps

    async def play(self, steps: tuple[Step, ...], within: Location, branch: tuple[str, ...]) -> None:
        for position, step in enumerate(steps):
            here = (*within, position, step.key)
            if step.repeat:
                async with self._story.in_brief():
                    for _ in range(step.repeat.times):
                        await self.play(step.repeat.steps, (*here, "steps"), branch)
            elif step.branches:
                await self._branch(step.branches, here, branch)
            else:
                with self._file.sources.locating(here, _OUTER_FIELDS.get(step.key, 0)):
                    performing = (
                        self._end(step.endings, here, branch) if step.endings else self._perform(step, here)
                    )
                    if finding := await performing:
                        await self._note(finding, here, branch)
                self._on_steps(step.size)

    async def _branch(
        self, branches: dict[str, tuple[Step, ...]], here: Location, outer: tuple[str, ...]
    ) -> None:
        fork = f"#branches-{len(outer)}"
        await self._stage.save(fork)
        for name, steps in branches.items():
            self._story.heading("branch", name=name)
            await self.play(steps, (*here, name), (*outer, name))
            await self._stage.load(fork)
        await self._stage.world.slots.delete_save(fork, Write())
        self._story.heading("after_branches")

    async def _perform(self, step: Step, here: Location) -> Finding | None:
        stage = self._stage
        if step.expect:
            self._check_names(step.expect, here)
            return await self._check(step.expect)
        if step.wait:
            return await self._wait(step.wait, here)
        if step.note:
            self._story.heading("note", text=step.note)
        elif step.show:
            if (event := step.show.who_knows) and event not in self._events:
                await stage.world.trace(event, Paging())
            await self._story.show(step.show)
        elif step.move:
            await stage.move(step.move)
        elif word := step.allow or step.refuse:
            await stage.settle(word)
        elif step.talk:
            await stage.talk(step.talk)
        elif step.talk_to_group:
            await stage.talk_to_group(step.talk_to_group)
        elif step.advance:
            await stage.advance(step.advance)
        elif step.noise:
            await stage.set_noise(step.noise)
        elif step.bond:
            await stage.set_bond(step.bond)
        elif step.tie:
            await stage.set_tie(step.tie)
        elif step.stage:
            await stage.set_stage(step.stage)
        elif step.sketch:
            await stage.sketch(step.sketch)
        elif step.story:
            await stage.write_story(step.story)
        elif step.rules is not None:
            await stage.change_rules(step.rules)
        elif step.restart:
            await stage.world.restart()
        elif step.save:
            await stage.save(step.save)
        elif step.load:
            await stage.load(step.load)
            await self._story.loaded(step.load)
        else:
            await stage.send((step.event,) if step.event else step.events or ())
        return None

    async def _check(self, expectation: Expectation) -> Finding:
        return await check(self._stage.world, expectation, self._stage.reply, self._stage.feed)

    async def _end(
        self, endings: dict[str, tuple[Expectation, ...]], here: Location, branch: tuple[str, ...]
    ) -> Finding:
        for name, expectations in endings.items():
            for expectation in expectations:
                self._check_names(expectation, (*here, name))
        expected, misses = f"one of the endings {', '.join(map(repr, endings))}", []
        for name, expectations in endings.items():
            found = [await self._check(each) for each in expectations]
            if (miss := next((each for each in found if not each.held), None)) is None:
                self._story.heading("ending", name=name)
                self.endings.append(Ending(branch=" / ".join(branch) or None, name=name))
                return Finding(True, expected, name)
            misses.append(f"{name}: expected {miss.expected}, but {miss.actual}")
        return Finding(False, expected, "none of them", tuple(misses))

    @property
    def _events(self) -> set[str]:
        """Those so far, and the first deed of each step."""
        npcs = self._file.scenario.cast.npcs
        planned = (deed_id(npc, step.id, 1) for npc, spec in npcs.items() for _, step in spec.intent.steps())
        return {*self._stage.said, *planned}

    async def _wait(self, wait: Wait, here: Location) -> Finding | None:
        stage, waited = self._stage, 0
        if wait.until is None:
            await stage.advance(_by(wait.within))
            return None
        self._check_names(wait.until, (*here, "until"))
        async with self._story.in_brief(quiet=False):
            while not (found := await self._check(wait.until)).held and waited < wait.within:
                span = min(wait.every, wait.within - waited)
                await stage.advance(_by(span))
                waited += span
        return replace(
            found,
            expected=f"within {format_duration(wait.within)}, {found.expected}",
            actual=f"after {format_duration(waited)}, {found.actual}",
        )

    def _check_names(self, expectation: Expectation, here: Location) -> None:
        cast, npcs = self._story.cast, self._file.scenario.cast.npcs
        quests = (step.quest for npc in npcs.values() for _, step in npc.intent.steps())
        rewards = [quest.reward.name for quest in quests if quest and quest.reward]
        known: dict[Sort, Collection[str]] = {
            "event": self._events,
            "person": cast,
            "NPC": [who for who, party in cast.items() if party.type == "npc"],
            "kind": self._story.kinds,
            "action": [action.name for npc in npcs.values() for action in npc.actions] + rewards,
            "line": [line.id for npc in npcs.values() for line in npc.voice.lines],
        }
        with self._file.sources.locating(here):
            check_names(expectation, known)

    async def _note(self, found: Finding, here: Location, branch: tuple[str, ...]) -> None:
        self.checked.append(
            Checked(
                step=Fault(here, "").field,
                line=self._file.sources.find(here)[1],
                branch=" / ".join(branch) or None,
                at=(await self._stage.world.clock()).now,
                held=found.held,
                expected=found.expected,
                actual=found.actual,
                why=found.why,
            )
        )
