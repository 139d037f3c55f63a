"""Every error as application/problem+json."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from townsfolk.actors.model.fields import DEEPEST_NESTING
from townsfolk.world.api.answers import FieldProblem, Problem
from townsfolk.world.api.errors import Fault, Invalid, TownsfolkError
from townsfolk.world.api.faults import faults_of

MEDIA_TYPE = "application/problem+json"
LARGEST_BODY = 32 * 2**20
RETRY_AFTER_SECONDS = 1
MOST_FAULTS = 1000
METHOD_OVERRIDE = "X-HTTP-Method-Override"

_EXPLANATIONS = {
    400: "The body cannot be read. Send JSON in UTF-8.",
    404: "There is no such route. /openapi.json lists them; an id cannot hold '/'.",
    405: "This route does not take that method. /openapi.json lists what it takes. "
    f"An engine that has only GET and POST sends a POST with a header such as {METHOD_OVERRIDE}: PUT.",
}


RESPONSES: dict[int | str, dict[str, Any]] = {
    statuses: {
        "description": "A problem",
        "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for statuses in ("4XX", "5XX")
}


def problem(status: int, detail: str, faults: tuple[Fault, ...] = ()) -> Response:
    errors = tuple(map(FieldProblem.of, faults))
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=errors)
    retry = status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)} if retry else None
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(TownsfolkError)
    async def refused(_: Request, error: TownsfolkError) -> Response:
        return problem(error.status, str(error), error.faults)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return problem(
                415, "The body was not sent as JSON. Add the header Content-Type: application/json."
            )
        return await refused(
            request, Invalid([_fault(request, each) for each in error.errors()[:MOST_FAULTS]])
        )

    @app.exception_handler(HTTPException)
    async def unroutable(_: Request, error: HTTPException) -> Response:
        if isinstance(error.__cause__, RecursionError):
            return problem(
                422, f"The body is nested too deeply. Nothing in it may be over {DEEPEST_NESTING} deep."
            )
        response = problem(error.status_code, _EXPLANATIONS.get(error.status_code, error.detail))
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def failed(_: Request, error: Exception) -> Response:
        return problem(500, f"The server failed with {type(error).__name__}. Its log has the details.")


def _fault(request: Request, error: dict[str, Any]) -> Fault:
    source, *location = error["loc"]
    if error["type"] == "json_invalid":
        return Fault(
            (),
            f"The body is not JSON: {error['ctx']['error'].removesuffix(' at')}, at character {location[0]}.",
        )
    if error["type"] == "missing" and not location:
        return Fault((), "This request needs a body. Send a JSON object.")
    if source in ("header", "path"):
        return faults_of([error | {"loc": location}], None)[0]
    dependant = request.scope["route"].dependant
    fields = dependant.body_params if source == "body" else dependant.query_params
    model = fields[0].field_info.annotation if fields else None
    return faults_of([error | {"loc": location}], model)[0]


class ExplainTooLarge:
    """The body limit answers in plain text, from outside the exception handlers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def send_or_replace(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                replaced = True
                limit = getattr(scope.get("route"), "max_body_size", None) or LARGEST_BODY
                size = f"{limit // 2**30} GiB" if limit >= 2**30 else f"{limit // 2**20} MiB"
                refusal = problem(
                    message["status"], f"The body is too large. This route takes at most {size}."
                )
                # The rest of the body is not read, so the connection cannot carry another request.
                refusal.headers["Connection"] = "close"
                await refusal(scope, receive, send)
            elif not replaced:
                await send(message)

        await self._app(scope, receive, send_or_replace)
