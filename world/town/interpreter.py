"""Python's own settings, tuned for a process that makes many small records and serves many worlds."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

COLLECTOR_THRESHOLDS = (100_000, -1, 150)
"""At Python's own, a quarter of a busy world's time goes into scanning records that are still in use.
The -1 joins the two young generations, so that a record is scanned once rather than twice."""
SWITCH_SECONDS = 0.0001
"""A request gives up the GIL at each system call. Beside a busy thread, each would cost Python's 5 ms."""
OPEN_FILES = 10_000
"""Each world of an SQLite store keeps five open, and many systems allow a thousand."""
BLAS_THREADS = 1
"""The reader's matrices are small. On busy cores, threads that wait for each other take 20 times as long."""


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    thresholds, switch_seconds = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    sys.setswitchinterval(SWITCH_SECONDS)
    _allow_more_files()
    try:
        with threadpool_limits(BLAS_THREADS, user_api="blas"):
            yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(switch_seconds)


def _allow_more_files() -> None:
    if sys.platform != "win32":
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(most, OPEN_FILES)
        if 0 <= usual < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
