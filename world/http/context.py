"""What routes are handed, and how they describe their formats."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import BaseModel

from townsfolk.world.api import requests
from townsfolk.world.http.access import key_of
from townsfolk.world.town.town import Town
from townsfolk.world.town.world import World

WORLD_PATH = "/v1/worlds/{world}"


async def _town(request: Request) -> Town:
    town: Town = request.app.state.town
    return town


TheTown = Annotated[Town, Depends(_town)]


async def _world(world: str, town: TheTown, request: Request) -> World:
    key = key_of(request)
    return town.world(world, lambda other: key is not None and key.reaches(other))


TheWorld = Annotated[World, Depends(_world)]
Paging = Annotated[requests.Paging, Query()]
Generation = Annotated[requests.WriteQuery, Query()]


def also_as_text(model: type[BaseModel], *media_types: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that gives its answer as JSON, or in these formats."""
    return {
        200: {"model": model, "content": {media: {"schema": {"type": "string"}} for media in media_types}}
    }
