"""Working off the texts that still lack a vector, weightiest first and behind all live work."""

import logging
from collections.abc import Callable

import trio

from townsfolk.world.api.errors import TownsfolkError
from townsfolk.world.core.signals import Signal
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.shared_embedder import CHUNK, Lane
from townsfolk.world.store.world_store import WorldStore

RETRY_SECONDS = 60

logger = logging.getLogger(__name__)


async def work_off_backlog(store: WorldStore, lens: Callable[[], Lens], arrivals: Signal) -> None:
    while True:
        more = arrivals.next
        try:
            if not await _embed_heaviest(store, lens()):
                await more.wait()
        except TownsfolkError as error:
            logger.warning("World %r: vectors stay pending for now. %s", store.id, error)
            await trio.sleep(RETRY_SECONDS)


async def _embed_heaviest(store: WorldStore, lens: Lens) -> bool:
    texts = await store.read(lambda connection: lens.cache.heaviest_waiting(connection, CHUNK))
    if texts:
        vectors = await lens.vectors_for(texts, Lane.BACKGROUND)
        if lens.is_current:
            await store.write(lambda connection: lens.cache.put(connection, vectors))
    return bool(texts)
