"""How a server, a scenario run or a tool is set up. Each can also come from a TOWNSFOLK_* variable."""

from pathlib import Path

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from townsfolk.world.errors import Invalid
from townsfolk.world.faults import faults_of


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TOWNSFOLK_", frozen=True, use_attribute_docstrings=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8750, ge=0, le=65535)
    """0 takes any free port."""
    data: Path = Path("townsfolk-data")
    """The folder of the store."""
    database: str | None = None
    """A URL such as sqlite:///game.db, used instead of the folder."""
    embedder: str | None = None
    """A sentence-transformers model's name or folder. Unset, each world keeps the one that it has."""
    reranker: str | None = None
    """A cross-encoder's name or folder, for recall and briefs."""
    embedder_threads: PositiveInt = 1
    """More than one is slower when the cores are busy."""
    embedder_timeout: PositiveFloat = 900
    """Seconds before a call to the embedder is given up. The first includes the model's download."""
    inbox_size: PositiveInt = 10_000
    """Events that may wait for one world's writer."""
    reading_queue_size: PositiveInt = 5000
    """Lines of speech that may wait to be read."""
    mailbox_size: PositiveInt = 64
    """Messages that may wait for one NPC."""
    most_awake: PositiveInt = 10_000
    """NPCs that one world keeps awake."""
    idle_seconds: PositiveFloat = 300
    """Real time without mail after which an NPC is put away."""
    slice_size: PositiveInt = 2000
    """Messages after which a long advance commits what it has done."""
    heartbeat_seconds: PositiveFloat = 1
    """How often a running clock is stored, and a failed store is tried again."""
    most_indexed: PositiveInt = 250_000
    """Memories and lines that one world keeps search indexes for, beyond the NPC in use."""
    recall_embeds: PositiveInt = 32
    """Pending vectors that one recall waits for."""


def settings_with(**flags: object) -> Settings:
    """Flags that were given beat the environment."""
    given = {name: value for name, value in flags.items() if value is not None}
    if "data" in given:
        given.setdefault("database", None)
    try:
        return Settings(**given)  # type: ignore[arg-type]
    except ValidationError as error:
        raise Invalid(faults_of(error.errors(), Settings, ("settings",))) from None
