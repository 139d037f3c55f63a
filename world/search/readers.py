"""Finding the reader of speech that was trained for an embedder."""

import logging
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

from huggingface_hub import cached_assets_path

from townsfolk.actors.dialogue.understanding.weights import ReaderModel, shipped_model
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.search.embedder import DEFAULT_MODEL
from townsfolk.world.api.settings import Settings

logger = logging.getLogger(__name__)


def reader_file(embedder: str, settings: Settings) -> Path:
    folder = settings.readers or cached_assets_path("townsfolk", "readers", "1")
    return folder / f"{Path(embedder).name}-{fingerprint(embedder)[:8]}.npz"


def reader_for(embedder: str, settings: Settings) -> ReaderModel | None:
    """It looks each time, so that a running server takes up one that has just been trained."""
    if embedder == DEFAULT_MODEL:
        return shipped_model()
    path = reader_file(embedder, settings)
    return _loaded(path, path.stat().st_mtime_ns) if path.exists() else None


@lru_cache(maxsize=4)
def _loaded(path: Path, _changed_at: int) -> ReaderModel | None:
    try:
        with path.open("rb") as file:
            return ReaderModel.load(file)
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        logger.error("The reader %s cannot be used (%s). Run `townsfolk train` again.", path, error)
        return None
