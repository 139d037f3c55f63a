"""`townsfolk serve` with a stand-in for every model, so that it starts quickly and downloads nothing."""

import typer

from support.embedders import WordsEmbedder
from townsfolk.server import serve
from townsfolk.world.town import town

if __name__ == "__main__":
    town.SentenceEmbedder = lambda name, _: WordsEmbedder(name)
    typer.run(serve)
