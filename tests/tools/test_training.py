"""Training a reader, on a part of the examples so that it is quick."""

import io
from contextlib import closing, nullcontext

from support.embedders import Remembering
from support.game import Game
from townsfolk.memory.search.embedder import SentenceEmbedder
from townsfolk.tools.training.examples import shipped_examples
from townsfolk.tools.training.trainer import train_reader
from townsfolk.world import Settings
from townsfolk.world.search.shared_embedder import reader_file

OTHER = "sentence-transformers/all-MiniLM-L6-v2"


def a_few_of_each_label():
    examples = [each for each in shipped_examples() if each.text.isascii()]
    kinds = {(label, each.is_held_back) for each in examples for label in each.labels}
    return [each for each in examples if not each.labels][:50] + [
        example
        for label, is_held_back in sorted(kinds)
        for example in [
            each for each in examples if label in each.labels and each.is_held_back == is_held_back
        ][: 3 if is_held_back else 8]
    ]


def trained(examples, encoder):
    train_reader(examples, encoder, lambda *_: nullcontext(lambda _: None)).save(file := io.BytesIO())
    return file.getvalue()


async def test_another_embedder_gets_its_own_reader_repeatably_and_with_no_restart(tmp_path):
    with closing(SentenceEmbedder(OTHER)) as embedder:
        examples, encoder = a_few_of_each_label(), Remembering(embedder)
        reader = trained(examples, encoder)
        assert reader == trained(examples, encoder)
        async with Game.open(tmp_path, embedder, readers=tmp_path) as game:
            await game.found_village()

            async def read():
                (reading,) = (await game.post("/read", texts=["Thank you so much!"]))["items"]
                return (await game.get("/index"))["has_reader"], "thanks" in reading["acts"]

            assert await read() == (False, True)
            path = reader_file(OTHER, Settings(readers=tmp_path))
            path.write_bytes(reader[:1000])
            assert await read() == (False, True)
            path.write_bytes(reader)
            assert await read() == (True, True)
