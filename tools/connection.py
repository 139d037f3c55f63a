"""Reaching a world, on a running server or in a folder. Both use the HTTP API, so they behave alike."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager
from http import HTTPStatus
from pathlib import Path
from typing import IO, TypeVar

import httpx
import trio
from pydantic import BaseModel

from townsfolk.tools.wire import accepted, bearer, explained, path_of, request_for
from townsfolk.world import Town, open_town
from townsfolk.world.api.answers import Page, WorldView
from townsfolk.world.api.errors import Invalid, NotFound
from townsfolk.world.api.faults import check_id
from townsfolk.world.api.requests import LARGEST_BATCH, Paging
from townsfolk.world.api.settings import settings_with
from townsfolk.world.http.app import create_app
from townsfolk.world.http.problems import RETRY_AFTER_SECONDS
from townsfolk.world.store.location import location_of

DEADLINE_SECONDS = 1200
"""For one request with its retries. The first may wait for the embedder's download."""

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Shows progress toward a total."""


class WorldClient:
    def __init__(self, http: httpx.AsyncClient, world: str | None) -> None:
        """Without a world, it reaches the list of worlds."""
        self.id = "" if world is None else check_id(world)
        self._http = http

    async def call(
        self,
        method: str,
        *path: str,
        answer: type[M],
        body: BaseModel | None = None,
        query: BaseModel | None = None,
    ) -> M:
        """Waits while the server is busy. A refusal is raised as the error that the server raised."""
        request = request_for(self._http, method, (self.id, *path), body, query)
        with explained(self._http.base_url), trio.fail_after(DEADLINE_SECONDS):
            response = await self._http.send(request)
            while response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                await trio.sleep(RETRY_AFTER_SECONDS)
                response = await self._http.send(request)
            return answer.model_validate_json(accepted(response).content)

    async def delete(self, *path: str) -> None:
        with explained(self._http.base_url):
            accepted(await self._http.delete(path_of((self.id, *path))))

    async def download(self, *path: str, into: IO[bytes], progress: Progress) -> None:
        with explained(self._http.base_url):
            async with self._http.stream("GET", path_of((self.id, *path))) as response:
                if not response.is_success:
                    await response.aread()
                with progress(int(accepted(response).headers["Content-Length"])) as advance:
                    async for chunk in response.aiter_bytes():
                        advance(into.write(chunk))

    async def upload(
        self, method: str, *path: str, content: bytes | AsyncIterator[bytes], answer: type[M]
    ) -> M:
        with explained(self._http.base_url):
            response = await self._http.request(method, path_of((self.id, *path)), content=content)
            return answer.model_validate_json(accepted(response).content)

    async def listed(self, page_type: type[Page[T]], *path: str) -> list[T]:
        """Every page of a list."""
        items: list[T] = []
        paging = Paging(limit=LARGEST_BATCH)
        while True:
            page = await self.call("GET", *path, query=paging, answer=page_type)
            items += page.items
            if page.next is None:
                return items
            paging = Paging(limit=LARGEST_BATCH, after=page.next)


def in_process(town: Town) -> httpx.AsyncClient:
    return httpx.AsyncClient(base_url="http://townsfolk", transport=httpx.ASGITransport(create_app(town)))


@asynccontextmanager
async def connect(
    world: str, url: str | None, data: Path | None, database: str | None = None, *, must_exist: bool = False
) -> AsyncIterator[WorldClient]:
    async with _http(url, data, database, must_exist=must_exist) as http:
        yield WorldClient(http, world)


@asynccontextmanager
async def connect_all(
    world: str | None, url: str | None, data: Path | None, database: str | None
) -> AsyncIterator[list[WorldClient]]:
    """One world or all, each with the embedder that it has, whatever the environment names."""
    async with _http(url, data, database, must_exist=True, embedder="") as http:
        worlds = (
            [world]
            if world is not None
            else [each.id for each in await WorldClient(http, None).listed(Page[WorldView])]
        )
        if not worlds:
            raise NotFound("There are no worlds yet. A new one takes the model in TOWNSFOLK_EMBEDDER.")
        yield [WorldClient(http, each) for each in worlds]


@asynccontextmanager
async def _http(
    url: str | None, data: Path | None, database: str | None = None, *, must_exist: bool, **flags: object
) -> AsyncIterator[httpx.AsyncClient]:
    named = [flag for flag, given in {"--url": url, "--data": data, "--database": database}.items() if given]
    if len(named) > 1:
        raise Invalid(f"Give only one of {', '.join(named[:-1])} and {named[-1]}: each names a store.")
    async with AsyncExitStack() as stack:
        if url:
            try:
                key = settings_with().api_key
                headers = bearer(key.get_secret_value() if key else None)
                http = httpx.AsyncClient(base_url=url, timeout=None, headers=headers)
            except httpx.InvalidURL as error:
                raise Invalid(f"--url: {error}. Write it like http://127.0.0.1:8750.") from None
        else:
            settings = settings_with(data=data, database=database, **flags)
            store = location_of(settings)
            if must_exist and isinstance(store, Path) and not await trio.Path(store).exists():
                raise NotFound(f"There is no store at {store}. Give its folder with --data, or use --url.")
            town = await stack.enter_async_context(open_town(settings))
            http = in_process(town)
        yield await stack.enter_async_context(http)
