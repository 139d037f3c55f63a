"""What callers send and get for companions, beside the views of an NPC's own."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from townsfolk.actors.model.companion_definition import Companion
from townsfolk.actors.model.companion_views import Cover, DiaryEntryView, Recollection, Scene
from townsfolk.actors.model.fields import Id, Name, Text
from townsfolk.memory.base.units import Model
from townsfolk.world.api.answers import NpcView, Page
from townsfolk.world.api.requests import OrderedPaging, Paging, Write

LONGEST_CHAT = 100_000


class DiaryFilter(OrderedPaging):
    player: Id | None = None
    """Only the passages that this player may hear of."""


class DiaryPage(Page[DiaryEntryView], Cover):
    pass


class StageSpec(Write):
    stage: Id
    """Naming today's stage declines the step that is pending."""
    confirm: StrictBool = False
    """Needed to enter or pass a one-way stage. Send it only when the player has agreed."""


class Sketch(Write):
    name: Name
    player: Id
    """Who remembers them. An unknown id becomes a player."""
    line: Text
    """One thing that they used to say."""
    address: Name | None = None
    """What they call the player."""
    chat: Annotated[str, Field(max_length=LONGEST_CHAT)] | None = None
    """Between the two, as "Name: words" lines. Its times are not used."""
    speaker: Name | None = None
    """The character's name in the chat, if it is not `name`."""
    player_speaker: Name | None = None
    """The player's name in the chat, if it has more than two speakers."""
    persona: Text | None = None
    companion: Companion = Companion()
    """`real_person` is true unless you say otherwise."""


class Sketched(Model):
    npc: NpcView
    lines: int
    """Of the chat, that it now remembers."""
    notes: tuple[str, ...]
    """How the chat was read, for the user to check."""


class Beginning(Model):
    """No caller sends this: it is how the journal records the end of a sketch."""

    address: str | None
    line: str
    events: tuple[str, ...]


class StorySpec(Write):
    id: Id
    """Makes a retry safe."""
    outline: Id
    player: Id


class StoryFilter(Paging):
    player: Id | None = None


class StorySummary(Model):
    id: str
    outline: str
    player: str
    title: str
    at: str
    status: Literal["writing", "ready"]
    done: int
    total: int
    """Chapters."""


class StoryView(StorySummary):
    scenes: tuple[Scene, ...]
    """Once it is ready. It starts at the first."""


class WrittenChapter(Model):
    """No caller sends this or the next: they are how the journal records background work."""

    number: int
    scenes: tuple[Scene, ...]
    plan: tuple[Recollection | None, ...]


class DiaryWords(Model):
    words: dict[str, str]
