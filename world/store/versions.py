"""Telling which schema version a database has, and bringing it up to date."""

from functools import cache

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from townsfolk.world.store.database import StoreError
from townsfolk.world.store.schema import metadata


def _alembic() -> Config:
    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    return config


@cache
def _known_versions() -> tuple[str, ...]:
    """The latest first."""
    return tuple(script.revision for script in ScriptDirectory.from_config(_alembic()).walk_revisions())


def check_version(connection: Connection) -> bool:
    """Whether it is up to date."""
    version = MigrationContext.configure(connection).get_current_revision()
    if version is None and inspect(connection).get_table_names():
        raise StoreError("It is some other program's database. Choose another.")
    if version is not None and version not in _known_versions():
        raise StoreError(f"It has schema version {version}, from a newer Townsfolk. Upgrade Townsfolk.")
    return version == _known_versions()[0]


def create_tables(connection: Connection) -> None:
    """In an empty SQLite file. It gives what the migrations give, in a tenth of the time."""
    metadata.create_all(connection, checkfirst=False)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", _known_versions()[:1])


def migrate(connection: Connection) -> None:
    """In the caller's transaction."""
    config = _alembic()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
