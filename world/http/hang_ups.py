"""Ending a long-poll when its caller hangs up, so that it does not keep its place."""

import trio
from starlette.datastructures import QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class EndWithCaller:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "wait" not in QueryParams(scope["query_string"]):
            await self._app(scope, receive, send)
            return
        passing, passed = trio.open_memory_channel[Message](1)

        async def watch() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await passing.send(message)
            nursery.cancel_scope.cancel()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(watch)
            await self._app(scope, passed.receive, send)
            nursery.cancel_scope.cancel()
