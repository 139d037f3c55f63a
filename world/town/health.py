"""A town's health, from its worlds, models and cluster; and the calls that keep its embedders loaded."""

import logging
from collections.abc import Collection
from typing import Literal

from townsfolk.memory.search.scale import PROBE_TEXTS
from townsfolk.world.api.answers import Health, WorldHealth
from townsfolk.world.api.errors import TownsfolkError, Unavailable
from townsfolk.world.cluster.member import Cluster
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.search.models import Models
from townsfolk.world.search.shared_embedder import Embedding, Lane
from townsfolk.world.speech.reading import read_alone

logger = logging.getLogger(__name__)


def town_health(
    worlds: dict[str, WorldHealth],
    models: Models,
    llm: LanguageModel | None,
    embedding: Embedding,
    in_use: Collection[str],
    cluster: Cluster | None,
) -> Health:
    """`embedding` is the one that a new world would get, and `in_use` names those that the worlds have."""
    embedder = embedding.health()
    reranker_error = models.reranker.error if models.reranker else None
    voice = llm.health() if llm else None
    lease_error = cluster.error if cluster else None
    peer_errors = cluster.peer_errors if cluster else {}
    status: Literal["ok", "degraded", "failing"] = "ok"
    if (
        lease_error
        or any(world.store_error or world.worker_errors for world in worlds.values())
        or any(models.embedding(model).has_broken_down for model in in_use)
    ):
        status = "failing"
    elif (
        embedder.error
        or reranker_error
        or peer_errors
        or (voice and voice.error)
        or any(world.set_aside or world.embedder.error for world in worlds.values())
    ):
        status = "degraded"
    return Health(
        status=status,
        embedder=embedder,
        reranker_error=reranker_error,
        lease_error=lease_error,
        peer_errors=peer_errors,
        placement=cluster.placement if cluster else {},
        voice=voice,
        worlds=worlds,
    )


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
