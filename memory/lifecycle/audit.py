"""The audit's arithmetic: a stratified sample of verdicts, and what QA's marks on it say about the whole."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import sqrt
from typing import Literal, TypeVar, get_args

from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable

Stratum = Literal["kept", "nearly", "rest"]
STRATA: tuple[Stratum, ...] = get_args(Stratum)
Z_95 = 1.96

T = TypeVar("T")


@immutable
class Estimate:
    value: float | None
    """Null until every stratum that it rests on has a mark."""
    low: float | None
    high: float | None
    """The bounds of its 95% interval."""
    marks: int
    lacks_evidence: bool = False
    """Whether the records that it would rest on have expired, so that no mark can give it a value."""


def shuffled(items: Iterable[T], seed: int, key: Callable[[T], str]) -> list[T]:
    """By hash, so that an item keeps its rank when others come or go."""
    return sorted(items, key=lambda item: fingerprint(seed, key(item)))


def allot(sizes: Mapping[Stratum, int], sample: int) -> dict[Stratum, int]:
    """Equal shares, as a plain sample would be all greetings. What one cannot fill goes to the others."""
    shares = {}
    for taken, stratum in enumerate(sorted(STRATA, key=sizes.__getitem__)):
        shares[stratum] = min(sizes[stratum], -(-sample // (len(STRATA) - taken)))
        sample -= shares[stratum]
    return shares


def precision(sizes: Mapping[Stratum, int], right: Mapping[Stratum, Sequence[bool]]) -> Estimate:
    """The share of what was kept that deserved it."""
    marks = right["kept"]
    return _estimate(_share(sum(marks), len(marks), sizes["kept"]) if marks else None, len(marks))


def recall(
    sizes: Mapping[Stratum, int], right: Mapping[Stratum, Sequence[bool]], *, has_expired: bool = False
) -> Estimate:
    """The share of what deserved keeping that was kept. Each stratum's marks stand for its whole size."""
    marks = sum(len(right[stratum]) for stratum in STRATA)
    if has_expired:
        # What was let go can no longer be seen, and would count as none.
        return Estimate(None, None, None, marks, lacks_evidence=True)
    if any(sizes[stratum] and not right[stratum] for stratum in STRATA):
        return _estimate(None, marks)
    deserving = {
        stratum: [
            sizes[stratum] * share
            for share in _share(
                list(right[stratum]).count(stratum == "kept"), len(right[stratum]), sizes[stratum]
            )
        ]
        for stratum in STRATA
    }
    found, fewest_found, most_found = deserving["kept"]
    missed, fewest_missed, most_missed = map(sum, zip(deserving["nearly"], deserving["rest"], strict=True))
    if not found + missed:
        return _estimate(None, marks)
    # The strata's own bounds are combined at their worst, which errs on the wide side.
    low = fewest_found / (fewest_found + most_missed) if fewest_found else 0.0
    high = most_found / (most_found + fewest_missed) if most_found else 0.0
    return _estimate((found / (found + missed), low, high), marks)


def _share(hits: int, marks: int, size: int) -> tuple[float, float, float]:
    """A share with its Wilson interval, which closes as the marks come to cover the whole stratum."""
    share = hits / marks if marks else 0.0
    if marks >= size:
        return share, share, share
    effective = marks * (size - 1) / (size - marks)
    spread = Z_95**2 / effective
    centre = (share + spread / 2) / (1 + spread)
    margin = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return share, max(0.0, centre - margin), min(1.0, centre + margin)


def _estimate(values: tuple[float, float, float] | None, marks: int) -> Estimate:
    if values is None:
        return Estimate(None, None, None, marks)
    value, low, high = (round(each, 3) for each in values)
    return Estimate(value, low, high, marks)
