"""`townsfolk train`."""

from contextlib import closing
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from townsfolk.memory.search.embedder import DEFAULT_MODEL, SentenceEmbedder
from townsfolk.memory.search.model_process import ModelError
from townsfolk.tools.terminal import progress_bar, refusing_bad_input
from townsfolk.tools.text_files import check_writable, write_bytes
from townsfolk.tools.training.examples import shipped_examples
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.api.settings import settings_with
from townsfolk.world.search.shared_embedder import reader_file

THREADS = 2
"""Fixed, as the last digits of a sum depend on it."""


def train(
    model: Annotated[
        str | None, typer.Option(show_default="the configured one", help="The embedder's name or folder.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(show_default="where a server finds it", help="The file to write.")
    ] = None,
) -> None:
    """Train the reader of speech for an embedder. The default embedder comes with one."""
    # They take seconds to import, which no other command should pay.
    import torch

    from townsfolk.tools.training.trainer import train_reader

    with refusing_bad_input():
        settings = settings_with()
        name = model or settings.embedder or DEFAULT_MODEL
        # As `reindex` names a folder.
        name = str(Path(name).resolve()) if Path(name).is_dir() else name
        path = out or reader_file(name, settings)
        check_writable(path)
        torch.set_num_threads(THREADS)
        try:
            with closing(SentenceEmbedder(name, THREADS)) as embedder:
                reader = train_reader(shipped_examples(), embedder, partial(progress_bar, log=True))
        except ModelError as error:
            raise Unavailable(f"{error} Check the model's name or folder.") from None
        reader.save(content := BytesIO())
        write_bytes(path, content.getvalue())
    typer.echo(f"The reader for {name} is in {path}.")
