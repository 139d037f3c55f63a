"""The ASGI application of a town."""

from importlib.metadata import version
from typing import Any

import httpx
from fastapi import Depends, FastAPI, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from townsfolk.world.api.answers import Problem
from townsfolk.world.api.errors import Fault, Invalid
from townsfolk.world.http import (
    access,
    audit_routes,
    authoring_routes,
    callers,
    cast_routes,
    companion_routes,
    feed_routes,
    history_routes,
    index_routes,
    memory_routes,
    metrics,
    problems,
    routes,
    save_routes,
    server_routes,
    society_routes,
    speech_routes,
)
from townsfolk.world.http.forwarder import Forward
from townsfolk.world.http.hang_ups import EndWithCaller
from townsfolk.world.http.keys import Keyring
from townsfolk.world.studio import routes as studio_routes
from townsfolk.world.town.town import Town

_ROUTES = (
    *(server_routes, routes, cast_routes, feed_routes, save_routes),
    *(
        memory_routes,
        speech_routes,
        history_routes,
        society_routes,
        index_routes,
        audit_routes,
        authoring_routes,
        companion_routes,
    ),
)


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        problem = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
        document["components"]["schemas"] |= {**problem.pop("$defs"), "Problem": problem}
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                # A server without keys takes none.
                operation["security"] = [{"key": []}, {}]
                if path not in access.NEEDS_NO_KEY:
                    operation["x-role"] = access.role_for(operation["operationId"], method)
        return document


async def _refuse_stray_query(request: Request) -> None:
    """A `generation` put in the query by mistake would otherwise be ignored in silence."""
    if request.query_params and not request.scope["route"].dependant.query_params:
        raise Invalid(
            [Fault((name,), "This route takes no query. Remove it.") for name in request.query_params]
        )


async def _refuse_nul(request: Request) -> None:
    """PostgreSQL cannot even look for one, and its failure would ask the caller to try again."""
    names = [name for name, value in request.path_params.items() if "\0" in value]
    if names:
        raise Invalid([Fault((name,), "It holds a NUL character. Remove that.") for name in names])


def _with_right_of_way(app: ASGIApp, town: Town) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        with town.traffic.request():
            await app(scope, receive, send)

    return serve


def create_app(
    town: Town,
    keyring: Keyring | None = None,
    peers: httpx.AsyncClient | None = None,
    origins: tuple[str, ...] = (),
) -> ASGIApp:
    """Without a keyring every caller may do everything, which is for callers in this process.

    With `peers`, it passes on requests for the worlds that other servers run. Pages of `origins` may call it.
    """
    app = _Api(
        title="Townsfolk",
        summary="Gives a game's NPCs memory, opinions, gossip and their own time.",
        version=version("townsfolk"),
        # The interactive pages load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=problems.LARGEST_BODY,
        responses=problems.RESPONSES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.town, app.state.registry = town, metrics.registry_for(town)
    problems.answer_errors_as_problems(app)
    app.include_router(server_routes.open_router)
    app.include_router(studio_routes.router)
    checks = [Depends(check) for check in (access.authorise, _refuse_stray_query, _refuse_nul)]
    for module in _ROUTES:
        app.include_router(module.router, dependencies=checks)
    served: ASGIApp = _with_right_of_way(problems.ExplainTooLarge(app), town)
    if town.cluster and peers:
        served = Forward(served, town, town.cluster, peers)
    served = EndWithCaller(served)
    if keyring:
        served = access.Gate(served, keyring, origins)
    served = callers.with_method_override(metrics.RequestMeter(served, app.state.registry))
    return callers.without_websockets(callers.open_to(origins, callers.with_lasting_streams(served)))
