"""A world's background workers."""

import logging
from collections.abc import Awaitable, Callable

import trio

from townsfolk.world.api.errors import Unavailable

RESTART_SECONDS = 1
WELL_AFTER_SECONDS = 5
"""How long a restarted worker must last to count as well again."""


logger = logging.getLogger(__name__)


class Workers:
    """A worker that fails takes nothing else with it: it is shown in health, and started again."""

    def __init__(self, world: str, nursery: trio.Nursery) -> None:
        self._world = world
        self._nursery = nursery
        self._failures: dict[str, tuple[str, float]] = {}

    @property
    def errors(self) -> dict[str, str]:
        since = trio.current_time() - RESTART_SECONDS - WELL_AFTER_SECONDS
        return {name: error for name, (error, at) in self._failures.items() if at > since}

    def start(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        self._nursery.start_soon(self._keep_running, name, work, name=f"{name} {self._world}")

    async def _keep_running(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await work()
            except Exception as error:
                logger.exception("World %r: the worker %r failed, and starts again", self._world, name)
                cause = str(error) if isinstance(error, Unavailable) else type(error).__name__
                self._failures[name] = cause, trio.current_time()
                await trio.sleep(RESTART_SECONDS)
