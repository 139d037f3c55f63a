"""What the command line and the Python client share: building a request, and reading a refusal."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from urllib.parse import quote

import httpx
import trio
from pydantic import BaseModel, ValidationError

from townsfolk.world.api.answers import Problem
from townsfolk.world.api.errors import Invalid, Outdated, TownsfolkError, Unavailable

_ERRORS: dict[int, type[TownsfolkError]] = {error.status: error for error in TownsfolkError.__subclasses__()}
_ERRORS |= dict.fromkeys((HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE), Invalid)
_ERRORS[Outdated.status] = Outdated


def bearer(key: str | None) -> dict[str, str]:
    if key and not (key.isascii() and key.strip().isprintable()):
        raise Invalid("The API key holds a character that no key has. Copy it again.")
    return {"Authorization": f"Bearer {key.strip()}"} if key else {}


def path_of(parts: Iterable[str]) -> str:
    """The first part is the world's id."""
    return "/".join(quote(part, safe="") for part in ("v1", "worlds", *parts) if part)


def request_for(
    http: httpx.Client | httpx.AsyncClient,
    method: str,
    path: Iterable[str],
    body: BaseModel | None = None,
    query: BaseModel | None = None,
) -> httpx.Request:
    """Only what was set is sent: in a partial update, a null differs from a field that is left out."""
    return http.build_request(
        method,
        path_of(path),
        json=body.model_dump(mode="json", exclude_unset=True) if body else None,
        params=query.model_dump(mode="json", exclude_defaults=True) if query else None,
    )


def accepted(response: httpx.Response) -> httpx.Response:
    """A refusal is raised as the error that the server raised."""
    if response.is_success:
        return response
    raise _ERRORS.get(response.status_code, TownsfolkError)(
        Problem.model_validate_json(response.content).detail
    )


@contextmanager
def explained(server: httpx.URL) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, trio.TooSlowError) as error:
        raise Unavailable(f"No answer from {server} ({error!r}). Is the server running?") from None
    except ValidationError:
        raise Unavailable(f"{server} does not answer like a Townsfolk server. Check its URL.") from None
