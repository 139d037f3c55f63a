"""What an open town changes in its process, and gives back."""

from threadpoolctl import ThreadpoolController

from support.embedders import WordsEmbedder
from support.game import Game


async def test_matrices_are_multiplied_on_one_thread_only_while_a_town_is_open(tmp_path):
    blas = ThreadpoolController().select(user_api="blas")

    def most_threads():
        return max(library["num_threads"] for library in blas.info())

    with blas.limit(limits=2):
        async with Game.open(tmp_path, WordsEmbedder()):
            assert most_threads() == 1
        assert most_threads() == 2
