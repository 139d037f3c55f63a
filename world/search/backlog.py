"""Working off the texts that still lack a vector, weightiest first and behind all live work."""

import logging
from collections.abc import Callable

import trio

from townsfolk.world.api.errors import TownsfolkError
from townsfolk.world.core.writer import Writer
from townsfolk.world.search.lens import Lens
from townsfolk.world.search.shared_embedder import CHUNK, Lane
from townsfolk.world.store.world_store import WorldStore

RETRY_SECONDS = 60
LONGEST_REST_SECONDS = 2
"""Under a flood of events the backlog all but rests, and leaves the other cores to other worlds."""

logger = logging.getLogger(__name__)


async def work_off_backlog(store: WorldStore, lens: Callable[[], Lens], writer: Writer) -> None:
    while True:
        more = writer.new_backlog.next
        try:
            with trio.move_on_after(LONGEST_REST_SECONDS):
                await writer.rested()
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
