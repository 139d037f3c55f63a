"""The client for asyncio and Trio."""

from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, nullcontext
from typing import Self

import anyio
import httpx

from .retries import Outcome
from .session import FLUSH_SECONDS, Json, Script, Session


class AsyncClient(Session[Awaitable[Json]]):
    def __init__(
        self,
        url: str,
        world: str,
        *,
        key: str | None = None,
        patience: float = 60,
        timeout: float = 120,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        """`patience` is the seconds for which a request is tried again, and `timeout` those for one try."""
        self._http = httpx.AsyncClient(base_url=url, timeout=timeout, transport=transport)
        self._turn = anyio.Lock()
        super().__init__(self._http, world, key, patience)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """What is pending is not sent."""
        await self._http.aclose()

    async def outputs(self, *, follow: bool = False, **filters: object) -> AsyncIterator[Json]:
        """The feed after `cursor`, up to its end; with `follow`, for ever and through any outage."""
        while (page := await self._run(self._reading(filters, follow=follow)))["items"] or follow:
            for item in self._items_of(page):
                yield item

    @asynccontextmanager
    async def sending(self) -> AsyncIterator[None]:
        """A task sends what is reported within the block. Its end waits for the rest, unless it fails."""

        async def keep_flushing() -> None:
            while True:
                await anyio.sleep(FLUSH_SECONDS)
                await self._run(self._flushing_patiently(), in_turn=True)

        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(keep_flushing)
                yield
                tasks.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            # The task is this client's own affair: the game gets its exception back as it was raised.
            raise group.exceptions[0] if len(group.exceptions) == 1 else group from None
        await self.flush()

    async def _run(self, script: Script, *, in_turn: bool = False) -> Json:
        async with self._turn if in_turn else nullcontext():
            outcome = None
            while True:
                try:
                    step = script.send(outcome)
                except StopIteration as end:
                    answer: Json = end.value
                    return answer
                if isinstance(step, httpx.Request):
                    outcome = await self._outcome_of(step)
                else:
                    await anyio.sleep(step)

    async def _outcome_of(self, request: httpx.Request) -> Outcome:
        try:
            return await self._http.send(request)
        except httpx.TransportError as error:
            return error
