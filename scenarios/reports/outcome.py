"""What came of one run, and of one scenario over many seeds."""

from collections.abc import Sequence

from townsfolk.actors.model.conditions import Stance
from townsfolk.memory.base.units import Model


class Checked(Model):
    step: str
    """Such as steps[3].expect."""
    line: int
    branch: str | None
    at: str
    """The world's time."""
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


class Ending(Model):
    branch: str | None
    name: str


class EndingCount(Ending):
    seeds: tuple[int, ...]


class Outcome(Model):
    file: str
    name: str
    seed: int
    passed: bool
    expectations: tuple[Checked, ...]
    replies: tuple[Spoken, ...]
    endings: tuple[Ending, ...] = ()


class ExpectationCount(Model):
    """One expectation over all seeds. In a repeat, it holds for a seed only if it holds each time."""

    held: int
    failed_seeds: tuple[int, ...]
    passed: bool
    example: Checked
    """Its first failure, if it has one."""


class SeedTally(Model):
    file: str
    name: str
    seeds: tuple[int, ...]
    passed: bool
    expectations: tuple[ExpectationCount, ...]
    endings: tuple[EndingCount, ...] = ()


def tally(outcomes: Sequence[Outcome], at_least: float = 1) -> SeedTally:
    """`at_least` is the share of seeds for which each expectation has to hold."""
    examples: dict[str, Checked] = {}
    failed: dict[str, dict[int, None]] = {}
    for outcome in outcomes:
        for each in outcome.expectations:
            seeds = failed.setdefault(each.step, {})
            if each.step not in examples or not (each.held or seeds):
                examples[each.step] = each
            if not each.held:
                seeds[outcome.seed] = None
    runs = len(outcomes)
    counts = tuple(
        ExpectationCount(
            held=runs - len(seeds),
            failed_seeds=tuple(seeds),
            passed=(runs - len(seeds)) / runs >= at_least,
            example=examples[step],
        )
        for step, seeds in failed.items()
    )
    return SeedTally(
        file=outcomes[0].file,
        name=outcomes[0].name,
        seeds=tuple(each.seed for each in outcomes),
        passed=all(each.passed for each in counts),
        expectations=counts,
        endings=_endings_of(outcomes),
    )


def _endings_of(outcomes: Sequence[Outcome]) -> tuple[EndingCount, ...]:
    """By branch, the commonest first."""
    seeds: dict[Ending, list[int]] = {}
    for outcome in outcomes:
        for ending in outcome.endings:
            seeds.setdefault(ending, []).append(outcome.seed)
    branches = [each.branch for each in seeds]
    in_order = sorted(seeds, key=lambda each: (branches.index(each.branch), -len(seeds[each])))
    return tuple(EndingCount(**dict(each), seeds=tuple(seeds[each])) for each in in_order)
