"""Python's own settings, tuned for a process that makes many small records and serves many worlds."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

COLLECTOR_THRESHOLDS = (10_000, 2, 500)
"""At Python's own, a quarter of a busy world's time goes into scanning records that are still in use."""
SWITCH_SECONDS = 0.0005
"""A commit gives up the GIL at every row. Beside a busy world, it would wait Python's 5 ms for each."""
BLAS_THREADS = 1
"""The reader's matrices are small. On busy cores, threads that wait for each other take 20 times as long."""


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    thresholds, switch_seconds = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with threadpool_limits(BLAS_THREADS, user_api="blas"):
            yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(switch_seconds)
