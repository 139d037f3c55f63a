"""`townsfolk train`."""

from contextlib import closing
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from townsfolk.actors.dialogue.understanding.purport import PurportModel
from townsfolk.actors.dialogue.understanding.weights import ReaderModel
from townsfolk.actors.model.purport import MARKS, MOVES
from townsfolk.memory.search.default_model import DEFAULT_MODEL
from townsfolk.memory.search.embedder import SentenceEmbedder
from townsfolk.memory.search.model_process import ModelError
from townsfolk.tools.terminal import progress_bar, refusing_bad_input
from townsfolk.tools.text_files import check_writable, write_bytes
from townsfolk.tools.training.examples import shipped_examples
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.api.settings import settings_with
from townsfolk.world.search.shared_embedder import purport_file, reader_file

THREADS = 2
"""Fixed, as the last digits of a sum depend on it."""


def train(
    model: Annotated[
        str | None, typer.Option(show_default="the configured one", help="The embedder's name or folder.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(show_default="where a server finds it", help="The file to write.")
    ] = None,
    only_purport: Annotated[
        bool, typer.Option("--only-purport", help="Only moves and themes, which takes five minutes.")
    ] = False,
) -> None:
    """Train the reader of speech for an embedder. The default embedder comes with one."""
    # They take seconds to import, which no other command should pay.
    import torch

    from townsfolk.tools.training.purport_fit import shipped, train_purport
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
                progress, examples = partial(progress_bar, log=True), shipped("moves", MOVES)
                purport = train_purport(examples, shipped("themes", MARKS), embedder, progress)
                _write(purport_file(path), purport)
                if not only_purport:
                    _write(path, train_reader(shipped_examples(), embedder, progress))
        except ModelError as error:
            raise Unavailable(str(error)) from None
    typer.echo(f"The reader for {name} is in {path}.")


def _write(path: Path, model: ReaderModel | PurportModel) -> None:
    model.save(content := BytesIO())
    write_bytes(path, content.getvalue())
