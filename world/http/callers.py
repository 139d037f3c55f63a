"""Allowances for what games and browsers can send, and for what they do with an answer."""

from http import HTTPStatus

from fastapi.sse import format_sse_event
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from townsfolk.world.http.feed_routes import EVENT_STREAM, RECONNECT_MS, STREAM_HEADERS, STREAM_PATH
from townsfolk.world.http.problems import METHOD_OVERRIDE, problem

_OVERRIDING = ("PUT", "PATCH", "DELETE")


def open_to(origins: tuple[str, ...], app: ASGIApp) -> ASGIApp:
    if not origins:
        return app
    return CORSMiddleware(
        app,
        origins,
        allow_methods=["*"],
        allow_headers=["Authorization", "If-Match", "If-None-Match", "Last-Event-ID", METHOD_OVERRIDE],
        allow_private_network=True,
        expose_headers=["ETag", "Retry-After"],
    )


def without_websockets(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        cure = "There are no websockets here. Follow a feed by /outputs?wait=30 or /outputs/stream."
        await (problem(HTTPStatus.BAD_REQUEST, cure) if scope["type"] == "websocket" else app)(
            scope, receive, send
        )

    return serve


def with_method_override(app: ASGIApp) -> ASGIApp:
    """For engines that have only GET and POST."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        meant = Headers(scope=scope).get(METHOD_OVERRIDE, "").upper() if scope["type"] == "http" else None
        if not meant or meant == scope["method"]:
            await app(scope, receive, send)
        elif scope["method"] == "POST" and meant in _OVERRIDING:
            await app({**scope, "method": meant}, receive, send)
        else:
            cure = f"{METHOD_OVERRIDE} goes with a POST, and names one of {', '.join(_OVERRIDING)}."
            await problem(HTTPStatus.BAD_REQUEST, cure)(scope, receive, send)

    return serve


def with_lasting_streams(app: ASGIApp) -> ASGIApp:
    """A browser's EventSource gives up for good on an error, and comes back to a stream that has ended."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not scope["path"].endswith(STREAM_PATH):
            await app(scope, receive, send)
            return
        passing = [HTTPStatus.SERVICE_UNAVAILABLE]
        if EVENT_STREAM in Headers(scope=scope).get("accept", ""):
            passing.append(HTTPStatus.TOO_MANY_REQUESTS)
        refusal: bytearray | None = None

        async def send_or_keep(message: Message) -> None:
            nonlocal refusal
            if message.get("status") in passing:
                refusal = bytearray()
            if refusal is None:
                await send(message)
            else:
                refusal += message.get("body", b"")

        await app(scope, receive, send_or_keep)
        if refusal is not None:
            ending = format_sse_event(comment=refusal.decode(errors="replace"), retry=RECONNECT_MS)
            await Response(ending, headers=STREAM_HEADERS, media_type=EVENT_STREAM)(scope, receive, send)

    return serve
