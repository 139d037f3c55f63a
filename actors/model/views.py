"""What callers are shown of an NPC. Times are ISO 8601 in the world's time zone."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from townsfolk.actors.model.conditions import Manner, Stance
from townsfolk.actors.model.definition import Feelings, Outcome
from townsfolk.actors.model.reading import Pledge
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.facts import Value
from townsfolk.memory.model.memories import Clarity, Mode, Privacy, Reason, Scores, Source, Status, Tier

Shading = Literal["shifted_blame", "took_credit", "exaggerated", "played_down"]
PromiseStatus = Literal["open", "kept", "broken", "released", "excused"]


class TallyView(Model):
    kind: str
    who: str | None
    whom: str | None
    heard: bool
    count: int


class SummaryView(Model):
    span: Literal["visit", "week", "month", "year"]
    first: str
    last: str
    count: int
    tallies: tuple[TallyView, ...]
    samples: tuple[str, ...]
    """Ids of a few of the events that it stands for."""


class MemoryView(Model):
    id: str
    tier: Tier | Literal["transcript"]
    """`transcript` appears only in recall, for a line whose memory has been folded."""
    kind: str
    text: str
    who: str | None
    whom: str | None
    at: str
    event: str | None
    cause: str | None = None
    place: str | None = None
    object: str | None = None
    privacy: Privacy
    source: Source
    scores: Scores
    importance: float
    weight: float
    clarity: Clarity
    locked: bool
    corrected: bool = False
    mentions: float = 0.0
    status: Status
    summary: SummaryView | None = None
    reasons: tuple[Reason, ...]


class MemoryDetail(MemoryView):
    causes: tuple[MemoryView, ...]
    """What led to it, nearest first, as far back as the NPC knows."""


class StatementView(Model):
    value: Value
    at: str
    event: str | None
    source: Source
    privacy: Privacy


class FactView(StatementView):
    about: str
    key: str
    history: tuple[StatementView, ...]
    """What was held before, oldest first."""


class Hit(MemoryView):
    type: Literal["memory", "line", "lore"]
    """The text of a line is the words as spoken."""
    score: float
    distorted: bool = False
    """Whether mood has coloured the text. The memory's own route shows the true record."""


class Telling(Model):
    """How a reply used memory."""

    mode: Mode
    clear: int = 0
    fuzzy: int = 0
    trace: int = 0
    highest_retention: float | None = None


class BondView(Model):
    trust: float
    affection: float
    familiarity: float
    reasons: tuple[Reason, ...]
    """The latest changes, oldest first."""


class PromiseView(Model):
    id: str
    by: str
    to: str
    text: str
    due: str | None
    status: PromiseStatus
    spoken: Pledge | None = None
    """For one made in speech: `return`, which a visit keeps, or `deed`, which only the game can settle."""


class WantChangeView(Model):
    want: str
    outcome: Outcome
    then: str | None
    at: str
    reason: Reason


class AgendaItemView(Model):
    matter: str
    event: str
    not_before: str


class RepliesView(Model):
    spoken: int
    silent: int
    pushed_back: int
    """Those that disagreed, refused, deflected or lied."""
    pushback_share: float | None


class MindView(Model):
    feelings: Feelings
    spirits: float
    """How glad or low it is on the whole, from -1 to 1."""
    reasons: tuple[Reason, ...]
    """For the latest changes of feeling, oldest first."""
    wants: tuple[str, ...]
    want_changes: tuple[WantChangeView, ...]
    place: str | None
    activity: str | None
    busy: bool
    agenda: tuple[AgendaItemView, ...]
    """What it means to raise with the `player` in the query."""
    replies: RepliesView


class SpokenLine(Model):
    id: str | None = None
    """The id of a designer's line, for voice-over; null for a built-in line."""
    text: str
    delay: float
    """Seconds of typing before it appears."""


class Speech(Model):
    stance: Stance | None = None
    """Null until it is spoken."""
    manner: Manner | None = None
    action: str | None = None
    args: dict[str, JsonValue] = Field(default={})
    """The action's."""
    about: tuple[str, ...] = ()
    """The ids of the NPCs and things under discussion, the main one first."""
    lines: tuple[SpokenLine, ...] = ()
    voice: Literal["built_in", "designer", "model"] | None = None
    recalled: tuple[Hit, ...] = ()
    telling: Telling | None = None
    reasons: tuple[Reason, ...] = ()


class _Addressed(Model):
    id: str
    player: str


class Reply(Speech, _Addressed):
    in_reply_to: str
    """The latest line that it answers."""
    answers: tuple[str, ...]
    """All the lines that it answers. A late reply answers everything that was waiting."""
    status: Literal["now", "later", "silent"]
    due: str | None = None


class FeedItem(Model):
    seq: int = 0
    """Its place in the world's feed, given when it is stored."""
    at: str
    npc: str | None


class ReplyOutput(Reply, FeedItem):
    type: Literal["reply"] = "reply"


class MessageOutput(Speech, _Addressed, FeedItem):
    """The NPC wrote first."""

    type: Literal["message"] = "message"


class WantOutput(WantChangeView, FeedItem):
    type: Literal["want"] = "want"


class BondOutput(FeedItem):
    type: Literal["bond"] = "bond"
    toward: str
    trust: float
    affection: float
    familiarity: float
    trust_change: float
    affection_change: float
    reason: Reason


class PromiseOutput(FeedItem):
    type: Literal["promise"] = "promise"
    promise: PromiseView
    reason: Reason | None = None


class TieOutput(FeedItem):
    """The NPC has formed a new tie."""

    type: Literal["tie"] = "tie"
    to: str
    closeness: float
    reason: Reason


class MeetingOutput(FeedItem):
    """The NPC sought out another, with no word from the game."""

    type: Literal["meeting"] = "meeting"
    event: str
    kind: str
    other: str
    place: str | None


class StageOutput(FeedItem):
    """An arc has moved, or a one-way step awaits the game's confirmation, or no longer does."""

    type: Literal["stage"] = "stage"
    player: str
    arc: str
    stage: str
    status: Literal["entered", "pending", "withdrawn"]
    reason: Reason


CareLevel = Literal["sure", "unsure"]


class CareOutput(FeedItem):
    """A player may be in danger. `npc` is the one who was spoken to, if any."""

    type: Literal["care"] = "care"
    player: str
    event: str
    level: CareLevel


class DiaryOutput(FeedItem):
    """The NPC has written a day's entry."""

    type: Literal["diary"] = "diary"
    date: str


class StoryOutput(FeedItem):
    """A side story is ready."""

    type: Literal["story"] = "story"
    id: str
    player: str


class LoadOutput(FeedItem):
    """A save was loaded: what the feed said before this may no longer have happened."""

    type: Literal["load"] = "load"
    slot: str
    generation: int


class ErasedOutput(FeedItem):
    """It stands where an item about an erased player stood, so that the feed has no gap."""

    type: Literal["erased"] = "erased"


Output = Annotated[
    ReplyOutput
    | MessageOutput
    | BondOutput
    | WantOutput
    | PromiseOutput
    | TieOutput
    | MeetingOutput
    | StageOutput
    | CareOutput
    | DiaryOutput
    | StoryOutput
    | LoadOutput
    | ErasedOutput,
    Field(discriminator="type"),
]
