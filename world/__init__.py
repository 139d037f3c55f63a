"""Many NPCs. `open_town` opens it all from settings, for the server, scenarios and tools alike."""

from townsfolk.world.engine.world import World
from townsfolk.world.errors import TownsfolkError
from townsfolk.world.settings import Settings
from townsfolk.world.town import Town, open_town

__all__ = ["Settings", "Town", "TownsfolkError", "World", "open_town"]
