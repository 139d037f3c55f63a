"""The routes for saves, forks, exports and restores."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any

import trio
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from townsfolk.world.api import answers, requests
from townsfolk.world.http.access import require
from townsfolk.world.http.context import WORLD_PATH, Generation, Paging, TheTown, TheWorld
from townsfolk.world.saves.save_file import LARGEST_FILE
from townsfolk.world.store.database import store_errors

SAVE_MEDIA_TYPE = "application/gzip"
EXPORT_MEDIA_TYPE = "application/x-ndjson"
LARGEST_EXPORT = 16 * 2**30
CHUNK = 2**20

router = APIRouter(prefix=WORLD_PATH, tags=["saves"])


def _file(media_type: str) -> dict[str, Any]:
    return {"required": True, "content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}


def _gives(media_type: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": _file(media_type)["content"]}}


@router.get("/saves")
async def list_saves(world: TheWorld, paging: Paging) -> answers.Page[answers.SaveView]:
    """By slot."""
    return await world.slots.saves(paging)


@router.put("/saves/{slot}")
async def save(world: TheWorld, slot: str, request: requests.Write | None = None) -> answers.SaveView:
    """Save the world as it is after the last acknowledged input, in place of what the slot held."""
    return await world.slots.save(slot, request or requests.Write())


@router.delete("/saves/{slot}", status_code=204)
async def delete_save(world: TheWorld, slot: str, write: Generation) -> None:
    await world.slots.delete_save(slot, requests.Write(generation=write.generation))


@router.post("/saves/{slot}/load")
async def load(world: TheWorld, slot: str, request: requests.Load | None = None) -> answers.Loaded:
    """The generation rises, and the feed announces it."""
    return await world.slots.load(slot, request or requests.Load())


@router.post("/saves/{slot}/fork")
async def fork(
    town: TheTown, world: TheWorld, slot: str, fork: requests.Fork, request: Request
) -> answers.WorldView:
    """Start a new world from a save, with its clock stopped."""
    require(request, "game", fork.world)
    world.check_generation(fork.generation)
    return await town.fork(world, slot, fork.world)


@router.get("/saves/{slot}/file", response_class=Response, responses=_gives(SAVE_MEDIA_TYPE))
async def get_save_file(world: TheWorld, slot: str) -> Response:
    return Response(await world.slots.save_file(slot), media_type=SAVE_MEDIA_TYPE)


@router.put(
    "/saves/{slot}/file", max_body_size=LARGEST_FILE, openapi_extra={"requestBody": _file(SAVE_MEDIA_TYPE)}
)
async def put_save_file(world: TheWorld, slot: str, request: Request, write: Generation) -> answers.SaveView:
    """Fill a slot from a file. The world changes only when the slot is loaded."""
    return await world.slots.put_save_file(
        slot, await request.body(), requests.Write(generation=write.generation)
    )


@router.get("/export", response_class=Response, responses=_gives(EXPORT_MEDIA_TYPE))
async def export_world(world: TheWorld) -> Response:
    """The whole world at one moment, as JSON Lines. It goes on running meanwhile."""
    # By way of a file, so that a slow reader does not keep the store at that moment.
    with store_errors():
        file = TemporaryFile()  # noqa: SIM115
    try:
        await world.export(file)
    except BaseException:
        file.close()
        raise
    return StreamingResponse(
        _chunks(file), media_type=EXPORT_MEDIA_TYPE, headers={"Content-Length": str(file.tell())}
    )


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(CHUNK), b"")


@router.post(
    "/restore", max_body_size=LARGEST_EXPORT, openapi_extra={"requestBody": _file(EXPORT_MEDIA_TYPE)}
)
async def restore_world(town: TheTown, world: str, request: Request) -> answers.WorldView:
    """Create this world from an export, whole or not at all. It must not exist yet."""
    town.check_is_free(world)
    with store_errors(), TemporaryFile() as file:
        async for chunk in request.stream():
            await trio.to_thread.run_sync(file.write, chunk)
        return await town.restore(world, file)
