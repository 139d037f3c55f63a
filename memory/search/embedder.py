"""Text to vectors. The model runs in a process of its own, away from the step's GIL and faiss's OpenMP."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Vector = NDArray[np.float32]


class EmbedderError(Exception):
    """The model could not be loaded, or stopped."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with every vector, so that the vectors of two models never mix."""

    def embed(self, texts: Sequence[str]) -> Vector:
        """One row of length 1 for each text. Blocks, and is called from a thread."""

    def close(self) -> None:
        """Free the model and end any call under way. A later call loads it again."""


class SentenceEmbedder:
    """A sentence-transformers model, by name or folder, loaded on first use."""

    def __init__(self, name: str = DEFAULT_MODEL, threads: int = 1) -> None:
        self.name = name
        self._threads = threads
        self._lock = threading.Lock()
        self._worker: subprocess.Popen[bytes] | None = None

    def embed(self, texts: Sequence[str]) -> Vector:
        with self._lock:
            if self._worker is None or self._worker.poll() is not None:
                self._worker = self._start()
            worker = self._worker
            assert worker.stdin and worker.stdout
            try:
                pickle.dump(list(texts), worker.stdin)
                worker.stdin.flush()
                answer: Vector | str = pickle.load(worker.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                answer = "its process stopped"
            if isinstance(answer, str):
                self.close()
                raise EmbedderError(f"The embedder {self.name!r} failed: {answer}")
            return answer

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            with suppress(OSError), worker:
                worker.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", self.name, str(self._threads)]
        # Its own session keeps Ctrl-C for the parent. It ends when its input closes, even after kill -9.
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
