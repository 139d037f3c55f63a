"""Finding a file's people among those whom a world has already."""

from collections import defaultdict
from typing import Self

from townsfolk.actors.model.fields import LONGEST_ID
from townsfolk.memory.base.units import fingerprint
from townsfolk.tools.connection import WorldClient
from townsfolk.world.api.answers import EntityView, NpcView, Page, PlayerView, WorldView
from townsfolk.world.api.errors import Invalid, NotFound
from townsfolk.world.api.requests import WorldSpec


class KnownPeople:
    def __init__(self, npcs: list[NpcView], others: dict[str, str]) -> None:
        self.definitions = {each.id: each for each in npcs}
        self.npcs = set(self.definitions)
        self.names = {each.id: each.name for each in npcs} | others
        self._called: dict[str, list[str]] = defaultdict(list)
        for who, name in self.names.items():
            for spelling in {who.casefold(), name.casefold()}:
                self._called[spelling].append(who)

    @classmethod
    async def of(cls, client: WorldClient) -> Self:
        """Nobody, if the world is yet to be created."""
        try:
            npcs = await client.listed(Page[NpcView], "npcs")
        except NotFound:
            return cls([], {})
        players = await client.listed(Page[PlayerView], "players")
        entities = await client.listed(Page[EntityView], "entities")
        others = {each.id: each.name for each in players} | {each.id: each.name for each in entities}
        return cls(npcs, others)

    def id_of(self, written: str) -> str | None:
        """By id or by name, in any letter case."""
        if written in self.names:
            return written
        matches = self._called.get(written.casefold(), [])
        if len(matches) > 1:
            raise Invalid(f"Several are called {written!r}: {', '.join(matches)}. Write the id in the file.")
        return next(iter(matches), None)

    def id_like(self, written: str) -> str:
        """The id that differs from it only in letter case, or else itself."""
        alike = (
            who for who in self._called.get(written.casefold(), ()) if who.casefold() == written.casefold()
        )
        return next(alike, written)


def usable_id(name: str) -> str:
    return name.replace("/", "_")[:LONGEST_ID].strip(".") or fingerprint(name)


async def world_exists(client: WorldClient) -> bool:
    try:
        await client.call("GET", answer=WorldView)
    except NotFound:
        return False
    return True


async def ensure_world(client: WorldClient, if_new: WorldSpec) -> WorldView:
    if await world_exists(client):
        return await client.call("GET", answer=WorldView)
    return await client.call("PUT", body=if_new, answer=WorldView)
