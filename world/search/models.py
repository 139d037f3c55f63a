"""The models that a town's worlds share. Each is loaded when first needed."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from townsfolk.memory.search.column import Figures
from townsfolk.memory.search.embedder import Embedder
from townsfolk.memory.search.model_process import ModelProcess
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.api.settings import Settings
from townsfolk.world.search.calls import Caller
from townsfolk.world.search.shared_embedder import Embedding


class Reranker:
    def __init__(self, name: str, settings: Settings) -> None:
        self.error: str | None = None
        self._process = ModelProcess("reranker", name, settings.embedder_threads)
        self._caller = Caller("reranker", self._process, settings)
        self.close = self._process.close

    async def opinions(self, query: str, texts: Sequence[str]) -> Figures:
        pairs = [(query, text) for text in texts]
        try:
            scores = await self._caller.call(lambda: self._process.run(pairs))
        except Unavailable as error:
            self.error = str(error)
            raise Unavailable(
                f"{error} Check TOWNSFOLK_RERANKER, or switch the `rerank` stage off."
            ) from None
        self.error = None
        return scores.astype(np.float64)


class Models:
    def __init__(self, embedder_named: Callable[[str], Embedder], settings: Settings) -> None:
        self.reranker = Reranker(settings.reranker, settings) if settings.reranker else None
        self._embedder_named = embedder_named
        self._settings = settings
        self._embeddings: dict[str, Embedding] = {}
        self._users: dict[str, Collection[str]] = {}

    def embedding(self, model: str) -> Embedding:
        if model not in self._embeddings:
            self._embeddings[model] = Embedding(self._embedder_named(model), self._settings)
        return self._embeddings[model]

    def in_use_by(self, world: str, *models: str) -> None:
        """Frees the memory of a model that this world has stopped using, unless another uses it."""
        given_up, self._users[world] = self._users.get(world, ()), models
        for model in given_up:
            if model in self._embeddings and not any(model in used for used in self._users.values()):
                self._embeddings[model].retire()

    def forget(self, world: str) -> None:
        """Its model stays loaded, for the next world."""
        self._users.pop(world, None)

    def close(self) -> None:
        if self.reranker:
            self.reranker.close()
