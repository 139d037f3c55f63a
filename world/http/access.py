"""Who may do what: keys and their roles, and the guard of a server that has none."""

from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from townsfolk.world.api.errors import Forbidden, Unavailable
from townsfolk.world.http.keys import Key, Keyring, Role
from townsfolk.world.http.problems import problem
from townsfolk.world.studio.routes import is_studio

NEEDS_NO_KEY = ("/healthz", "/openapi.json")
OWNER = Key(name="this machine", role="designer", sha256="")
"""Whoever reaches a server that has no keys."""

# A route that is not named here takes a read-only key if it is a GET, and a designer's if it is not.
ROLES: dict[Role, tuple[str, ...]] = {
    "read-only": ("read", "read_in_world", "recall", "brief", "run_audit"),
    "game": (
        *(
            "put_world",
            "put_clock",
            "advance_clock",
            "send_events",
            "talk",
            "talk_to_group",
            "settle_step",
            "put_bond",
            "put_fact",
            "put_tie",
            "put_ties",
            "delete_tie",
        ),
        *("put_player", "put_entity", "export_player", "erase_player", "erase_players"),
        *("spawn", "rename_npc", "retire_npc", "revive_npc"),
        *("put_stage", "sketch_npc", "start_story", "delete_story"),
        *("save", "load", "delete_save", "fork", "get_save_file", "put_save_file"),
    ),
    "designer": ("export_world", "list_beliefs", "list_unanswered", "list_care", "get_scenario"),
}
FOR_THE_WHOLE_SERVER = ("metrics", "start_reindex")
"""These need a key to every world. A reindex has the server load a model of the caller's choice."""


def role_for(route: str, method: str) -> Role:
    usual: Role = "read-only" if method.upper() == "GET" else "designer"
    return next((role for role, routes in ROLES.items() if route in routes), usual)


def key_of(request: Request) -> Key | None:
    """None only on the routes that need no key."""
    key: Key | None = request.scope.get("key", OWNER)
    return key


def require(request: Request, role: Role, world: str | None = None) -> None:
    key = key_of(request)
    assert key, "the gate lets nobody through without one"
    if world is not None and not key.reaches(world):
        raise Forbidden(f"The key {key.name!r} does not reach the world {world!r}. Use one that does.")
    if not key.may_act_as(role):
        raise Forbidden(f"This needs a {role} key, and {key.name!r} is a {key.role} key.")


async def authorise(request: Request) -> None:
    route = request.scope["route"].name
    require(request, role_for(route, request.method), request.path_params.get("world"))
    if route in FOR_THE_WHOLE_SERVER and (key := key_of(request)) and not key.reaches_all:
        raise Forbidden(f"This needs a key to every world, and {key.name!r} is limited to some.")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    """Turns callers away before their bodies are read."""

    def __init__(self, app: ASGIApp, keyring: Keyring, origins: tuple[str, ...]) -> None:
        self._origins = origins
        self._app = app
        self._keyring = keyring

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http" and not is_studio(scope["path"]):
            try:
                refusal = (
                    self._with_key(scope)
                    if self._keyring.is_locked
                    else _from_this_machine(Headers(scope=scope), self._origins)
                )
            except Unavailable as error:
                refusal = problem(error.status, str(error))
        await (refusal or self._app)(scope, receive, send)

    def _with_key(self, scope: Scope) -> Response | None:
        scheme, _, secret = Headers(scope=scope).get("authorization", "").partition(" ")
        scope["key"] = self._keyring.key_for(secret.strip()) if scheme.lower() == "bearer" else None
        if scope["key"] or scope["path"] in NEEDS_NO_KEY:
            return None
        cause = (
            "This key is unknown, or has been revoked." if scheme.lower() == "bearer" else "This needs a key."
        )
        response = problem(HTTPStatus.UNAUTHORIZED, f"{cause} Send the header Authorization: Bearer KEY.")
        response.headers["WWW-Authenticate"] = "Bearer"
        return response


def _from_this_machine(headers: Headers, origins: tuple[str, ...]) -> Response | None:
    """A page of any site can have a browser call loopback, also under a name of its own that points there."""
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        is_local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        is_local = False
    if not is_local:
        cause = "only as localhost or 127.0.0.1"
    elif origin in origins:
        return None
    elif origin not in (None, f"http://{host}") or headers.get("sec-fetch-site") in (
        "cross-site",
        "same-site",
    ):
        cause = "no page of another site, unless TOWNSFOLK_CORS_ORIGINS names it"
    else:
        return None
    return problem(HTTPStatus.FORBIDDEN, f"Without keys this server answers {cause}. See `townsfolk keys`.")
