"""A measured figure, beside what it is held against."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles

from townsfolk.memory.base.units import Model


class Figure(Model):
    work: str
    unit: str
    measured: float
    against: str
    reference: float
    least: float | None = None
    most: float | None = None
    """The target, as bounds on the ratio of the two."""

    @property
    def ratio(self) -> float:
        return self.measured / self.reference

    @property
    def verdict(self) -> str:
        if self.least is not None:
            return f"≥ {self.least:g}: {'met' if self.ratio >= self.least else 'missed'}"
        return (
            "" if self.most is None else f"≤ {self.most:g}: {'met' if self.ratio <= self.most else 'missed'}"
        )


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def waits_beside(work: Callable[[], object], probe: Callable[[], object], pause: float) -> list[float]:
    """The seconds that each probe takes while the work is under way."""
    waits: list[float] = []
    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        while len(waits) < 2 or not working.done():
            time.sleep(pause)
            waits.append(seconds_for(probe))
        working.result()
    return waits


def middle_of(runs: Sequence[Figure]) -> Figure:
    """By their ratios."""
    return sorted(runs, key=lambda each: each.ratio)[len(runs) // 2]


def percentile(samples: Sequence[float], percent: int) -> float:
    return quantiles(samples, n=100, method="inclusive")[percent - 1]
