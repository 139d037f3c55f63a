"""The routes for moving a world to another embedder."""

from fastapi import APIRouter

from townsfolk.world.api import answers, requests
from townsfolk.world.http.context import WORLD_PATH, Generation, TheWorld

router = APIRouter(prefix=WORLD_PATH, tags=["index"])


@router.get("/index")
async def get_index(world: TheWorld) -> answers.IndexView:
    """The world's embedder, and how far a reindex has come."""
    return await world.reindexing.view()


@router.post("/index/reindex", status_code=202)
async def start_reindex(world: TheWorld, request: requests.Reindex) -> answers.IndexView:
    """Build another model's vectors in the background, and then switch to them."""
    world.check_generation(request.generation)
    return await world.reindexing.start(request)


@router.delete("/index/reindex")
async def stop_reindex(world: TheWorld, write: Generation) -> answers.IndexView:
    """What was built so far is kept for the next run."""
    world.check_generation(write.generation)
    return await world.reindexing.stop()
