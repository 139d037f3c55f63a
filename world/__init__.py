"""Many NPCs. `open_town` opens it all from settings, for the server, scenarios and tools alike."""

from townsfolk.world.api.errors import TownsfolkError
from townsfolk.world.api.settings import Settings
from townsfolk.world.town.town import Town, open_town
from townsfolk.world.town.world import World

__all__ = ["Settings", "Town", "TownsfolkError", "World", "open_town"]
