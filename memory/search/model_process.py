"""A model in a process of its own, away from the step's GIL and faiss's OpenMP. It loads on first use."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Role = Literal["embedder", "reranker"]
Task = Literal["run", "ask", "is_asymmetric", "encode"]
START_AGAIN = None
"""The answer of a process that wants a fresh one to take its place."""


class ModelError(Exception):
    """The model could not be loaded, or stopped."""


class ModelProcess:
    def __init__(self, role: Role, name: str, threads: int) -> None:
        self.name = name
        self._role = role
        self._threads = threads
        self._lock = threading.Lock()
        self._worker: subprocess.Popen[bytes] | None = None
        self._last_to_answer: subprocess.Popen[bytes] | None = None

    @property
    def is_loaded(self) -> bool:
        worker = self._worker
        return worker is not None and worker is self._last_to_answer and worker.poll() is None

    def run(self, inputs: Sequence[str | tuple[str, str]]) -> NDArray[np.float32]:
        return np.asarray(self.call("run", inputs), dtype=np.float32)

    def call(self, task: Task, inputs: Sequence[str | tuple[str, str]]) -> Any:
        with self._lock:
            if (answer := self._ask(task, inputs)) is START_AGAIN:
                self.close()
                answer = self._ask(task, inputs)
            if isinstance(answer, str):
                self.close()
                raise ModelError(f"The {self._role} {self.name!r} failed: {answer}")
            self._last_to_answer = self._worker
            return answer

    def _ask(self, task: Task, inputs: Sequence[str | tuple[str, str]]) -> Any:
        if self._worker is None or self._worker.poll() is not None:
            self._worker = self._start()
        worker = self._worker
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((task, list(inputs)), worker.stdin)
            worker.stdin.flush()
            return pickle.load(worker.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return "its process stopped."

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            with suppress(OSError), worker:
                worker.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        arguments = [self._role, self.name, str(self._threads)]
        # Its own session keeps Ctrl-C for the parent. It ends when its input closes, even after kill -9.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
