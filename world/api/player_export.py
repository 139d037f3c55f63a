"""The format in which a player is handed their data."""

from pydantic import JsonValue

from townsfolk.actors.model.companion_views import ArcView, DiaryEntryView
from townsfolk.actors.model.feed import Output
from townsfolk.actors.model.views import BondView, FactView, MemoryView, PromiseView
from townsfolk.memory.base.units import Model
from townsfolk.world.api.answers import PlayerView
from townsfolk.world.api.companion_models import StoryView

FORMAT = "townsfolk-player"
VERSION = 1


class TranscriptLine(Model):
    at: str
    event: str
    who: str | None
    whom: str | None
    text: str


class SentEvent(Model):
    at: str
    """When the world took it."""
    event: dict[str, JsonValue]


class HeldByNpc(Model):
    npc: str
    name: str
    bond: BondView | None
    memories: tuple[MemoryView, ...]
    transcript: tuple[TranscriptLine, ...]
    facts: tuple[FactView, ...]
    promises: tuple[PromiseView, ...]
    arcs: tuple[ArcView, ...]
    diary: tuple[DiaryEntryView, ...]
    """The passages that tell of them, as they may read them."""
    stories: tuple[StoryView, ...]


class Dossier(Model):
    format: str = FORMAT
    version: int = VERSION
    world: str
    now: str
    player: PlayerView
    events: tuple[SentEvent, ...]
    """What they did, and what was done to them."""
    npcs: tuple[HeldByNpc, ...]
    outputs: tuple[Output, ...]
    """What NPCs said to them."""
