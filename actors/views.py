"""What callers are shown of an NPC. Times are ISO 8601 in the world's time zone."""

from typing import Annotated, Literal

from pydantic import Field

from townsfolk.memory.facts import Value
from townsfolk.memory.model import Clarity, Mode, Privacy, Reason, Scores, Source, Status, Tier
from townsfolk.memory.units import Model

Stance = Literal["answer", "ask", "agree", "disagree", "refuse", "deflect", "lie", "confide"]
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


class SpokenLine(Model):
    id: str | None = None
    """The id of a designer's line, for voice-over; null for a built-in line."""
    text: str
    delay: float
    """Seconds of typing before it appears."""


class Reply(Model):
    id: str
    player: str
    in_reply_to: str
    """The latest line that it answers."""
    answers: tuple[str, ...]
    """All the lines that it answers. A late reply answers everything that was waiting."""
    status: Literal["now", "later", "silent"]
    due: str | None = None
    stance: Stance | None = None
    """Null until the reply is spoken."""
    action: str | None = None
    lines: tuple[SpokenLine, ...] = ()
    recalled: tuple[Hit, ...] = ()
    telling: Telling | None = None
    reasons: tuple[Reason, ...] = ()


class FeedItem(Model):
    seq: int = 0
    """Its place in the world's feed, given when it is stored."""
    at: str
    npc: str | None


class ReplyOutput(Reply, FeedItem):
    type: Literal["reply"] = "reply"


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


class LoadOutput(FeedItem):
    """A save was loaded: what the feed said before this may no longer have happened."""

    type: Literal["load"] = "load"
    slot: str
    generation: int


Output = Annotated[ReplyOutput | BondOutput | PromiseOutput | LoadOutput, Field(discriminator="type")]
