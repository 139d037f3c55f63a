"""Worlds that last as long as a command."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory

from townsfolk.memory.search.default_model import DEFAULT_MODEL
from townsfolk.memory.search.embedder import Embedder, SentenceEmbedder
from townsfolk.world import Town, open_town
from townsfolk.world.api.settings import settings_with


@asynccontextmanager
async def scratch_town(shared: Embedder | None = None, **flags: object) -> AsyncIterator[Town]:
    """Never the user's own store, whatever the environment says."""
    with TemporaryDirectory(prefix="townsfolk-") as folder:
        async with open_town(settings_with(data=folder, **flags), shared) as town:
            yield town


def configured_embedder() -> SentenceEmbedder:
    settings = settings_with()
    return SentenceEmbedder(settings.embedder or DEFAULT_MODEL, settings.embedder_threads)
