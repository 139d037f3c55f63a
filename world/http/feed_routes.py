"""The feed, by long-poll and as server-sent events."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event

from townsfolk.world.api import answers, requests
from townsfolk.world.api.errors import TownsfolkError
from townsfolk.world.http.context import WORLD_PATH, TheWorld
from townsfolk.world.town.world import World

EVENT_STREAM = "text/event-stream"
STREAM_PATH = "/outputs/stream"
STREAM_HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
KEEP_ALIVE_SECONDS = 15
RECONNECT_MS = 1000
_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {EVENT_STREAM: {"schema": {"type": "string"}}}}}

router = APIRouter(prefix=WORLD_PATH, tags=["feed"])


@router.get("/outputs")
async def list_outputs(world: TheWorld, query: Annotated[requests.FeedQuery, Query()]) -> answers.Feed:
    """What has happened after a cursor. With `wait`, it answers as soon as there is something."""
    return await world.outputs(query)


@router.get(STREAM_PATH, response_class=Response, responses=_STREAM)
async def stream_outputs(
    world: TheWorld,
    query: Annotated[requests.StreamQuery, Query()],
    last_event_id: Annotated[int | None, Header(ge=0, lt=2**63)] = None,
) -> Response:
    """The same items as server-sent events, each with its `seq` as the id and its JSON as the data."""
    after = world.feed.cursor(query) if last_event_id is None else last_event_id
    world.feed.check_room()
    # A cursor that is no good is refused before the stream begins.
    await world.outputs(requests.FeedQuery(after=after, limit=1))
    return StreamingResponse(
        _events(world, requests.FeedQuery(**dict(query), wait=KEEP_ALIVE_SECONDS), after),
        media_type=EVENT_STREAM,
        headers=STREAM_HEADERS,
    )


async def _events(world: World, query: requests.FeedQuery, after: int) -> AsyncIterator[bytes]:
    """It reads from the cursor, so a slow reader makes nothing pile up. A failure ends it."""
    # An id with no data moves the cursor that a browser comes back with.
    yield format_sse_event(retry=RECONNECT_MS, id=str(after) if query.after == "latest" else None)
    while not world.feed.is_closing:
        try:
            page = await world.outputs(query.model_copy(update={"after": after}))
        except TownsfolkError:
            return
        after, passed_over = int(page.next), page.next if int(page.next) > after else None
        events = (format_sse_event(data_str=each.model_dump_json(), id=str(each.seq)) for each in page.items)
        yield b"".join(events) or format_sse_event(comment="still here", id=passed_over)
