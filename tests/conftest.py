from contextlib import closing

import pytest

from support.embedders import Remembering, WordsEmbedder
from support.game import Game
from support.postgresql import INITDB, Postgres
from townsfolk.memory.search.embedder import SentenceEmbedder
from townsfolk.world.town import town


def pytest_collection_modifyitems(items):
    """This slow test would come last, and run while the other workers have nothing left to do."""
    items.sort(key=lambda item: item.name != "test_a_real_endpoint")


@pytest.fixture(scope="session")
def real_embedder():
    with closing(SentenceEmbedder()) as embedder:
        yield Remembering(embedder)


@pytest.fixture(autouse=True)
def one_default_model(real_embedder, monkeypatch):
    """Loading it takes five seconds, so the commands that run in this process share it."""

    def embedder(name, threads):
        return real_embedder if name == real_embedder.name else SentenceEmbedder(name, threads)

    monkeypatch.setattr(town, "SentenceEmbedder", embedder)


@pytest.fixture(scope="session")
def postgres_server():
    if INITDB is None:
        pytest.skip("it needs PostgreSQL, which .ci/run installs")
    with Postgres.running() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    yield postgres_server
    postgres_server.drop_databases()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request):
    Game.postgres = request.getfixturevalue("postgres") if request.param == "postgresql" else None
    yield
    Game.postgres = None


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
