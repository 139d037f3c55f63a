"""What callers are shown of a companion."""

from typing import Literal

from townsfolk.actors.model.companion_definition import Paper
from townsfolk.memory.base.units import Model
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.memories import Reason


class AllowanceView(Model):
    minor: bool
    limit: int | None
    """Messages in seven days. Null, like the next, for a player who is no minor."""
    left: int | None
    renews_at: str | None
    """When the oldest of those that count stop counting."""


class BeliefView(Model):
    id: str
    value: float
    reasons: tuple[Reason, ...]
    """The latest evidence, oldest first."""


class ArrivalView(Model):
    stage: str
    at: str
    reason: Reason


class ArcView(Model):
    id: str
    stage: str
    pending: str | None
    """The one-way stage that awaits confirmation."""
    stages: tuple[str, ...]
    """Those that are open to this player, in order."""
    path: tuple[ArrivalView, ...]


class PassageView(Model):
    at: str
    text: str
    event: str | None
    count: int
    """Events that it stands for. `event` is the first."""
    voice: Literal["built_in", "model"]


class DiaryEntryView(Model):
    date: str
    opening: str
    passages: tuple[PassageView, ...]
    note: str | None
    """Says how many of how many events it used, if that is not all."""
    used: int | None
    total: int | None
    """Both are null for a player, since they count what others did."""
    written_at: str

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.opening, *(each.text for each in self.passages), self.note)))


class Cover(Model):
    title: str
    paper: Paper


class DiaryRunView(Model):
    at: str
    date: str
    outcome: Literal["written", "no_contact"]
    used: int
    total: int


class Quoted(Model):
    date: str | None
    who: str
    name: str
    text: str


class Dated(Model):
    date: str | None
    """Null for what the character was made with."""
    label: str | None = None
    text: str


class BondPoint(Model):
    at: str
    trust: float
    affection: float


class KeepsakeView(Model):
    title: str
    npc_name: str
    player_name: str
    days_together: int
    """Days on which they had to do with each other."""
    first_day: str | None
    last_day: str | None
    lines: int
    bond: str
    """In the NPC's words."""
    bond_over_time: tuple[BondPoint, ...]
    """Where it stood at the end of each day on which it moved, and today."""
    exchanges: tuple[tuple[Quoted, ...], ...]
    memories: tuple[Dated, ...]
    firsts: tuple[Dated, ...]
    diary_cover: Cover | None
    diary: tuple[DiaryEntryView, ...]
    dedication: str


class Paragraph(Model):
    text: str
    spoken: bool = False
    """By the NPC. The rest is narration."""
    event: str | None = None
    """What it remembers here."""


class SceneChoice(Model):
    text: str
    to: str
    """The id of a scene."""


class Scene(Model):
    id: str
    title: str
    paragraphs: tuple[Paragraph, ...]
    choices: tuple[SceneChoice, ...]
    """None at the end."""
    voice: Literal["built_in", "model"] = "built_in"


@immutable
class Recollection:
    memory: str
    is_apt: bool
    """Whether the chapter itself calls it to mind."""
