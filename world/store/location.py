"""Finding the store that the settings name, and opening it."""

from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.settings import Settings
from townsfolk.world.store.database import Database
from townsfolk.world.store.dialects import POSTGRESQL
from townsfolk.world.store.postgresql import open_postgresql
from townsfolk.world.store.sqlite import open_sqlite

FILE_NAME = "townsfolk.db"
_CURE = "Write it like postgresql://user@host/townsfolk or sqlite:///game.db."


def location_of(settings: Settings) -> Path | URL:
    """An SQLite file, or a PostgreSQL database."""
    if settings.database is None:
        return settings.data.resolve() / FILE_NAME
    try:
        url = make_url(settings.database)
    except (ArgumentError, ValueError):
        raise Invalid(f"The database is not a URL. {_CURE}") from None
    if url.get_backend_name() in (POSTGRESQL, "postgres"):
        return url
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise Invalid(f"Worlds are stored in PostgreSQL or in an SQLite file. {_CURE}")
    return Path(url.database or "").resolve()


def open_database(settings: Settings) -> AbstractContextManager[Database]:
    location = location_of(settings)
    return open_sqlite(location, settings) if isinstance(location, Path) else open_postgresql(location)
