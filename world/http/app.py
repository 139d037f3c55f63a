"""The ASGI application of a town."""

from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from starlette.types import ASGIApp

from townsfolk.world.answers import Health, Page, Readings, WorldView
from townsfolk.world.errors import Fault, Invalid
from townsfolk.world.http import audit_routes, index_routes, memory_routes, problems, routes, society_routes
from townsfolk.world.http.context import Paging
from townsfolk.world.requests import Texts
from townsfolk.world.town import Town


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        problem = problems.Problem.model_json_schema(ref_template="#/components/schemas/{model}")
        document["components"]["schemas"] |= {**problem.pop("$defs"), "Problem": problem}
        return document


async def _refuse_stray_query(request: Request) -> None:
    """A `generation` put in the query by mistake would otherwise be ignored in silence."""
    if request.query_params and not request.scope["route"].dependant.query_params:
        raise Invalid(
            [Fault((name,), "This route takes no query. Remove it.") for name in request.query_params]
        )


def create_app(town: Town) -> ASGIApp:
    app = _Api(
        title="Townsfolk",
        version=version("townsfolk"),
        # The interactive pages load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        max_body_size=problems.LARGEST_BODY,
        responses=problems.RESPONSES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.town = town
    problems.answer_errors_as_problems(app)
    for module in (routes, memory_routes, society_routes, index_routes, audit_routes):
        app.include_router(module.router, dependencies=[Depends(_refuse_stray_query)])

    @app.get("/healthz", tags=["server"], responses={503: {"model": Health}})
    async def health(response: Response) -> Health:
        """200 when the server can take events."""
        report = await town.health()
        response.status_code = 503 if report.status == "failing" else 200
        return report

    @app.get("/v1/worlds", tags=["worlds"])
    async def list_worlds(paging: Paging) -> Page[WorldView]:
        return await town.worlds(paging)

    @app.post("/v1/read", tags=["server"])
    async def read(request: Texts) -> Readings:
        """How speech is understood. Nothing is stored."""
        return await town.read(request)

    return problems.ExplainTooLarge(app)
