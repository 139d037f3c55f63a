"""Python's cycle collector, tuned for a process that makes many small records and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

ALLOCATIONS_BETWEEN_PASSES = 20_000
"""At Python's own 700, a quarter of a busy world's time goes into scanning records that are still in use."""


@contextmanager
def collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], ALLOCATIONS_BETWEEN_PASSES), *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
