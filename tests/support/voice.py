"""A village that speaks through a language model."""

from contextlib import asynccontextmanager

from support.embedders import WordsEmbedder
from support.game import Game


@asynccontextmanager
async def voiced(folder, url, **settings):
    async with Game.open(
        folder, WordsEmbedder(), **{"voice_url": url, "voice_model": "m"} | settings
    ) as game:
        await game.found_village()
        yield game
