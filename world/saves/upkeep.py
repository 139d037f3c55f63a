"""A world's background workers, and the one that finishes its saves."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

import trio
from sqlalchemy import Connection

from townsfolk.world.api.errors import Unavailable
from townsfolk.world.core.signals import Signal
from townsfolk.world.store import spaces
from townsfolk.world.store.spaces import FIRST_KEY, Key, Space
from townsfolk.world.store.world_store import WorldStore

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


async def finish_saves(store: WorldStore, new_saves: Signal) -> None:
    """In short transactions, so that commits get their turn between them."""
    copied: dict[Space, Key] = {}
    while True:
        more = new_saves.next
        found = await store.read(partial(spaces.spaces_of, world=store.id))
        while any(each.copying or each.is_discarded for each in found.values()):
            found = await store.write(partial(_stride, store, copied))
        copied.clear()
        await more.wait()


def _stride(store: WorldStore, copied: dict[Space, Key], connection: Connection) -> dict[str, Space]:
    """A failure ends the worker, so `copied` never runs ahead of what is stored."""
    found = spaces.spaces_of(connection, store.id).values()
    for gone in copied.keys() - found:
        del copied[gone]
    # Clearing comes first, so that a copy takes the room that it frees.
    if discarded := next((each for each in found if each.is_discarded), None):
        spaces.clear_stride(connection, discarded.id)
    elif save := next((each for each in found if each.copying), None):
        copied[save] = (
            spaces.copy_stride(connection, store.live, save.id, copied.get(save, FIRST_KEY)) or FIRST_KEY
        )
    return spaces.spaces_of(connection, store.id)
