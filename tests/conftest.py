import pytest

from support.embedders import Remembering, WordsEmbedder
from support.game import Game
from support.postgresql import INITDB, Postgres
from townsfolk.memory.search.embedder import SentenceEmbedder


def pytest_collection_modifyitems(items):
    """This slow test would come last, and run while the other workers have nothing left to do."""
    items.sort(key=lambda item: item.name != "test_a_real_endpoint")


@pytest.fixture(scope="session")
def real_embedder():
    embedder = Remembering(SentenceEmbedder())
    yield embedder
    embedder.close()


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
