import pytest

from support.embedders import Remembering, WordsEmbedder
from support.game import Game
from townsfolk.memory.search.embedder import SentenceEmbedder


@pytest.fixture(scope="session")
def real_embedder():
    embedder = Remembering(SentenceEmbedder())
    yield embedder
    embedder.close()


@pytest.fixture
async def game(tmp_path):
    """A village over HTTP, with a quick stand-in for the embedder."""
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        yield game


@pytest.fixture
async def real_game(tmp_path, real_embedder):
    async with Game.open(tmp_path, real_embedder) as game:
        await game.found_village()
        yield game
