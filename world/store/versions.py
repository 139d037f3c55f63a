"""Telling which schema version a database has, and bringing it up to date."""

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from townsfolk.world.store.database import StoreError


def _alembic() -> Config:
    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    return config


def check_version(connection: Connection) -> None:
    version = MigrationContext.configure(connection).get_current_revision()
    if version is None and inspect(connection).get_table_names():
        raise StoreError("It is some other program's database. Choose another.")
    known = {script.revision for script in ScriptDirectory.from_config(_alembic()).walk_revisions()}
    if version is not None and version not in known:
        raise StoreError(f"It has schema version {version}, from a newer Townsfolk. Upgrade Townsfolk.")


def migrate(connection: Connection) -> None:
    """In the caller's transaction."""
    config = _alembic()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
