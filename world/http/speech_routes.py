"""The routes for seeing how a world reads speech, and for teaching it."""

from fastapi import APIRouter

from townsfolk.world.api import answers, requests
from townsfolk.world.http.context import WORLD_PATH, Generation, Paging, TheWorld

router = APIRouter(prefix=WORLD_PATH, tags=["speech"])


@router.post("/read")
async def read_in_world(world: TheWorld, request: requests.TextsInWorld) -> answers.Readings:
    """How speech is understood with this world's examples. Nothing is stored."""
    return await world.speech.read(request)


@router.get("/examples")
async def list_examples(world: TheWorld, paging: Paging) -> answers.Page[answers.ExampleView]:
    return await world.speech.examples(paging)


@router.post("/examples")
async def put_examples(world: TheWorld, batch: requests.ExampleBatch) -> answers.ExamplesTaught:
    """Teach the reader what some lines do. They count from the next line on."""
    return await world.speech.put_examples(batch)


@router.delete("/examples/{example}", status_code=204)
async def delete_example(world: TheWorld, example: str, write: Generation) -> None:
    await world.speech.drop_example(example, requests.Write(generation=write.generation))
