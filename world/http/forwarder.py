"""Taking a request for any world: it is served here, passed on to its server, or held during a move."""

import re
from http import HTTPStatus

import httpx
import trio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from townsfolk.actors.model.fields import CONTROL_CHARACTER
from townsfolk.world.api.errors import Unavailable
from townsfolk.world.api.settings import SHORTEST_KEEP_ALIVE
from townsfolk.world.cluster.member import Cluster
from townsfolk.world.core.in_flight import InFlight
from townsfolk.world.http.problems import problem
from townsfolk.world.town.town import Town

FORWARDED = "townsfolk-forwarded"
CONNECT_SECONDS = 2
_WORLD = re.compile("/v1/worlds/([^/]+)")
_PASSED_ON = (
    "authorization",
    "accept",
    "content-type",
    "content-length",
    "last-event-id",
    "if-match",
    "if-none-match",
)
_PER_HOP = ("connection", "transfer-encoding", "date", "server")
_AGAIN = "Send the request again, unless it is an advance `by` with no `id`: then read the clock first."
_MOVING = f"The world is moving to another server. {_AGAIN}"
_OTHER_KEYS = "It refuses a key that this server takes. Give every server the same keys."


def client_for_forwarding() -> httpx.AsyncClient:
    # An answer may take as long as it likes: it is given up when its server's lease runs out.
    timeout, limits = (
        httpx.Timeout(None, connect=CONNECT_SECONDS),
        httpx.Limits(max_connections=None, keepalive_expiry=SHORTEST_KEEP_ALIVE - 1),
    )
    return httpx.AsyncClient(timeout=timeout, limits=limits, trust_env=False)


class Forward:
    def __init__(self, app: ASGIApp, town: Town, cluster: Cluster, http: httpx.AsyncClient) -> None:
        self._app = app
        self._town = town
        self._cluster = cluster
        self._http = http

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        named = _WORLD.match(scope.get("path", ""))
        if named is None or CONTROL_CHARACTER.search(named[1]):
            await self._app(scope, receive, send)
            return
        has_begun = False

        async def noting(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            # Cancelled halfway through the headers, Hypercorn would send them again, fail, and stop serving.
            with trio.CancelScope(shield=message["type"] == "http.response.start"):
                await send(message)

        try:
            in_flight, address = await self._find(
                named[1], may_pass_on=FORWARDED not in Request(scope).headers
            )
            if scope["method"] == "DELETE" and named[0] == scope["path"] and not address:
                # Closing the world ends its requests, and must not end this one.
                in_flight = InFlight()
            with in_flight.one() as flight:
                await (
                    self._pass_on(address, scope, receive, noting)
                    if address
                    else self._app(scope, receive, noting)
                )
            if flight.cancelled_caught:
                raise Unavailable(_MOVING)
        except Unavailable as error:
            # Once an answer has begun, leaving it unfinished is the only way to tell the caller.
            if not has_begun:
                await problem(HTTPStatus.SERVICE_UNAVAILABLE, str(error))(scope, receive, send)

    async def _find(self, world: str, *, may_pass_on: bool) -> tuple[InFlight, str | None]:
        """With the address of its server, unless that is this one or there is no such world."""
        cluster = self._cluster
        with trio.move_on_after(cluster.lease_seconds):
            while True:
                change = cluster.changes.next
                if (in_flight := self._town.in_flight_at(world)) and not in_flight.is_closed:
                    return in_flight, None
                if (holding := await cluster.holding_of(world)) is None:
                    return InFlight(), None
                if (server := cluster.servers.get(holding.server or "")) and server != cluster.me:
                    if not may_pass_on:
                        break
                    return cluster.in_flight[server.id], server.address
                await change.wait()
        raise Unavailable(_MOVING)

    async def _pass_on(self, address: str, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        headers = [(name, value) for name, value in request.headers.raw if name.decode() in _PASSED_ON]
        target = scope["raw_path"] + (b"?" + scope["query_string"] if scope["query_string"] else b"")
        try:
            async with self._http.stream(
                request.method,
                address,
                headers=[*headers, (FORWARDED.encode(), b"1")],
                content=request.stream(),
                extensions={"target": target},
            ) as answer:
                is_refused = answer.status_code == HTTPStatus.UNAUTHORIZED
                self._cluster.note_peer(address, _OTHER_KEYS if is_refused else None)
                kept = {name: value for name, value in answer.headers.items() if name not in _PER_HOP}
                await StreamingResponse(answer.aiter_raw(), answer.status_code, kept)(scope, receive, send)
        except* httpx.TransportError as errors:
            cause = type(errors.exceptions[0]).__name__
            self._cluster.note_peer(address, f"{cause}. If it is up, check its TOWNSFOLK_ADDRESS.")
            raise Unavailable(f"The server that runs this world does not answer. {_AGAIN}") from None
        except* ClientDisconnect:
            pass
