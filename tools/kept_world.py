"""Carrying a played scenario's world into a store or a server, to look at it in the studio."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from townsfolk.tools.connection import WorldClient, connect
from townsfolk.tools.importers.people import world_exists
from townsfolk.world import World
from townsfolk.world.api.answers import Loaded, SaveView, WorldView
from townsfolk.world.api.errors import Conflict, Invalid
from townsfolk.world.api.requests import Write

PLAYED_SLOT = "played"
"""Loading it undoes whatever was tried in the studio since."""
REPLACED_SLOT = "replaced"


@dataclass(frozen=True, slots=True)
class WorldKeeper:
    client: WorldClient
    exists: bool

    async def keep(self, world: World) -> None:
        await world.slots.save(PLAYED_SLOT, Write())
        file, client = await world.slots.save_file(PLAYED_SLOT), self.client
        if self.exists:
            await client.call("PUT", "saves", REPLACED_SLOT, answer=SaveView)
        else:
            await client.call("PUT", answer=WorldView)
        await client.upload("PUT", "saves", PLAYED_SLOT, "file", content=file, answer=SaveView)
        await client.call("POST", "saves", PLAYED_SLOT, "load", answer=Loaded)


@asynccontextmanager
async def keeper_for(
    world: str | None, url: str | None, data: Path | None, database: str | None, *, replace: bool
) -> AsyncIterator[WorldKeeper | None]:
    """Whatever stands in the way is found before the run."""
    if world is None:
        if url or data or database or replace:
            raise Invalid("Only a kept world needs a store or --replace. Give it an id with --keep.")
        yield None
        return
    async with connect(world, url, data, database) as client:
        if (exists := await world_exists(client)) and not replace:
            raise Conflict(
                f"There is a world {world!r} already. Give another id, or add --replace, "
                f"which first saves it in the slot {REPLACED_SLOT!r}."
            )
        yield WorldKeeper(client, exists)
