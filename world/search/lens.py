"""One world as one embedder sees it."""

from collections.abc import Collection

from townsfolk.memory.search.embedder import Vector
from townsfolk.world.search.shared_embedder import Embedding, Lane
from townsfolk.world.store.vectors import VectorCache
from townsfolk.world.store.world_store import WorldStore


class Lens:
    """Work that awaits holds on to one lens, so a switch of models cannot mix their vectors."""

    def __init__(self, store: WorldStore, embedding: Embedding) -> None:
        self.embedding = embedding
        self.cache = VectorCache(store.id, embedding.name)
        self._store = store

    @property
    def is_current(self) -> bool:
        return self.cache == self._store.vectors

    async def vectors_for(self, texts: Collection[str], lane: Lane | None = None) -> dict[str, Vector]:
        """A text that the world has met before costs no call to the model."""
        known = self.cache.known(self._store.instant, texts)
        return known | await self.embedding.embed([text for text in texts if text not in known], lane)
