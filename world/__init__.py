"""Many NPCs. `open_town` opens it all from settings, for the server, scenarios and tools alike."""

from importlib import import_module
from typing import TYPE_CHECKING

from townsfolk.world.api.errors import TownsfolkError
from townsfolk.world.api.settings import Settings

if TYPE_CHECKING:
    from townsfolk.world.town.town import Town, open_town
    from townsfolk.world.town.world import World

__all__ = ["Settings", "Town", "TownsfolkError", "World", "open_town"]


def __getattr__(name: str) -> object:
    """The engine loads when it is first asked for: a client needs only `api`."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.town.town"), name)
