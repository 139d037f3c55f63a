"""A tally for the terminal."""

from collections.abc import Iterator

from townsfolk.scenarios.reports.outcome import ExpectationCount, SeedTally

SEEDS_SHOWN = 8


def failure_lines(tally: SeedTally, count: ExpectationCount) -> Iterator[str]:
    failure = count.example
    branch = f" in the branch {failure.branch!r}" if failure.branch else ""
    seeds = f", with seed {seeds_of(count)}" if len(tally.seeds) > 1 else ""
    yield f"{tally.file}:{failure.line}: an expectation failed{branch}{seeds}"
    yield f"  expected: {failure.expected}"
    yield f"  happened: {failure.actual}"
    yield from (f"  because:  {reason}" for reason in failure.why)


def seeds_of(count: ExpectationCount) -> str:
    more = len(count.failed_seeds) - SEEDS_SHOWN
    return ", ".join(map(str, count.failed_seeds[:SEEDS_SHOWN])) + f" and {more} more" * (more > 0)


def summary_of(tally: SeedTally) -> str:
    seeds = (
        f"seed {tally.seeds[0]}" if len(tally.seeds) == 1 else f"seeds {tally.seeds[0]} to {tally.seeds[-1]}"
    )
    if not tally.expectations:
        return f"it expects nothing, {seeds}"
    held = sum(each.passed for each in tally.expectations)
    return f"{held} of {len(tally.expectations)} expectations held, {seeds}"


def report_lines(tally: SeedTally) -> Iterator[str]:
    for count in tally.expectations:
        if count.failed_seeds:
            yield from failure_lines(tally, count)
    if (runs := len(tally.seeds)) > 1:
        for count in tally.expectations:
            share, example = f"{count.held}/{runs}", count.example
            branch = f"[{example.branch}] " if example.branch else ""
            yield f"{share:>9} {count.held / runs:4.0%}  line {example.line}: {branch}{example.expected}"
        for ending in tally.endings:
            share, branch = f"{len(ending.seeds)}/{runs}", f"[{ending.branch}] " if ending.branch else ""
            first = f"first with seed {ending.seeds[0]}"
            yield f"{share:>9} {len(ending.seeds) / runs:4.0%}  ending: {branch}{ending.name} ({first})"
    yield f"{'ok' if tally.passed else 'FAILED'}: {tally.name} ({summary_of(tally)})"
