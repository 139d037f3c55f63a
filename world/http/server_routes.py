"""The routes that belong to no one world."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from townsfolk.memory.base.units import Model
from townsfolk.world.api.answers import Health, Page, Readings, WorldView
from townsfolk.world.api.requests import Texts
from townsfolk.world.http.access import OWNER, key_of
from townsfolk.world.http.context import Paging, TheTown
from townsfolk.world.http.keys import Role

_TEXT: dict[int | str, dict[str, Any]] = {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}}

open_router = APIRouter(tags=["server"])
router = APIRouter()


class HealthQuery(Model):
    strict: bool = False
    """Answer 503 for `degraded` too."""


@open_router.get("/healthz", responses={503: {"model": Health}})
async def health(
    town: TheTown, request: Request, response: Response, query: Annotated[HealthQuery, Query()]
) -> Health:
    """200 when the server can take events. It needs no key, but shows only what the caller's key reaches."""
    report, key = await town.health(), key_of(request)
    response.status_code = _status_of(report, query)
    if key is None:
        return Health(status=report.status, embedder=None, worlds={})
    worlds = {name: each for name, each in report.worlds.items() if key.reaches(name)}
    placement = {name: address for name, address in report.placement.items() if key.reaches(name)}
    return report.model_copy(update={"worlds": worlds, "placement": placement})


@open_router.head("/healthz", response_class=Response, responses={503: {"description": "It cannot"}})
async def health_status(town: TheTown, query: Annotated[HealthQuery, Query()]) -> Response:
    """The same status, with no body."""
    return Response(status_code=_status_of(await town.health(), query), media_type="application/json")


def _status_of(report: Health, query: HealthQuery) -> HTTPStatus:
    is_down = report.status == "failing" or (query.strict and report.status != "ok")
    return HTTPStatus.SERVICE_UNAVAILABLE if is_down else HTTPStatus.OK


@router.get("/metrics", tags=["server"], response_class=Response, responses=_TEXT)
async def metrics(request: Request) -> Response:
    """For Prometheus."""
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/v1/worlds", tags=["worlds"])
async def list_worlds(town: TheTown, request: Request, paging: Paging) -> Page[WorldView]:
    """Those that the key reaches."""
    key = key_of(request)
    return await town.worlds(paging, lambda world: key is not None and key.reaches(world))


class KeyView(Model):
    name: str | None
    """Null on a server without keys."""
    role: Role


@router.get("/v1/key", tags=["server"])
async def get_key(request: Request) -> KeyView:
    """The caller's own."""
    key = key_of(request)
    assert key, "the gate lets nobody through without one"
    return KeyView(name=None if key is OWNER else key.name, role=key.role)


@router.post("/v1/read", tags=["server"])
async def read(town: TheTown, request: Texts) -> Readings:
    """How speech is understood. Nothing is stored."""
    return await town.read(request)
