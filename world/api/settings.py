"""How a server, a scenario run or a tool is set up. Each can also come from a TOWNSFOLK_* variable."""

import json
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    AnyHttpUrl,
    BeforeValidator,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import faults_of

SHORTEST_KEY = 16
SHORTEST_KEEP_ALIVE = 3
"""The other servers of a cluster keep their connections for less than this."""
ANY_ORIGIN = "*"


def _split_at_commas(origins: object) -> object:
    return origins.replace(",", " ").split() if isinstance(origins, str) else origins


def _as_a_browser_sends(origin: str) -> str:
    if origin == ANY_ORIGIN:
        return origin
    if not (found := re.fullmatch(r"([a-z][a-z0-9+.-]*://[^/?#*@]+)/?", origin.lower())):
        raise ValueError("An origin is a scheme, a host and perhaps a port, like https://game.example:8443.")
    return found[1].removesuffix(":443" if found[1].startswith("https:") else ":80")


Origin = Annotated[str, AfterValidator(_as_a_browser_sends)]


def _from_json(given: object) -> object:
    return json.loads(given or "{}") if isinstance(given, str) else given


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TOWNSFOLK_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    host: str = "127.0.0.1"
    port: int = Field(default=8750, ge=0, le=65535)
    """0 takes any free port."""
    data: Path = Path("townsfolk-data")
    """The folder of the store."""
    database: str | None = Field(default=None, repr=False)
    """A URL such as postgresql://user@host/townsfolk or sqlite:///game.db, used instead of the folder."""
    address: AnyHttpUrl | None = None
    """Where the other servers of a PostgreSQL database reach this one. By default, its host and port."""
    processes: Annotated[int, Field(ge=1, le=64)] = 1
    """Servers that share this machine's worlds, on ports from `port` upward. Each loads its own embedder."""
    process_number: NonNegativeInt = 0
    """Which of those this is. The first sets it for the others."""
    lease_seconds: Annotated[float, Field(ge=1)] = 8
    """How long a server may be silent before the others take its worlds."""
    check_store: bool = True
    """Whether to look through the store for damage at start."""
    api_key: Annotated[SecretStr, Field(min_length=SHORTEST_KEY)] | None = None
    """For a server, a designer's key to every world. For a command with --url, the key that it sends."""
    keys_file: Path | None = None
    """Where `townsfolk keys` keeps the others. By default it is keys.json, beside the store."""
    cors_origins: Annotated[tuple[Origin, ...], NoDecode, BeforeValidator(_split_at_commas)] = ()
    """The sites whose pages may call the server, such as https://game.example, parted by commas."""
    keep_alive_seconds: Annotated[float, Field(ge=SHORTEST_KEEP_ALIVE)] = 75
    """How long an idle connection stays open. It must outlast a proxy's, which is usually 60."""
    log_format: Literal["json", "text"] | None = None
    """By default text on a terminal, and JSON elsewhere."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    max_listeners: PositiveInt = 1000
    """Long-polls and streams that may wait on one world's feed."""
    embedder: str | None = None
    """A sentence-transformers model's name or folder. Unset, each world keeps the one that it has."""
    reranker: str | None = None
    """A cross-encoder's name or folder, for recall and briefs."""
    readers: Path | None = None
    """Where `townsfolk train` keeps the readers of other embedders. By default, in Hugging Face's cache."""
    embedder_threads: PositiveInt = 1
    """More than one is slower when the cores are busy."""
    embedder_timeout_seconds: PositiveFloat = 900
    """Seconds for the first call to an embedder or reranker, which includes the model's download."""
    embedder_answer_seconds: PositiveFloat = 15
    """Seconds for each later call. After them its process is taken to hang, and is replaced."""
    inbox_size: PositiveInt = 10_000
    """Events that may wait for one world's writer."""
    reading_queue_size: PositiveInt = 5000
    """Lines of speech that may wait to be read."""
    mailbox_size: PositiveInt = 64
    """Messages that may wait in one NPC's mailbox before the writer waits."""
    max_awake: PositiveInt = 10_000
    """NPCs that one world keeps awake."""
    idle_seconds: PositiveFloat = 300
    """Real time without mail after which an NPC is put away."""
    slice_size: PositiveInt = 500
    """Messages after which a long advance or a very large request commits what it has done."""
    heartbeat_seconds: PositiveFloat = 1
    """How old a running clock may be when it is read, and how often a failed store is tried again."""
    idle_heartbeat_seconds: PositiveFloat = 30
    """How often a running clock is stored while nothing is due and nobody asks."""
    prune_after_seconds: NonNegativeFloat = 600
    """Real time for which an input or output outlasts its world's retention, however the clock jumps."""
    max_indexed: PositiveInt = 250_000
    """Memories and lines that one world keeps search indexes for, beyond the NPC in use."""
    recall_embeds: PositiveInt = 32
    """Pending vectors that one recall waits for."""
    voice_url: AnyHttpUrl | None = None
    """An OpenAI-compatible endpoint, such as http://127.0.0.1:11434/v1. Unset, the built-in voice speaks."""
    voice_model: str | None = None
    voice_key: SecretStr | None = None
    voice_deadline_seconds: PositiveFloat = 10
    """Seconds for one reply, with its wait for a slot and its retries."""
    voice_retries: NonNegativeInt = 2
    voice_concurrency: PositiveInt = 8
    voice_max_tokens: PositiveInt = 500
    """For one answer. A model that thinks first needs more."""
    voice_max_tokens_field: str = "max_tokens"
    """What the request calls that limit. OpenAI's reasoning models want `max_completion_tokens`."""
    voice_parameters: Annotated[dict[str, JsonValue], NoDecode, BeforeValidator(_from_json)] = Field(
        default={}
    )
    """A JSON object that is merged into each request. A null leaves a parameter out."""
    voice_context_tokens: PositiveInt = 4096
    """The model's context, to which prompts are trimmed. The default is Ollama's, which cuts silently."""
    voice_daily_tokens: PositiveInt | None = None
    """Tokens in each day, which ends at midnight UTC."""
    voice_reads: bool = False
    """Whether the model also reads the lines that ask for a reply."""

    def check_voice(self) -> None:
        """Not a validator: a command that names its own model needs only the URL to be set."""
        if bool(self.voice_url) != bool(self.voice_model):
            raise Invalid(
                "A voice needs both TOWNSFOLK_VOICE_URL and TOWNSFOLK_VOICE_MODEL. Set both, or neither."
            )


def settings_with(**flags: object) -> Settings:
    """Flags that were given beat the environment, and an empty one unsets it."""
    given = {name: None if value == "" else value for name, value in flags.items() if value is not None}
    if "data" in given:
        given.setdefault("database", None)
    try:
        return Settings(**given)  # type: ignore[arg-type]
    except ValidationError as error:
        raise Invalid(faults_of(error.errors(), Settings, ("settings",))) from None
