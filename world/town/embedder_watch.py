"""Keeping a town's embedders loaded, and noticing one that has stopped."""

import logging
from collections.abc import Collection

from townsfolk.memory.search.scale import PROBE_TEXTS
from townsfolk.world.api.errors import TownsfolkError, Unavailable
from townsfolk.world.search.models import Models
from townsfolk.world.search.shared_embedder import Lane
from townsfolk.world.speech.reading import read_alone

logger = logging.getLogger(__name__)


async def warm_up(models: Models, names: Collection[str]) -> None:
    for name in sorted(names):
        logger.info("Loading the embedder %s; speech waits for it, other events do not", name)
        try:
            await read_alone(embedding := models.embedding(name), PROBE_TEXTS[:1])
        except Unavailable as error:
            logger.error("%s", error)
        else:
            logger.info("The embedder is ready")
            if embedding.reader is None:
                logger.warning("%s has no reader, so speech is read less well. Run `townsfolk train`.", name)


async def probe(models: Models, names: Collection[str]) -> None:
    """A call shows that one has stopped, and brings back one that had."""
    for embedding in map(models.embedding, names):
        if embedding.has_broken_down or embedding.health().status == "ready":
            try:
                await embedding.embed(PROBE_TEXTS[:1], Lane.BACKGROUND)
            except TownsfolkError as error:
                logger.error("%s", error)
