"""A town's health, from that of its worlds, its models and its cluster."""

from collections.abc import Collection
from typing import Literal

from townsfolk.world.api.answers import Health, WorldHealth
from townsfolk.world.cluster.member import Cluster
from townsfolk.world.llm.language_model import LanguageModel
from townsfolk.world.search.models import Models
from townsfolk.world.search.shared_embedder import Embedding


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
