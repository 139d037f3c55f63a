"""The client for a game with threads, or with none."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Self

import httpx

from .errors import Unreachable
from .retries import outcome_of
from .session import FLUSH_SECONDS, Json, Script, Session


class Client(Session[Json]):
    def __init__(
        self,
        url: str,
        world: str,
        *,
        key: str | None = None,
        patience: float = 60,
        timeout: float = 120,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        """`patience` is the seconds for which a request is tried again, and `timeout` those for one try."""
        self._http = httpx.Client(base_url=url, timeout=timeout, transport=transport)
        self._turn = threading.RLock()
        self._closed = threading.Event()
        super().__init__(self._http, world, key, patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """What is pending is not sent."""
        self._closed.set()
        self._http.close()

    def outputs(self, *, follow: bool = False, **filters: object) -> Iterator[Json]:
        """The feed after `cursor`, up to its end; with `follow`, for ever and through any outage."""
        while (page := self._run(self._reading(filters, follow=follow)))["items"] or follow:
            yield from self._items_of(page)

    @contextmanager
    def sending(self) -> Iterator[None]:
        """A thread sends what is reported within the block. Its end waits for the rest, unless it fails."""
        is_over = threading.Event()

        def keep_flushing() -> None:
            with suppress(Unreachable):
                while not is_over.wait(FLUSH_SECONDS):
                    self._run(self._flushing_patiently(), in_turn=True)

        threading.Thread(target=keep_flushing, name="townsfolk", daemon=True).start()
        try:
            yield
        finally:
            is_over.set()
        self.flush()

    def _run(self, script: Script, *, in_turn: bool = False) -> Json:
        with self._turn if in_turn else nullcontext():
            outcome = None
            while not self._closed.is_set():
                try:
                    step = script.send(outcome)
                except StopIteration as end:
                    answer: Json = end.value
                    return answer
                if isinstance(step, httpx.Request):
                    outcome = outcome_of(self._http, step)
                else:
                    self._closed.wait(step)
        raise Unreachable("The client has been closed.")
