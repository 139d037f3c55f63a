"""Calling a model from Trio, with a deadline."""

from collections.abc import Callable
from typing import TypeVar

import trio

from townsfolk.memory.search.embedder import Embedder
from townsfolk.memory.search.model_process import ModelError, ModelProcess, Role
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.api.settings import Settings

T = TypeVar("T")


class Caller:
    """One call at a time. A model that misses its deadline is stopped, and the next call loads it again."""

    def __init__(self, role: Role, model: Embedder | ModelProcess, settings: Settings) -> None:
        self._role = role
        self._model = model
        self._settings = settings
        self._turn = trio.Lock()
        self._thread = trio.CapacityLimiter(1)

    async def call(self, work: Callable[[], T]) -> T:
        async with self._turn:
            seconds, setting = self._deadline()
            try:
                with trio.move_on_after(seconds):
                    return await trio.to_thread.run_sync(work, limiter=self._thread, abandon_on_cancel=True)
            except ModelError as error:
                raise Unavailable(str(error)) from None
            self._model.close()
            raise Unavailable(f"The {self._role} gave no answer in {seconds:g} seconds (`{setting}`).")

    def _deadline(self) -> tuple[float, str]:
        loading = self._settings.embedder_timeout_seconds, "embedder_timeout_seconds"
        is_loaded = isinstance(self._model, ModelProcess) and self._model.is_loaded
        answering = self._settings.embedder_answer_seconds, "embedder_answer_seconds"
        return min(loading, answering) if is_loaded else loading
